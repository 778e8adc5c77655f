"""A text as a QR code."""

import re

# This many bytes fill 117 squares a side. With more, those on a phone's screen are too fine for another's camera.
MOST_BYTES = 1273
MARGIN = 4  # in squares, as the standard asks


def qr_svg(text: str) -> str:
    """The code as an SVG element without a size, or '' if the text is too long. It is black on white in any theme."""
    if len(text.encode()) > MOST_BYTES:
        return ""
    import segno

    rows = segno.make_qr(text, error="L").matrix
    side = len(rows) + 2 * MARGIN
    dark = "".join(
        f"M{run.start()} {y}h{len(run[0])}v1H{run.start()}"
        for y, row in enumerate(rows)
        for run in re.finditer(b"\1+", bytes(row))
    )
    return (
        f'<svg class="qr" viewBox="0 0 {side} {side}" shape-rendering="crispEdges">'
        f'<rect width="{side}" height="{side}" fill="#fff"/>'
        f'<path transform="translate({MARGIN} {MARGIN})" fill="#000" d="{dark}"/></svg>'
    )

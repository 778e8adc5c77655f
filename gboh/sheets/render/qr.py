"""A text as a QR code."""

# This many bytes fill 117 squares a side. With more, those on a phone's screen are too fine for another's camera.
MOST_BYTES = 1273


def qr_svg(text: str) -> str:
    """The code as an SVG element without a size, or '' if the text is too long. It is black on white in any theme."""
    if len(text.encode()) > MOST_BYTES:
        return ""
    import segno

    return segno.make_qr(text, error="L").svg_inline(light="#fff", omitsize=True, svgclass="qr")

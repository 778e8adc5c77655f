"""The app's icon: a counter with the sign of heavy infantry."""

import io

from PIL import Image

INK, CARD = (0x8A, 0x2B, 0x1D), (0xEF, 0xE3, 0xC4)


def png(size: int) -> bytes:
    pixels = bytes(_is_ink(x / size, y / size) for y in range(size) for x in range(size))
    picture, file = Image.frombytes("P", (size, size), pixels), io.BytesIO()
    picture.putpalette(CARD + INK)
    picture.save(file, "PNG", optimize=True)
    return file.getvalue()


def _is_ink(x: float, y: float) -> bool:
    across, down = abs(x - 0.5), abs(y - 0.5)
    if max(across, down) > 0.28:
        return True  # A phone may cut the icon to a circle, so the counter keeps to the middle.
    in_box, in_field = across < 0.21 and down < 0.14, across < 0.18 and down < 0.11
    return in_box and (not in_field or abs(down - across * 0.11 / 0.18) < 0.018)

"""The app's icon: a counter with the sign of heavy infantry."""

import struct
import zlib

INK, CARD = (0x8A, 0x2B, 0x1D), (0xEF, 0xE3, 0xC4)


def png(size: int) -> bytes:
    rows = b"".join(b"\0" + bytes(_is_ink(x / size, y / size) for x in range(size)) for y in range(size))
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", size, size, 8, 3, 0, 0, 0),  # one byte a pixel, from the palette
        b"PLTE": bytes(CARD + INK),
        b"IDAT": zlib.compress(rows, 9),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(_chunk, chunks, chunks.values()))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _is_ink(x: float, y: float) -> bool:
    across, down = abs(x - 0.5), abs(y - 0.5)
    if max(across, down) > 0.28:
        return True  # A phone may cut the icon to a circle, so the counter keeps to the middle.
    in_box, in_field = across < 0.21 and down < 0.14, across < 0.18 and down < 0.11
    return in_box and (not in_field or abs(down - across * 0.11 / 0.18) < 0.018)

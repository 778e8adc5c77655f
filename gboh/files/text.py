"""Files as people really save them, and saves that cannot be left half done."""

import codecs
import os
import stat
from pathlib import Path

from gboh.errors import InputError

MOST_BYTES = 5_000_000
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder, not a file.")
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        hidden = path.with_name(f"{path.name}.txt")
        hint = f" There is a {hidden.name}: Notepad adds .txt unless told not to." if hidden.is_file() else ""
        raise InputError(f"{path}: there is no such file.{hint}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read it: {_cause(error)}.") from None


def check_size(data: bytes, name: str) -> None:
    if len(data) > MOST_BYTES:
        raise InputError(f"{name}: the file is larger than the limit of {MOST_BYTES // 1_000_000} MB.")


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends, as text with plain line feeds."""
    check_size(data, name)
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
        if not text.strip():
            raise InputError(f"{name}: the file is empty.")
        if "\0" not in text:
            return text
    raise InputError(f"{name}: this is not a text file, or it is damaged or cut off.")


def _encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return [encoding]
    half = len(data) / 4  # UTF-16 without its mark has a zero in most odd or most even bytes
    if data[1::2].count(0) > half > data[::2].count(0):
        return ["utf-16-le"]
    if data[::2].count(0) > half > data[1::2].count(0):
        return ["utf-16-be"]
    return ["utf-8", "cp1252"]


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def refuse_to_replace(path: Path, data: bytes) -> None:
    if os.path.lexists(path) and read_bytes(path) != data:
        raise InputError(f"{path}: a different file is already there. Choose another name, or add --force.")


def write_bytes(path: Path, data: bytes) -> None:
    """Write beside the file, then swap: a reader sees the old file or the new one, never a part."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".gboh-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: this is not an ordinary file, so it is left alone.")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        hint = " If it is open in another program, close it there." if isinstance(error, PermissionError) else ""
        raise InputError(f"{path}: cannot write it: {_cause(error)}.{hint}") from None


def _cause(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()

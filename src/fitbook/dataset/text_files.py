"""A text file's bytes, unpacked and as UTF-8."""

import codecs
import gzip
import zlib
from pathlib import Path

from fitbook import limits
from fitbook.decoding import decode
from fitbook.errors import InputError, Problem, SpecError
from fitbook.spec.schema import Read

CHUNK = 2**24
MOST_HELD = 2**28  # Of a packed file's bytes, until its whole size is known.


def read_utf8(path: Path, read: Read, may_differ: bool = False) -> tuple[bytes, Path | None]:
    """The text with plain line ends, and the path again if the file holds just that.

    With `may_differ`, a file that is plainly Unicode is read so, whatever encoding `read` names.
    """
    is_packed = path.suffix.lower() == ".gz"
    try:
        content = _unpacked(path) if is_packed else path.read_bytes()
        if may_differ and read.encoding and _is_unicode(content):
            read = Read()
        text = content.decode(read.encoding) if read.encoding else decode(content)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path.name}: cannot be read: {error}") from None
    except (UnicodeError, LookupError) as error:
        raise SpecError(Problem(("read", "encoding"), f"does not fit: {error}")) from None
    if text is None:
        raise InputError(
            f"{path.name}: is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8, or "
            'name its encoding in the spec: [read] encoding = "cp1252" (or "cp1251", "shift_jis")'
        )
    if (index := text.find("\0")) >= 0:  # pandas would silently cut the cell short there.
        line = text.count("\n", 0, index) + 1
        raise InputError(
            f"{path.name}: line {line} holds a NUL byte. Remove it or, if the file is not UTF-8, "
            "set [read] encoding."
        )
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    plain = content if text.isascii() and len(text) == len(content) else text.encode()
    if b"\r" in plain:
        plain = plain.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return plain, path if plain == content and not is_packed else None


def _is_unicode(content: bytes) -> bool:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return not content.startswith(codecs.BOM_UTF32_LE)
    try:
        return b"\0" not in content and len(content.decode()) < len(content)
    except UnicodeError:
        return False


def _unpacked(path: Path) -> bytes:
    with gzip.open(path) as file:
        start = file.read(min(MOST_HELD, limits.FILE_BYTES))
        size = len(start)
        while size <= limits.FILE_BYTES and (chunk := file.read(CHUNK)):
            size += len(chunk)
        if size > limits.FILE_BYTES:
            raise InputError(f"{path.name}: unpacks to more than the limit of 2 GiB.")
        if size == len(start):
            return start
        file.seek(0)
        return file.read()

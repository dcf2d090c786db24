"""Read the text files that users bring."""

from pathlib import Path

import chardet

from adcrawl.errors import InputError


def read_text(path: Path) -> str:
    try:
        return decoded(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def decoded(data: bytes, name: str) -> str:
    if (encoding := chardet.detect(data, max_bytes=len(data) + 1)["encoding"]) is None:
        raise InputError(f"{name} is not a text file; save it as text or CSV")
    return data.decode(encoding, "replace")

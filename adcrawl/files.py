"""Read the text files that users bring."""

from pathlib import Path

from charset_normalizer import from_bytes

from adcrawl.errors import InputError


def read_text(path: Path) -> str:
    try:
        decoded = from_bytes(path.read_bytes()).best()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if decoded is None:
        raise InputError(f"{path} is not a text file; save it as text or CSV")
    return str(decoded)

"""A store that all workers reach: a folder, or an S3 URL. Files go in and out whole."""

import json
import re
import secrets
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from adcrawl.errors import InputError
from adcrawl.store.values import digest
from adcrawl.terminal import without_login

NEED_EXTRA = "install adcrawl with its fleet extra"


def is_url(store: str) -> bool:
    return bool(re.match(r"\w\w+://", store))


class Shelf:
    """Names are relative to the store. Any method may raise OSError."""

    def __init__(self, store: str) -> None:
        try:
            from fsspec import url_to_fs

            self._fs, self._root = url_to_fs(store, use_listings_cache=False)
        except ImportError:
            raise InputError(f"to use {without_login(store)}, {NEED_EXTRA}") from None
        except ValueError as error:
            raise InputError(f"ADC_STORE is {without_login(store)}: {error}") from None
        self.folder = None if is_url(store) else Path(self._root)
        self.url = store if self.folder is None else self._root

    def check(self) -> None:
        probe = f"runs/{secrets.token_hex(8)}.probe"
        try:
            self.write(probe, "")
            self.remove(probe)
        except Exception as error:  # each file system has errors of its own
            raise InputError(
                f"cannot write to ADC_STORE ({without_login(self.url)}): {error}"
            ) from None

    def names(self, folder: str) -> list[str]:
        """Of the whole files in it, in order."""
        found = self._fs.find(self._at(folder))
        return sorted(it.removeprefix(f"{self._root}/") for it in found if not it.endswith(".part"))

    def edition(self, name: str) -> str:
        """It differs once the file does. Empty if there is none."""
        try:
            return _edition(self._fs.info(self._at(name)))
        except FileNotFoundError:
            return ""

    def read(self, name: str) -> str:
        try:
            return str(self._fs.cat_file(self._at(name)).decode())
        except FileNotFoundError:
            return ""

    def write(self, name: str, text: str) -> None:
        self._fs.pipe_file(self._in_its_folder(name), text.encode())

    def get(self, name: str, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._fs.get_file(
            self._at(name),
            str(partial := path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")),
        )
        partial.replace(path)

    def put(self, path: Path, name: str) -> None:
        """No reader sees half of it."""
        target = self._in_its_folder(name)
        if self.folder:
            self._fs.put_file(str(path), partial := f"{target}.{secrets.token_hex(4)}.part")
            Path(partial).replace(target)
        else:
            self._fs.put_file(str(path), target)

    def remove(self, name: str) -> None:
        """A file, or a folder with all in it."""
        with suppress(FileNotFoundError):
            self._fs.rm(self._at(name), recursive=True)

    @property
    def mirror(self) -> Path:
        """A local copy to read."""
        return self.folder or user_cache_path("adcrawl", appauthor=False) / digest(
            self.url.encode()
        )

    def update_mirror(self) -> None:
        ledger = self.mirror / "editions.json"
        known = json.loads(ledger.read_bytes()) if ledger.exists() else {}
        found = self._fs.find(self._at("adc"), detail=True)
        editions = {it.removeprefix(f"{self._root}/"): _edition(info) for it, info in found.items()}
        editions = {name: it for name, it in editions.items() if _SITE_FILE.fullmatch(name)}
        for name in known.keys() - editions.keys():
            (self.mirror / name).unlink(missing_ok=True)
        for name in (name for name, it in editions.items() if it != known.get(name)):
            self.get(name, self.mirror / name)
        self.mirror.mkdir(parents=True, exist_ok=True)
        ledger.write_text(json.dumps(editions))

    def _at(self, name: str) -> str:
        return f"{self._root}/{name}"

    def _in_its_folder(self, name: str) -> str:
        if self.folder:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self._at(name)


_SITE_FILE = re.compile(r"adc/[^./\\][^/\\]*/[^/\\]+\.sqlite")


def _edition(info: dict[str, object]) -> str:
    return digest(repr([info.get(it) for it in ("size", "ETag", "mtime")]).encode())[:12]

"""Write lines to the file that a command's ``-O`` names."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from adcrawl.errors import InputError
from adcrawl.exporters import SpreadsheetExporter, spreadsheet_encoding


@contextmanager
def replacing(target: str) -> Iterator[IO[bytes]]:
    """An existing file stays as it is until the new one is whole. ``-`` is standard output."""
    path = Path(os.path.realpath(Path(target).expanduser()))
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        if target == "-":
            yield sys.stdout.buffer
            sys.stdout.flush()
        elif path.exists() and not path.is_file():  # a pipe or a device
            with path.open("wb") as file:
                yield file
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with partial.open("wb") as file:
                    yield file
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
    except BrokenPipeError:
        os._exit(0)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}") from None


def write_lines(
    lines: Iterable[dict[str, Any]],
    output: str,
    settings: BaseSettings,
    record_columns: Callable[[], Sequence[str]],
) -> int:
    """`output` is FILE or FILE:FORMAT, as for a crawl. Returns how many there were."""
    exporters = settings.getwithbase("FEED_EXPORTERS")
    target, _, kind = output.rpartition(":")
    if kind not in exporters or not target:
        target, kind = output, "jsonl" if output == "-" else Path(output).suffix[1:].lower()
    if not exporters.get(kind):
        raise InputError(f"cannot tell the format of {output}: end it in .jsonl, .csv or .json")
    exporter_class = load_object(exporters[kind])
    options = {
        "encoding": settings["FEED_EXPORT_ENCODING"],
        "fields_to_export": settings.getdictorlist("FEED_EXPORT_FIELDS") or None,
    }
    if exporter_class is SpreadsheetExporter:
        options["record_columns"] = record_columns()
        options["encoding"] = spreadsheet_encoding(settings) or options["encoding"]
    count = 0
    with replacing(target) as file:
        exporter = exporter_class(file, **options)
        exporter.start_exporting()
        for count, line in enumerate(lines, 1):  # noqa: B007
            exporter.export_item(line)
        exporter.finish_exporting()
    return count

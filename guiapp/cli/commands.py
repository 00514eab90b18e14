"""Running one method without a window."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from guiapp.export.options import ExportOptions
from guiapp.result import compute


def run_command(
    command: str,
    values: dict[str, Any],
    options: ExportOptions,
    paths: list[Path],
    variants: list[str],
) -> None:
    as_json, overwrite = values.pop("json", False), values.pop("overwrite", False)
    result = compute(command, values.pop("data", None), values, _progress)
    print(json.dumps(result.to_json()) if as_json else result, flush=True)
    if files := result.files(paths, variants, options):
        for message in result.write(result.job(options=options), files, overwrite, _progress):
            print(message, file=sys.stderr if as_json else sys.stdout)


@contextmanager
def _progress(label: str) -> Iterator[Callable[[float | None], None]]:
    """A line on a terminal's stderr, wiped at the end."""
    shown = ""

    def show(fraction: float | None) -> None:
        nonlocal shown
        line = label if fraction is None else f"{label} {fraction:.0%}"
        if line != shown and sys.stderr.isatty():
            shown = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)

"""Arguments in; a window, or results and files, out."""

import io
import os
import sys
from pathlib import Path
from typing import Any

from guiapp.cli.arguments import COMMANDS, asked_slide, parse
from guiapp.data.examples import EXAMPLES
from guiapp.errors import InputError, check_display, describe
from guiapp.export.formats import FORMATS, implied_formats, with_formats
from guiapp.export.options import AUTO, ExportOptions

BAD_INPUT, INTERRUPTED = 2, 130


def main(arguments: list[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # Not every console has every letter, but a file or a pipe can have them all.
            keeps_encoding = stream.isatty() or os.getenv("PYTHONIOENCODING")
            stream.reconfigure(
                encoding=stream.encoding if keeps_encoding else "utf-8", errors="replace"
            )
    # We draw on our own canvases, and Jupyter's backend may not be installed where we are.
    os.environ.pop("MPLBACKEND", None)
    try:
        command, values = parse(_with_command(sys.argv[1:] if arguments is None else arguments))
        data = values.get("data")
        if data is not None and data not in EXAMPLES and not Path(data).exists():
            raise InputError(f"{data!r} is neither a file nor an example ({', '.join(EXAMPLES)}).")
        return _run_command(command, values) if command else _open_window(values)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has left. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        print(f"guiapp: {describe(error)}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else 1


def _with_command(arguments: list[str]) -> list[str]:
    """A saved file that is to be exported needs no command: it has its own method."""
    has_output = any(each.partition("=")[0] == "--out" for each in arguments)
    if not (has_output and arguments[0].lower().endswith(".guiapp")):
        return arguments
    from guiapp.experiment.saved import read_saved

    experiment, lecture = read_saved(Path(arguments[0]))
    if (number := asked_slide(arguments)) is not None:
        experiment = lecture.numbered(number).experiment
    return [experiment.method, *arguments]


def _run_command(command: str, values: dict[str, Any]) -> int:
    # Checked before the slow imports, so that a slip is refused at once.
    is_styled = bool(values.keys() & {"size", "font_scale", "background"})
    options = ExportOptions.take(values | values.pop("size", {}))
    values = {name: value for name, value in values.items() if name not in ExportOptions.specs()}
    paths, variants = values.pop("out", []), values.pop("variants", [])
    if is_styled and options.paper == AUTO:
        # Paper has a size, a type and a colour of its own.
        variants = ["pdf-frames" if each == "pages" else each for each in variants]
    table = Path(data) if (data := values.get("data")) else None
    files = with_formats(paths, variants, implied_formats(options), table)
    for name in "steps", "paper":
        is_taken = any(name in FORMATS[format].options for format, _ in files)
        if getattr(options, name) != AUTO and not is_taken:
            suffixes = {each.suffix for each in FORMATS.values() if name in each.options}
            raise InputError(f"--{name} needs an --out of {' or '.join(sorted(suffixes))}.")

    from guiapp.cli.commands import run_command

    run_command(command, values, options, paths, variants)
    return 0


def _open_window(values: dict[str, Any]) -> int:
    check_display(f"\n\n{COMMANDS}\n\nFor example: guiapp prune noisy-blobs --out pruning.png")
    try:
        from guiapp.ui.app import run_window
    except ImportError as error:
        raise InputError(
            f"Qt could not be loaded ({error}). The README lists what it needs."
        ) from error
    return run_window(values)

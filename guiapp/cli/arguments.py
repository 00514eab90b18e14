"""The flags, made from the settings' declarations."""

import argparse
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from guiapp import __version__
from guiapp.data.examples import EXAMPLES
from guiapp.data.options import ColumnOptions, Preparation, ReadOptions
from guiapp.errors import InputError
from guiapp.export.formats import FORMATS, SUFFIXES, formats_of
from guiapp.export.options import ExportOptions
from guiapp.methods import METHODS, methods_on
from guiapp.methods.record import Method
from guiapp.setting import Settings, Spec

_DATA = f"a table, a .guiapp file or an example: {', '.join(EXAMPLES)}"
COMMANDS = "Commands, which need no display (guiapp COMMAND --help tells more):\n" + "\n".join(
    f"  guiapp {name:<8} DATA   {method.about}" for name, method in METHODS.items()
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def parse(arguments: list[str]) -> tuple[str | None, dict[str, Any]]:
    """The command, or None for the window, and the values that were given."""
    if arguments and arguments[0] in METHODS:
        return arguments[0], vars(_command_parser(METHODS[arguments[0]]).parse_args(arguments[1:]))
    parser = _Parser(
        prog="guiapp",
        usage="guiapp [COMMAND] [DATA] [options]",
        description=f"Watch classifiers learn, step by step. Opens the window.\n\n{COMMANDS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("--version", action="version", version=f"guiapp {__version__}")
    _add_data(parser)
    return None, vars(parser.parse_args(arguments))


def _command_parser(method: Method) -> _Parser:
    parser = _Parser(
        prog=f"guiapp {method.command}",
        usage=f"guiapp {method.command} [DATA] [options]",
        description=f"{method.about.capitalize()}. Without DATA it uses {method.example}.",
        argument_default=argparse.SUPPRESS,
    )
    _add_settings(parser.add_argument_group(method.title.lower()), method.settings)
    if method.is_model:
        parser.add_argument(
            "--predict",
            type=Path,
            metavar="TABLE",
            help="Predict a new table, matching columns by name. --out FILE.csv writes it.",
        )
    if method.takes_decisions:
        parser.add_argument(
            "--accept-all",
            action="store_true",
            help="Where a fault is likelier than not, use the suggestion or else drop the row. "
            "--out FILE.csv then writes the corrected table.",
        )
    for name in methods_on(method):
        _add_settings(parser.add_argument_group(name), METHODS[name].settings, [name])
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="Print the results as one JSON object.")
    output.add_argument("--step", type=int, metavar="N", help="The step to describe and to draw.")
    _add_slide(output)
    output.add_argument(
        "--out",
        action="append",
        type=Path,
        metavar="FILE",
        help=f"Write this file; may be repeated. Its extension picks the format: {SUFFIXES}. "
        "A text table's own extension, such as .tsv, writes its corrected copy.",
    )
    output.add_argument(
        "--as",
        dest="variants",
        action="append",
        choices=[name for name, each in FORMATS.items() if len(formats_of(each.suffix)) > 1],
        help="Write .png as numbered frames, .pdf as a handout's pages or a page for each step, "
        ".pdf or .html as the whole lecture, or .csv as the table without outliers, "
        "the suspect rows, the corrected table, its changes, predictions or curves. "
        "Give one for each file of that kind.",
    )
    output.add_argument(
        "--overwrite",
        action="store_true",
        help="Let --out replace a table that guiapp did not write. The input is never replaced.",
    )
    output.add_argument("--size", type=_size, metavar="WxH", help="In pixels (default 1920x1080).")
    _add_settings(output, ExportOptions, set(ExportOptions.specs()) - {"width", "height"})
    # In a picture, --panel is what enlarges one.
    view = set(method.view.specs()) - {"enlarged"}
    _add_settings(parser.add_argument_group("view"), method.view, view)
    _add_data(parser)
    return parser


def asked_slide(arguments: list[str]) -> int | None:
    """Before the command is known, which the slide decides."""
    _add_slide(parser := _Parser(prog="guiapp", add_help=False, allow_abbrev=False))
    number: int | None = parser.parse_known_args(arguments)[0].slide
    return number


def _add_slide(group: Any) -> None:
    group.add_argument("--slide", type=int, metavar="N", help="Of a lecture, this slide, from 1.")


def _add_data(parser: _Parser) -> None:
    parser.add_argument("data", nargs="?", metavar="DATA", help=_DATA)
    _add_settings(parser.add_argument_group("data"), Preparation)
    tables = parser.add_argument_group("tables (what is not given is worked out)")
    _add_settings(tables, ColumnOptions)
    _add_settings(tables, ReadOptions)


def _add_settings(group: Any, settings: type[Settings], only: Iterable[str] | None = None) -> None:
    for name, spec in settings.specs().items():
        if only is not None and name not in only:
            continue
        flag = "--" + name.replace("_", "-")
        if spec.is_switch:
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=spec.help)
            continue
        forms = ["N", *spec.words] if spec.limits else spec.words
        default = "" if spec.default is None else f" (default {spec.default})"
        metavar = "|".join(forms) or "TEXT"
        help = (spec.flag_help or spec.help) + default
        group.add_argument(flag, type=partial(_value, spec), metavar=metavar, help=help)


def _value(spec: Spec, text: str) -> object:
    try:
        return spec.parse(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(f"must be {spec.allowed}, not {text!r}") from error


def _size(text: str) -> dict[str, int]:
    if not (match := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text)):
        raise argparse.ArgumentTypeError(f"must be like 1920x1080, not {text!r}")
    return {"width": int(match[1]), "height": int(match[2])}

"""The formats, and which one a file gets. Nothing heavy is imported here: --help reads it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

from guiapp.errors import InputError
from guiapp.export.options import AUTO, ExportOptions


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffix: str
    about: str
    options: tuple[str, ...] = ()  # those that apply to it
    is_lecture: bool = False  # it holds the slides, and not the run on screen


_FIGURE = ("panel", "width", "height", "font_scale", "background", "caption")
_RANGE = ("steps", "first_step", "last_step")
_ANIMATION = (*_FIGURE, *_RANGE)

# The first with each suffix is what that suffix means by default.
FORMATS = {
    each.name: each
    for each in (
        Format(
            "png",
            "Figure as PNG",
            ".png",
            "The current step, with its legend and caption.",
            _FIGURE,
        ),
        Format(
            "svg",
            "Figure as SVG",
            ".svg",
            "Sharp at any size. Large data becomes an image.",
            _FIGURE,
        ),
        Format(
            "pdf",
            "Figure as PDF",
            ".pdf",
            "Sharp at any size. Large data becomes an image.",
            (*_FIGURE, "paper"),
        ),
        Format(
            "gif",
            "Animation as GIF",
            ".gif",
            "These steps with their transitions, in a loop.",
            (*_ANIMATION, "speed"),
        ),
        Format(
            "frames",
            "Numbered PNG frames",
            ".png",
            "A file for each step: name-000.png and so on.",
            _ANIMATION,
        ),
        Format(
            "pages",
            "Handout as PDF",
            ".pdf",
            "Several steps to a page, for printing.",
            ("panel", *_RANGE, "caption", "paper"),
        ),
        Format(
            "pdf-frames",
            "Frames as one PDF",
            ".pdf",
            "A page of this size for each step, for your own slides.",
            _ANIMATION,
        ),
        Format(
            "html",
            "Web page as HTML",
            ".html",
            "One file that plays the steps in any browser, with the data's summary, the settings "
            "and the scores.",
            ("panel", *_RANGE, "caption"),
        ),
        Format(
            "lecture",
            "Lecture as PDF",
            ".pdf",
            "Each slide's title and note, with the steps that it opens and ends on.",
            ("caption", "paper"),
            is_lecture=True,
        ),
        Format(
            "lecture-html",
            "Lecture as HTML",
            ".html",
            "One file that plays every slide in any browser.",
            ("caption",),
            is_lecture=True,
        ),
        Format(
            "rows",
            "All rows with results, as CSV",
            ".csv",
            "Each row, with its number, split and result.",
        ),
        Format(
            "cleaned",
            "Table without outliers, as CSV",
            ".csv",
            "Without the suspect rows. Training and test rows are judged alike.",
        ),
        Format("suspects", "Suspect rows, as CSV", ".csv", "The inspector's list, in full."),
        Format(
            "corrected",
            "Corrected table, as CSV",
            ".csv",
            "Your table with your decisions applied, and all else as it was.",
        ),
        Format("changes", "Log of changes, as CSV", ".csv", "Each change, with the old value."),
        Format("predictions", "Predictions as CSV", ".csv", "A new table, with its predictions."),
        Format("curves", "Curves as CSV", ".csv", "A line for each step."),
        Format("script", "Python script", ".py", "It prints the numbers on screen."),
        Format("experiment", "Experiment with its data", ".guiapp", "It opens the same anywhere."),
    )
}


SUFFIXES = ", ".join(dict.fromkeys(each.suffix for each in FORMATS.values()))


def formats_of(suffix: str) -> list[str]:
    return [name for name, each in FORMATS.items() if each.suffix == suffix]


def copy_suffix(table: Path | None) -> str:
    """That of a table's corrected copy, which is spelled like the table itself."""
    suffix = table.suffix.lower() if table else ""
    return suffix if suffix in (".tsv", ".tab", ".txt", ".data") else ".csv"


def implied_formats(
    options: ExportOptions,
    predicting: bool = False,
    correcting: bool = False,
    lecturing: bool = False,
) -> list[str]:
    """Those that their extensions then stand for, in place of the usual ones."""
    formats = ["predictions"] if predicting else ["corrected"] if correcting else []
    if options.steps != AUTO:
        return [*formats, "frames", "pages"]
    is_narrowed = (options.panel, options.first_step, options.last_step) != (None, None, None)
    if lecturing and not is_narrowed:
        return formats + [name for name, each in FORMATS.items() if each.is_lecture]
    return formats


def with_formats(
    paths: list[Path], variants: list[str], implied: Collection[str] = (), table: Path | None = None
) -> list[tuple[str, Path]]:
    """The files of one extension take its `variants` in order, or else its usual format.

    The extension of the `table` that was read, such as .tsv, stands for its corrected copy.
    """
    suffixes = [path.suffix.lower() for path in paths]
    waiting: dict[str, Iterator[str]] = {}
    if (own := copy_suffix(table)) != ".csv" and own in suffixes:
        waiting[own] = repeat("corrected")
        is_spare = sum(name in formats_of(".csv") for name in variants) > suffixes.count(".csv")
        if is_spare:
            variants = [name for name in variants if name != "corrected"]
    for suffix in dict.fromkeys([*suffixes, *(FORMATS[name].suffix for name in variants)]):
        if suffix in waiting:
            continue
        if not (known := formats_of(suffix)):
            what = suffix or "a file with no extension"
            raise InputError(f"An output (--out) cannot be {what}; use {SUFFIXES}.")
        asked, count = [name for name in variants if name in known], suffixes.count(suffix)
        if asked and len(asked) != count:
            raise InputError(
                f"Give one format (--as) for each output that ends in {suffix}: "
                f"{len(asked)} cannot go with {count}. There are: {', '.join(known)}."
            )
        usual = next((name for name in known if name in implied), known[0])
        waiting[suffix] = iter(asked or [usual] * count)
    return [(next(waiting[suffix]), path) for suffix, path in zip(suffixes, paths, strict=True)]

"""An export's settings. Nothing heavy is imported here: --help reads it."""

from dataclasses import dataclass
from pathlib import Path

from guiapp.errors import InputError
from guiapp.setting import Settings, setting

WHOLE = "all"  # as a panel's name
_STEPS = (0, 1_000_000)
_PIXELS = (200, 8000)


@dataclass(frozen=True)
class ExportOptions(Settings):
    width: int = setting(1920, "Width", "In pixels.", limits=_PIXELS, step=10)
    height: int = setting(1080, "Height", "In pixels.", limits=_PIXELS, step=10)
    panel: str | None = setting(
        None, "Panel", f"Export this panel alone, or {WHOLE} of them. Usually what is enlarged."
    )
    font_scale: float = setting(
        1.0,
        "Font scale",
        "Makes text and markers larger, as far as they fit.",
        limits=(0.5, 2.0),
        step=0.1,
    )
    background: str = setting(
        "light",
        "Background",
        "The figure's background; a GIF cannot be transparent.",
        words=("light", "dark", "transparent"),
    )
    first_step: int | None = setting(None, "From step", "An animation's first step.", limits=_STEPS)
    last_step: int | None = setting(None, "To step", "An animation's last step.", limits=_STEPS)
    speed: float = setting(1.0, "Speed", "How fast a GIF plays.", limits=(0.25, 16.0), step=0.25)


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffix: str
    about: str
    options: tuple[str, ...] = ()  # those that apply to it


_FIGURE = ("panel", "width", "height", "font_scale", "background")
_ANIMATION = (*_FIGURE, "first_step", "last_step")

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
            _FIGURE,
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
        Format("pages", "Handout as PDF", ".pdf", "A page for each step.", _ANIMATION),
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


def usual_table(predicting: bool, correcting: bool) -> str:
    """What a .csv file holds, unless the user says."""
    return "predictions" if predicting else "corrected" if correcting else "rows"


def with_formats(
    paths: list[Path], variants: list[str], table: str = "rows"
) -> list[tuple[str, Path]]:
    """The files of one extension take its `variants` in order, or else its usual format."""
    suffixes = [path.suffix.lower() for path in paths]
    waiting = {}
    for suffix in dict.fromkeys([*suffixes, *(FORMATS[name].suffix for name in variants)]):
        if not (known := formats_of(suffix)):
            what = suffix or "a file with no extension"
            raise InputError(f"An output (--out) cannot be {what}; use {SUFFIXES}.")
        asked, count = [name for name in variants if name in known], suffixes.count(suffix)
        if asked and len(asked) != count:
            raise InputError(
                f"Give one format (--as) for each output that ends in {suffix}: "
                f"{len(asked)} cannot go with {count}. There are: {', '.join(known)}."
            )
        usual = table if suffix == ".csv" else known[0]
        waiting[suffix] = iter(asked or [usual] * count)
    return [(next(waiting[suffix]), path) for suffix, path in zip(suffixes, paths, strict=True)]

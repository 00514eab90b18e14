"""An export's settings. Nothing heavy is imported here: --help reads it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from guiapp.errors import InputError
from guiapp.setting import Settings, setting

WHOLE = "all"  # as a panel's name
AUTO, EVERY_STEP, LETTER = "auto", "all", "letter"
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
    steps: str = setting(
        AUTO,
        "Steps",
        f"The steps to export, such as 1,2,5 or 0-10, or {EVERY_STEP}. Auto gives a handout a few "
        "telling ones, and a web page as many as keep it small.",
        typed=True,
    )
    caption: bool = setting(
        True,
        "Caption and numbers",
        "Off leaves out the caption and the legends' numbers, which give a homework's answer.",
    )
    paper: str = setting(
        AUTO,
        "Paper",
        "A PDF's paper. Auto is A4 for a handout, and no paper for a single figure.",
        words=(AUTO, "a4", LETTER),
    )

    def __post_init__(self) -> None:
        """From Python, the steps may be a number or any collection of them."""
        given: object = self.steps
        if not isinstance(given, str):
            numbers = given if isinstance(given, Iterable) else [given]
            object.__setattr__(self, "steps", ",".join(map(str, numbers)))
        super().__post_init__()
        _ranges(self.steps)

    @property
    def step_ranges(self) -> list[range]:
        """Those that `steps` names, if it names any."""
        return _ranges(self.steps)


def _ranges(steps: str) -> list[range]:
    if steps in (AUTO, EVERY_STEP):
        return []
    ranges = []
    for part in re.split(r"\s*,\s*|\s+", re.sub(r"\s*[-–]\s*", "-", steps.strip(", "))):
        ends = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
        if not (ends and (named := range(int(ends[1]), int(ends[2] or ends[1]) + 1))):
            raise InputError(
                f"The steps (--steps) must be like 1,2,5 or 0-10, or {EVERY_STEP}, not {steps!r}."
            )
        ranges.append(named)
    return ranges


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
    paths: list[Path], variants: list[str], implied: Collection[str] = ()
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
        usual = next((name for name in known if name in implied), known[0])
        waiting[suffix] = iter(asked or [usual] * count)
    return [(next(waiting[suffix]), path) for suffix, path in zip(suffixes, paths, strict=True)]

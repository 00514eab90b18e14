"""An export's settings. Nothing heavy is imported here: --help reads it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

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

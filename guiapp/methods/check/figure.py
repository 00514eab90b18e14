"""The Check figure: the lists of suspects, the map and the row against its class."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from guiapp.data.decisions import DROP, SET
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.names import elide_apart
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.theme import Theme
from guiapp.methods.check.map import SuspectMap
from guiapp.methods.check.profile import RowProfile, Text
from guiapp.methods.check.trace import CheckTrace
from guiapp.methods.check.wording import CheckWording, chance, new_value
from guiapp.methods.settings import View
from guiapp.models.checking import WrongValue
from guiapp.words import class_names_apart, exactly


def scene(trace: CheckTrace, cloud: Cloud, view: View) -> Scene:
    theme, suspect_map = cloud.theme, SuspectMap(trace, cloud)
    suspect_map.hides_next = view.hide_next  # its legend depends on it
    slots = [
        Slot(SuspectLists(trace, theme), 0, 0.3, 0, 1),
        Slot(suspect_map, 0.3, 0.7, 0, 1),
        Slot(RowProfile(trace, theme), 0.7, 1, 0, 1),
    ]
    keys = [*cloud.keys(), *suspect_map.legend()]
    caption = CheckWording(trace).caption
    return Scene(theme, slots, lambda _: keys, caption, trace.last_step, dwell=2.5)


class _Line(NamedTuple):
    """A suspect's step, a heading or a remark."""

    step: int | None = None
    heading: str = ""
    remark: str = ""


class SuspectLists(Panel):
    """The wrong values above the wrong labels. A click on a line goes to that suspect."""

    name = "suspects"
    scrubs = False

    def __init__(self, trace: CheckTrace, theme: Theme) -> None:
        super().__init__(theme)
        self.trace, self._lists = trace, trace.steps_by_kind

    def title(self, step: int) -> str:
        return "Suspects" if self.trace.found else "No suspects"

    def keys(self, step: int) -> list[Key]:
        return [Key("by row, with the chance of a fault")] if self.trace.found else []

    def plot(self, ax: Axes) -> None:
        self._pitch = 1.25 * self.face.line
        tint = self.theme.wash(self.theme.accent, 0.16)
        highlight = Rectangle((0, 0), self.size[0], self._pitch, fc=tint, lw=0, animated=True)
        self._highlight = self.add(highlight)
        self._open, self._muted = self.labels(), self.labels(color=self.theme.muted)
        self._headings = self.labels(weight="bold")
        self._outcomes = self.labels(ha="right", color=self.theme.muted)

    def _lines(self, step: int) -> list[_Line]:
        """Of each list, the page that holds the step. A short list leaves its room to the other."""
        room, lines = int(self.size[1] / self._pitch) - len(self._lists), []
        for name, steps in self._lists.items():
            own = max(2, room // 2, room - (self.trace.last_step - len(steps)))
            lines.append(_Line(heading=f"Likely wrong {name}: {len(steps):,}"))
            if len(steps) <= own:
                lines += map(_Line, steps)
                continue
            place = step - steps.start if step in steps else 0
            page = steps[place - place % (own - 1) :][: own - 1]
            rest = steps.stop - page.stop
            lines += *map(_Line, page), _Line(remark=f"and {rest:,} more" if rest else "")
            lines += [_Line()] * (own - 1 - len(page))
        return lines

    def update(self, moment: Moment) -> None:
        (width, height), face = self.size, self.face
        headings: list[Text] = []
        still_open: list[Text] = []
        muted: list[Text] = []
        outcomes: list[Text] = []
        self._highlight.set_visible(moment.step > 0)
        for place, (step, heading, remark) in enumerate(self._lines(moment.step)):
            y = height - (place + 0.5) * self._pitch
            if step is None:
                headings.append((0, y, face._replace(bold=True).fit(heading, width)))
                muted.append((4, y, face.fit(remark, width)))
                continue
            if self.hides_next and step > moment.step:
                muted.append((4, y, "?"))
                continue
            outcome = face.fit(self._outcome(step), 0.35 * width)
            outcomes.append((width - 4, y, outcome))
            entry = 4.0, y, self._fault(step, width - face.width(outcome) - 16)
            (muted if self.trace.decision(step) else still_open).append(entry)
            if step == moment.step:
                self._highlight.set_y(y - self._pitch / 2)
        self._headings.show(headings)
        self._open.show(still_open)
        self._muted.show(muted)
        self._outcomes.show(outcomes)

    def _fault(self, step: int, room: float) -> str:
        suspect, split, face = self.trace.found[step - 1], self.trace.split, self.face
        dataset, row = split.dataset, f"{split.row_numbers[suspect.row]:,}:"
        if isinstance(suspect, WrongValue):
            value = exactly(suspect.value)
            name = face.elide(
                dataset.features[suspect.feature], room - face.width(f"{row} {value} ")
            )
            return face.fit(f"{row} {name} {value}", room)
        names = class_names_apart(dataset.classes)
        given, other = names[suspect.given], names[suspect.suggested]
        if face.width(f"{row} {given} → {other}") > room:
            short = elide_apart(tuple(names), face, (room - face.width(f"{row}  → ")) / 2)
            given, other = short[given], short[other]
        return face.fit(f"{row} {given} → {other}", room)

    def _outcome(self, step: int) -> str:
        if not (decision := self.trace.decision(step)):
            return chance(self.trace.found[step - 1].score)
        if decision.action == SET:
            suggested = self.trace.proposals[step - 1]
            is_named = decision == suggested and isinstance(decision.value, str)
            return "relabelled" if is_named else f"now {new_value(decision)}"
        return "dropped" if decision.action == DROP else "kept"

    def step_at(self, x: float, y: float, step: int) -> int | None:
        lines, place = self._lines(step), int((self.size[1] - y) / self._pitch)
        return lines[place].step if 0 <= place < len(lines) else None

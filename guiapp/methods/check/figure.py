"""The Check figure: the two lists, the map and the row against its class."""

from collections.abc import Hashable

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from guiapp.data.decisions import DROP, SET
from guiapp.figures.cloud import Cloud
from guiapp.figures.legend import Key
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.theme import Theme
from guiapp.methods.check.map import SuspectMap
from guiapp.methods.check.profile import RowProfile, Text
from guiapp.methods.check.trace import CheckTrace
from guiapp.methods.check.wording import CheckWording, chance, new_value
from guiapp.methods.settings import View
from guiapp.models.checking import WrongValue
from guiapp.words import class_name, exactly


def scene(trace: CheckTrace, cloud: Cloud, view: View) -> Scene:
    theme, first_label = cloud.theme, len(trace.check.values) + 1
    values = SuspectList(trace, theme, "values", range(1, first_label))
    labels = SuspectList(trace, theme, "labels", range(first_label, trace.last_step + 1))
    suspect_map = SuspectMap(trace, cloud)
    suspect_map.hides_next = view.hide_next  # its legend depends on it
    slots = [
        Slot(values, 0, 0.3, 0.5, 1),
        Slot(labels, 0, 0.3, 0, 0.5),
        Slot(suspect_map, 0.3, 0.7, 0, 1),
        Slot(RowProfile(trace, theme), 0.7, 1, 0, 1),
    ]
    keys = [*cloud.keys(), *suspect_map.legend()]
    caption = CheckWording(trace).caption
    return Scene(theme, slots, lambda _: keys, caption, trace.last_step, dwell=2.5)


class SuspectList(Panel):
    """The page of one list that holds the step. A click on a line goes to that suspect."""

    scrubs = False

    def __init__(self, trace: CheckTrace, theme: Theme, name: str, steps: range) -> None:
        super().__init__(theme)
        self.trace, self.name, self._steps = trace, name, steps

    def title(self, step: int) -> str:
        return f"Likely wrong {self.name}: {len(self._steps):,}"

    def keys(self, step: int) -> list[Key]:
        return [Key("by row, with the chance of a fault" if self._steps else "none found")]

    def plot(self, ax: Axes) -> None:
        self._pitch = 1.25 * self.face.line
        tint = self.theme.wash(self.theme.accent, 0.16)
        self._highlight = Rectangle((0, 0), self.size[0], self._pitch, facecolor=tint, linewidth=0)
        self._highlight.set_animated(True)
        ax.add_artist(self._highlight)
        self._open, self._decided = self.labels(), self.labels(color=self.theme.muted)
        self._outcomes = self.labels(ha="right", color=self.theme.muted)

    def _page(self, step: int) -> range:
        """A last line is kept for the count of those that follow."""
        steps, lines = self._steps, max(2, int(self.size[1] / self._pitch))
        if len(steps) <= lines:
            return steps
        place = step - steps.start if step in steps else 0
        return steps[place - place % (lines - 1) :][: lines - 1]

    def depends_on(self, moment: Moment) -> Hashable:
        return moment.step if moment.step in self._steps or self.hides_next else 0

    def update(self, moment: Moment) -> None:
        (width, height), face, page = self.size, self.face, self._page(moment.step)
        still_open: list[Text] = []
        decided: list[Text] = []
        outcomes: list[Text] = []
        for line, step in enumerate(page):
            y, outcome = height - (line + 0.5) * self._pitch, self._outcome(step)
            if self.hides_next and step > moment.step:
                decided.append((4, y, "?"))
                continue
            outcome = face.elide(outcome, 0.35 * width)
            outcomes.append((width - 4, y, face.fit(outcome, width)))
            entry = 4.0, y, self._fault(step, width - face.width(outcome) - 16)
            (decided if self.trace.verdict(step) else still_open).append(entry)
        if rest := self._steps.stop - page.stop:
            more = face.fit(f"and {rest:,} more", width)
            decided.append((4, height - (len(page) + 0.5) * self._pitch, more))
        self._open.show(still_open)
        self._decided.show(decided)
        self._outcomes.show(outcomes)
        self._highlight.set_visible(moment.step in page)
        self._highlight.set_y(height - (moment.step - page.start + 1) * self._pitch)

    def _fault(self, step: int, room: float) -> str:
        suspect, split, face = self.trace.found[step - 1], self.trace.split, self.face
        dataset, row = split.dataset, f"{split.row_numbers[suspect.row]:,}:"
        if isinstance(suspect, WrongValue):
            value = exactly(suspect.value)
            name = face.elide(
                dataset.features[suspect.feature], room - face.width(f"{row} {value} ")
            )
            return face.fit(f"{row} {name} {value}", room)
        given, other = (class_name(dataset.classes[k]) for k in (suspect.given, suspect.suggested))
        return face.fit(f"{row} {given} → {other}", room)

    def _outcome(self, step: int) -> str:
        if not (verdict := self.trace.verdict(step)):
            return chance(self.trace.found[step - 1].score)
        if verdict.action == SET:
            return f"now {new_value(verdict)}"
        return "dropped" if verdict.action == DROP else "kept"

    def step_at(self, x: float, y: float, step: int) -> int | None:
        target = self._page(step).start + int((self.size[1] - y) / self._pitch)
        return target if target in self._steps else None

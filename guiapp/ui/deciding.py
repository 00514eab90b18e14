"""Deciding on the suspect on screen, with undo."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from guiapp.data.decisions import (
    DROP,
    KEEP,
    Decided,
    Decision,
    Decisions,
    typed,
    with_decision,
)
from guiapp.data.tables.table import AUTOMATIC
from guiapp.errors import InputError
from guiapp.ui.session import Session
from guiapp.ui.state import UNDO_DEPTH, DecisionHistory, Snapshot


class Decider(QObject):
    refused = Signal(object)

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        session.selection_changed.connect(self._follow_selection)

    def _follow_selection(self) -> None:
        """So that a key decides on the suspect that was just clicked."""
        selection, shown = self._session.state.selection, self.suggestion
        if selection and not (shown and shown.row == selection.row_number):
            rows = [each.row for each in self.suggestions]
            if selection.row_number in rows:
                self._session.go_to(rows.index(selection.row_number) + 1)

    @property
    def is_in_front(self) -> bool:
        """Painted points have their own tools, and their own undo."""
        state = self._session.state
        return state.experiment.record.takes_decisions and not state.painting

    @property
    def decisions(self) -> Decisions:
        return self._session.experiment.source.decisions

    @property
    def suggestions(self) -> Decisions:
        """None while the picture is still that of other rows."""
        picture, experiment = self._session.picture, self._session.experiment
        if picture and self.is_in_front and picture.experiment.recipe == experiment.recipe:
            return picture.trace.suggestions
        return ()

    @property
    def suggestion(self) -> Decision | None:
        """For the suspect on screen."""
        suggestions, step = self.suggestions, self._session.step
        return suggestions[step - 1] if suggestions and step else None

    @property
    def acceptable(self) -> Decisions:
        picture = self._session.picture
        return picture.trace.acceptable if picture and self.suggestions else ()

    def keep(self) -> None:
        if cell := self.suggestion:
            self._decide(cell._replace(action=KEEP, value=None))

    def drop(self) -> None:
        if cell := self.suggestion:
            self._decide(cell._replace(action=DROP, value=None))

    def accept(self) -> None:
        if self.suggestion:
            self._decide(self.suggestion)

    def type_in(self, text: str) -> bool:
        """Whether the text was taken."""
        if not ((cell := self.suggestion) and (picture := self._session.picture)):
            return False
        decimal = getattr(picture.experiment.source.origin, "options", AUTOMATIC).decimal or "."
        try:
            self._decide(typed(cell, text, picture.trace.split.dataset, decimal))
        except InputError as error:
            self.refused.emit(error)
            return False
        return True

    def accept_all(self) -> None:
        if self.acceptable:
            self._record(self.decisions + self.acceptable, step=0)

    def _decide(self, decision: Decision) -> None:
        """It goes on to the next open suspect or, after the last, to the whole table."""
        decisions, now = with_decision(self.decisions, decision), self._session.step
        decided, cells = Decided(decisions), enumerate(self.suggestions, start=1)
        steps = [step for step, cell in cells if not decided.on(cell)]
        self._record(decisions, min(steps, key=lambda step: (step < now, step), default=0))

    @property
    def _now(self) -> Snapshot:
        return Snapshot(self.decisions, self._session.step)

    def _record(self, decisions: Decisions, step: int) -> None:
        earlier = (*self._session.state.history.earlier, self._now)[-UNDO_DEPTH:]
        self._go(Snapshot(decisions, step), DecisionHistory(earlier))

    def undo(self) -> None:
        earlier, undone = self._session.state.history
        if earlier:
            self._go(earlier[-1], DecisionHistory(earlier[:-1], (*undone, self._now)))

    def redo(self) -> None:
        earlier, undone = self._session.state.history
        if undone:
            self._go(undone[-1], DecisionHistory((*earlier, self._now), undone[:-1]))

    def _go(self, to: Snapshot, history: DecisionHistory) -> None:
        state = self._session.state
        state = state.with_experiment(state.experiment.with_decisions(to.decisions))
        self._session.restore(replace(state, history=history).with_tab(step=to.step))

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
from guiapp.errors import InputError
from guiapp.ui.history import History
from guiapp.ui.session import Session
from guiapp.ui.state import Snapshot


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
        decimal = picture.experiment.source.read_options.decimal or "."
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

    @property
    def _history(self) -> History[Snapshot]:
        return self._session.state.decision_history

    def _record(self, decisions: Decisions, step: int) -> None:
        self._go(Snapshot(decisions, step), self._history.before_edit(self._now))

    def undo(self) -> None:
        if self._history.earlier:
            self._go(*self._history.undo(self._now))

    def redo(self) -> None:
        if self._history.undone:
            self._go(*self._history.redo(self._now))

    def _go(self, to: Snapshot, history: History[Snapshot]) -> None:
        state = self._session.state
        state = state.with_experiment(state.experiment.with_decisions(to.decisions))
        self._session.restore(replace(state, decision_history=history).with_tab(step=to.step))

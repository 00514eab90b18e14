"""The list of a tab's methods, in the sidebar and while presenting."""

from PySide6.QtCore import Signal

from guiapp.methods import METHODS
from guiapp.ui.forms import ChoiceBox
from guiapp.ui.session import Session
from guiapp.ui.widgets import described


class MethodBox(ChoiceBox):
    left = Signal()  # the user is done with it

    def __init__(self, session: Session) -> None:
        super().__init__()
        described(self, "Method", "The kind of ensemble.")
        self._session = session
        self.textActivated.connect(self._choose)

    def refresh(self) -> None:
        """It hides where the tab has only one method."""
        method = self._session.experiment.record
        self.offer(tuple(each.title for each in METHODS.values() if each.tab == method.tab))
        self.show_value(method.title)
        self.setVisible(self.count() > 1)

    def _choose(self, title: str) -> None:
        self.left.emit()
        chosen = next(each for each in METHODS.values() if each.title == title)
        self._session.change(method=chosen.command)

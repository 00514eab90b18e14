"""A heading in the sidebar, which folds its section's seldom-used settings away."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from guiapp.setting import Settings
from guiapp.ui.forms import Form
from guiapp.ui.widgets import described, plain_label


class Heading(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.more = described(
            QToolButton(autoRaise=True),
            f"More {title.lower()} settings",
            "Show or hide the settings that are seldom needed.",
        )
        self.more.setCheckable(True)
        self._layout = layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(plain_label(title, bold=True), 1)
        layout.addWidget(self.more)
        self.more.hide()

    def add_button(self, text: str, tip: str, action: Callable[[], object]) -> QToolButton:
        """Beside the title, where it costs the sidebar no line."""
        button = described(QToolButton(), text.rstrip("…"), tip)
        button.setText(text)
        button.clicked.connect(lambda: action())
        self._layout.insertWidget(1, button)
        return button

    def fold(self, form: Form, values: Mapping[str, Any], chosen: Settings) -> None:
        """Shows the values in the form. A setting that the user has changed is never hidden."""
        seldom = {name: spec for name, spec in chosen.specs().items() if spec.seldom}
        self.more.setVisible(any(name in values for name in seldom))
        self.more.setText("Less ▴" if self.more.isChecked() else "More ▾")
        hidden = set()
        if not self.more.isChecked():
            hidden = {
                name
                for name, spec in seldom.items()
                if getattr(chosen, name) == spec.default and not form.is_in_use(name)
            }
        form.show_values({name: value for name, value in values.items() if name not in hidden})

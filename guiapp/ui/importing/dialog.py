"""The dialog that shows how a table was understood, and lets the user correct it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from guiapp.data.options import ColumnOptions, Preparation, ReadOptions
from guiapp.data.source import Source
from guiapp.data.tables.roles import DEFAULTS
from guiapp.data.tables.table import AUTOMATIC, Role, Table
from guiapp.data.wording import counted
from guiapp.errors import describe
from guiapp.ui.importing.options import OptionsBar
from guiapp.ui.importing.preview import Preview
from guiapp.ui.importing.review import Loaded, Origin, Review, Roles, Unreadable, judge, load
from guiapp.ui.jobs import Lane
from guiapp.ui.widgets import (
    Activity,
    button,
    described,
    plain_label,
    resize_within_screen,
)
from guiapp.words import without_flags

_ROLE_TIPS = {
    Role.FEATURE: "Learn from the selected columns. Text becomes a 0/1 feature for each value.",
    Role.CLASS: "Predict the selected column.",
    Role.LABEL: "Name each row by the selected column.",
    Role.IGNORED: "Leave the selected columns out.",
}
_SINGLE_ROLES = (Role.CLASS, Role.LABEL)
_PROBLEM_STYLE = (
    "QLabel { background: rgba(213, 60, 30, 0.15); border-left: 4px solid rgb(213, 60, 30); "
    "padding: 6px }"
)


class ImportDialog(QDialog):
    """`origin` is a file, pasted text, or a table whose roles are to be changed."""

    chosen = Signal(object, object, object)  # the table, its roles, and its preparation

    def __init__(
        self,
        parent: QWidget,
        origin: Origin,
        *,
        options: ReadOptions = AUTOMATIC,
        columns: ColumnOptions = DEFAULTS,
        roles: Roles | None = None,
        preparation: Preparation | None = None,
    ) -> None:
        super().__init__(parent)
        self._origin, self._columns, self._given_roles = origin, columns, roles
        self._preparation = preparation or Preparation()
        self._loaded: Loaded | None = None
        self._picks: dict[str, Role] = {}  # by name, so that they outlast reading the file again
        self._roles: Roles = ()
        self._review = Review()
        self._accept_when_ready = False

        self._lane = Lane(self)
        self._make_controls(options)
        self._lay_out()
        self._connect()
        self._read()

    @property
    def busy(self) -> bool:
        return self._lane.busy

    def accept(self) -> None:
        if self.busy:
            self._accept_when_ready = True
        elif self._loaded and not self._review.problem:
            super().accept()
            self.chosen.emit(self._loaded.table, self._roles, self._preparation)

    def done(self, result: int) -> None:
        self._lane.cancel()
        self._activity.end()
        super().done(result)

    def _make_controls(self, options: ReadOptions) -> None:
        self.options_bar = OptionsBar(options, pasted=isinstance(self._origin, str))
        self.preview = Preview()
        self.target = QComboBox(placeholderText="Choose…", minimumContentsLength=20)
        self.target.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        described(self.target, "Class column", "The column that the methods learn to predict.")
        self._selection = plain_label()
        self.role_buttons = {
            role: described(QRadioButton(role.capitalize()), f"Use as {role}", tip)
            for role, tip in _ROLE_TIPS.items()
        }
        for role, each in self.role_buttons.items():
            # None is on while the selected columns differ in role.
            each.setAutoExclusive(False)
            each.clicked.connect(lambda _=False, role=role: self._give_to_selected(role))

        self.problem = plain_label(wrap=True)
        self.problem.setStyleSheet(_PROBLEM_STYLE)
        self.headline, self.notes = plain_label(wrap=True, bold=True), plain_label(wrap=True)
        self.fill = QCheckBox("Fill gaps with the training median")
        self.fill.setChecked(bool(self._preparation.fill))
        described(self.fill, "Fill gaps", "Keep the rows that have a gap in a feature.")
        self.list_dropped = QCheckBox("List the dropped rows")
        described(self.list_dropped, "List the dropped rows", "Show only those rows above.")
        self._activity = Activity()
        verb = "Apply" if isinstance(self._origin, Table) else "Import"
        self.import_button = button(verb, "Use the table as shown (Enter).", self.accept)
        self.cancel_button = button("Cancel", "Close, and change nothing (Esc).", self.reject)
        self.cancel_button.setAutoDefault(False)

    def _lay_out(self) -> None:
        roles = QHBoxLayout()
        roles.addWidget(plain_label("Class column"))
        roles.addWidget(self.target)
        roles.addStretch()
        for widget in (self._selection, *self.role_buttons.values()):
            roles.addWidget(widget)

        buttons = QDialogButtonBox()
        buttons.addButton(self.import_button, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(self.cancel_button, QDialogButtonBox.ButtonRole.RejectRole)
        bottom = QHBoxLayout()
        for each in (self.fill, self.list_dropped, self._activity):
            bottom.addWidget(each)
        bottom.addWidget(buttons, 1)

        layout = QVBoxLayout(self)
        layout.addWidget(self.options_bar)
        layout.addLayout(roles)
        layout.addWidget(self.preview, 1)
        for label in (self.problem, self.headline, self.notes):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            layout.addWidget(label)
        layout.addLayout(bottom)

        if isinstance(self._origin, Table):
            self.options_bar.hide()
            self.setWindowTitle(f"Columns of {self._origin.name}")
        else:
            name = self._origin.name if isinstance(self._origin, Path) else "the pasted table"
            self.setWindowTitle(f"Import {name}")
        self.import_button.setDefault(True)
        self.preview.setFocus()
        resize_within_screen(self, 1000, 620)

    def _connect(self) -> None:
        self._lane.progressed.connect(self._activity.advance)
        self._lane.finished.connect(self._on_finished)
        self._lane.failed.connect(self._on_failed)
        self.options_bar.changed.connect(self._read)
        self.target.activated.connect(self._choose_class)
        self.preview.selectionModel().selectionChanged.connect(self._show_selection)
        self.preview.content.modelReset.connect(self._show_selection)
        self.fill.clicked.connect(self._choose_fill)
        self.list_dropped.toggled.connect(self._show_rows)

    def _read(self) -> None:
        self._loaded, self._accept_when_ready = None, False
        self._show_selection()
        self._show_review(Review())
        self._activity.begin("Reading")
        options = self.options_bar.options
        self._lane.start(partial(load, self._origin, options, self._columns, self._given_roles))

    def _judge(self) -> None:
        if self._loaded:
            source, preparation = Source(self._loaded.table, self._roles), self._preparation
            self.import_button.setEnabled(True)
            self._activity.begin("Checking")
            self._lane.start(lambda report: judge(source, preparation))

    def _choose_fill(self, fill: bool) -> None:
        self._preparation = replace(self._preparation, fill=fill)
        self._judge()

    def _on_finished(self, result: Loaded | Unreadable | Review) -> None:
        if isinstance(result, Loaded):
            self._show_table(result)
            self._judge()
            return
        if isinstance(result, Unreadable):
            self.options_bar.show_options(self.options_bar.options, result.sheets)
            self.preview.show_table(None, ())
            self.target.clear()
            result = Review(result.problem)
        self._activity.end()
        self._show_review(result)
        wanted, self._accept_when_ready = self._accept_when_ready, False
        if wanted and not self.problem.text():
            self.accept()
        elif self._loaded and Role.CLASS not in self._roles and not self._picks:
            self.target.setFocus()

    def _on_failed(self, error: Exception) -> None:
        self._on_finished(Review(describe(error)))

    def _choose_class(self, position: int) -> None:
        self._give(Role.CLASS, [position])
        self.preview.scrollTo(self.preview.content.index(self.preview.rowAt(0), position))

    def _give_to_selected(self, role: Role) -> None:
        self._give(role, self.preview.selected_positions())

    def _give(self, role: Role, positions: list[int]) -> None:
        if self._loaded is None:
            return
        if role in _SINGLE_ROLES:
            self._picks = {name: old for name, old in self._picks.items() if old != role}
        self._picks |= {self._loaded.table.columns[i].name: role for i in positions}
        self._roles = self._loaded.with_picks(self._picks)
        self.preview.content.show_roles(self._roles)
        self._show_selection()
        self._judge()

    def _show_table(self, loaded: Loaded) -> None:
        self._loaded, self._roles = loaded, loaded.with_picks(self._picks)
        self.options_bar.show_options(loaded.table.options, loaded.table.sheets)
        self.target.clear()
        self.target.addItems([column.name[:80] for column in loaded.table.columns])
        self.preview.show_table(loaded, self._roles)

    def _show_selection(self) -> None:
        roles = self._roles if self._loaded else ()
        selected = self.preview.selected_positions() if roles else []
        self.target.setEnabled(bool(roles))
        self.target.setCurrentIndex(roles.index(Role.CLASS) if Role.CLASS in roles else -1)
        for role, each in self.role_buttons.items():
            each.setEnabled(len(selected) == 1 if role in _SINGLE_ROLES else bool(selected))
            each.setChecked({roles[i] for i in selected} == {role})
        prompt = f"Use {counted(len(selected), 'column')} as"
        self._selection.setText(prompt if selected else "Click a column to change its role")

    def _show_review(self, review: Review) -> None:
        self._review = review
        warning = self._loaded.warning if self._loaded and not self._picks else ""
        texts = {
            self.problem: without_flags(f"{warning} {review.problem}".strip()),
            self.headline: review.headline,
            self.notes: without_flags(" ".join(review.notes))[:900],
        }
        for label, text in texts.items():
            label.setText(text)
            label.setVisible(bool(text))
        self.import_button.setEnabled(not review.problem)
        if self._preparation.fill is None:
            self.fill.setChecked(review.filled)
        self.list_dropped.setEnabled(len(review.dropped) > 0)
        if not len(review.dropped):
            self.list_dropped.setChecked(False)
        self._show_rows()

    def _show_rows(self) -> None:
        listing = self.list_dropped.isChecked()
        self.preview.content.show_rows(self._review.dropped if listing else None)

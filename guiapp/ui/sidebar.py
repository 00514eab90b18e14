"""The controls beside the figure: the data, the method, the view and the split."""

from collections.abc import Mapping
from dataclasses import asdict, replace

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea, QVBoxLayout, QWidget

from guiapp.data.examples import EXAMPLES
from guiapp.data.projection import best_pair
from guiapp.data.tables.table import Table
from guiapp.experiment.settings import METHODS, Preparation, View
from guiapp.experiment.tree import TreeTrace
from guiapp.figures.summary import data_line
from guiapp.setting import Spec
from guiapp.ui.forms import ChoiceBox, Form
from guiapp.ui.session import Session
from guiapp.ui.widgets import as_typed, button, described, in_a_row, plain_label

_RECIPE, _SPLIT = ("samples", "noise"), ("test_size", "seed", "standardize")
_AXES = ("x_axis", "y_axis", "components")


class Sidebar(QScrollArea):
    example_chosen = Signal(str)
    open_asked = Signal()
    paint_asked = Signal()
    columns_asked = Signal()
    bagging_asked = Signal()
    refused = Signal(object)
    left = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._session = session
        self.setWidget(content := QWidget())
        self._layout = QVBoxLayout(content)
        self._layout.setContentsMargins(10, 0, 10, 6)
        self._layout.setSpacing(4)
        self._add_data()
        self._add_method()
        self._add_view()
        self._heading("Split")
        self.split = self._form({name: Preparation.specs()[name] for name in _SPLIT})
        self._layout.addStretch()
        self._refit()
        session.changed.connect(self._refresh)
        session.picture_changed.connect(self._refresh)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("n" * 26) + 30, 100)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._refit()

    def _refit(self) -> None:
        """Lines up the controls of all the forms, at the current text size."""
        # The features' names need all the width that they can get.
        for form in set(self.findChildren(Form)) - {self.axes}:
            form.set_label_width(self.fontMetrics().horizontalAdvance("Pruning alpha "))
        self.updateGeometry()

    def _heading(self, text: str) -> None:
        self._layout.addSpacing(7)
        self._layout.addWidget(plain_label(text, bold=True))

    def _form(self, specs: Mapping[str, Spec]) -> Form:
        form = Form(specs)
        form.edited.connect(self._edit)
        form.refused.connect(self.refused)
        form.left.connect(self.left)
        self._layout.addWidget(form)
        return form

    def _add_data(self) -> None:
        self._heading("Data")
        self.data = described(ChoiceBox(), "Data", "The data that every tab uses.")
        self.data.activated.connect(self._choose_data)
        self._layout.addWidget(self.data)
        opener = button(
            "Open…", "Open a table or a saved experiment (Ctrl+O).", self.open_asked.emit
        )
        self.paint = button(
            "Paint", "Paint on a copy of this data (Ctrl+B).", self.paint_asked.emit
        )
        self._layout.addWidget(in_a_row(opener, self.paint))
        self.columns = button(
            "Columns and dropped rows…",
            "Choose the class and the features, and list the rows that were dropped.",
            self.columns_asked.emit,
        )
        self._layout.addWidget(self.columns)
        self.about = plain_label(wrap=True)
        self.about.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.about.setMinimumWidth(1)
        self._layout.addWidget(self.about)
        self.recipe = self._form({name: Preparation.specs()[name] for name in _RECIPE})

    def _add_method(self) -> None:
        self._heading("Method")
        self.method = described(ChoiceBox(), "Method", "The kind of ensemble.")
        self.method.textActivated.connect(self._choose_method)
        self._layout.addWidget(self.method)
        self.methods = {name: self._form(method.specs()) for name, method in METHODS.items()}
        self.bag = button(
            "Bag this tree", "Use trees pruned at this alpha for bagging.", self.bagging_asked.emit
        )
        self._layout.addWidget(self.bag)

    def _add_view(self) -> None:
        self._heading("View")
        specs = View.specs()
        self.axes = self._form({name: specs.pop(name) for name in _AXES[:2]})
        self.view = self._form(specs)
        self.suggest = button(
            "Suggest axes", "Show the two features that best separate the classes.", self._suggest
        )
        self.only = described(
            QCheckBox("Train on these two only"),
            "Train on these two only",
            "Fit to the features on the axes alone, which brings back the region maps.",
        )
        self.only.clicked.connect(self._train_on_axes)
        self.view.rows.insertRow(0, self.suggest)
        self.view.rows.insertRow(1, self.only)

    def _edit(self, name: str, value: object) -> None:
        session, values = self._session, {name: value}
        if name in _AXES[:2] and session.shown:
            # Picking the other axis's feature swaps the two.
            now = dict(zip(_AXES, session.shown.plane.names, strict=False))
            values = {axis: now[name] if now[axis] == value else now[axis] for axis in now} | values
        if name == "ccp_alpha" and session.experiment.method == "tree":
            session.tab.step = None
        session.change(**values)

    def _choose_data(self, index: int) -> None:
        self.left.emit()
        if index < len(EXAMPLES):
            self.example_chosen.emit(list(EXAMPLES)[index])
        self._refresh()

    def _choose_method(self, title: str) -> None:
        self.left.emit()
        self._session.change(method=next(n for n, each in METHODS.items() if each.title == title))

    def _suggest(self) -> None:
        if shown := self._session.shown_of_this_data:
            split = shown.trace.split
            x, y = (split.dataset.features[each] for each in best_pair(split))
            self._session.change(x_axis=x, y_axis=y, components=False)

    def _train_on_axes(self, on: bool) -> None:
        if shown := self._session.shown_of_this_data:
            x, y = names = shown.plane.names
            source = replace(self._session.experiment.source, only=names if on else ())
            self._session.change(picked=source, x_axis=x, y_axis=y, components=False)

    def _refresh(self) -> None:
        experiment, shown = self._session.experiment, self._session.shown
        source, preparation, settings = experiment.recipe
        is_table = isinstance(source.origin, Table)
        self.data.offer((*EXAMPLES, *[source.origin.name] * is_table))
        for index, example in enumerate(EXAMPLES.values()):
            self.data.setItemData(index, example.about, Qt.ItemDataRole.ToolTipRole)
        self.data.setCurrentIndex(
            len(EXAMPLES) if is_table else self.data.findText(source.origin.name)
        )
        self.columns.setVisible(is_table and not source.painted)
        notes = shown.experiment.source.notes(shown.trace.split.dataset) if shown else ()
        about = " ".join([f"{data_line(shown.trace)}.", *notes]) if shown else " "
        self.about.setText(about if len(about) < 130 else f"{about[:110]}…")
        self.about.setToolTip(as_typed(about))

        values = {name: value for name, value in asdict(preparation).items() if value is not None}
        self.recipe.show_values(values)
        if getattr(settings, "mode", None) == "folds":
            del values["test_size"]  # the folds use every row
        self.split.show_values(values)
        titles = tuple(each.title for each in METHODS.values() if each.tab == settings.tab)
        self.method.offer(titles)
        self.method.show_value(settings.title)
        self.method.setVisible(len(titles) > 1)
        for name, form in self.methods.items():
            if name != experiment.method:
                form.hide()
        self.methods[experiment.method].show_values(asdict(settings))
        self.methods[experiment.method].show()
        self.bag.setVisible(bool(shown and isinstance(shown.trace, TreeTrace)))
        self._refresh_view()

    def _refresh_view(self) -> None:
        experiment, shown = self._session.experiment, self._session.shown
        applying = experiment.settings.views
        values = {name: getattr(experiment.view, name) for name in applying if name not in _AXES}
        has_axes = bool(shown and _AXES[0] in applying)
        features = shown.plane.split.dataset.features if shown and has_axes else ()
        is_pair = bool(shown and len(features) > 2 and shown.plane.features)
        if shown and len(features) > 2:
            values["components"] = not is_pair
        if shown and is_pair:
            for axis, name in zip(_AXES, shown.plane.names, strict=False):
                self.axes.controls[axis].offer(features)
                values[axis] = name
        self.axes.setVisible(is_pair)
        for form in self.axes, self.view:
            form.show_values(values)
        narrowed = bool(experiment.source.only)
        self.only.setChecked(narrowed)
        self.view.rows.setRowVisible(self.suggest, len(features) > 2)
        self.view.rows.setRowVisible(self.only, is_pair or narrowed)

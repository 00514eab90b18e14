"""The controls beside the figure: the data, the method, the view and the preparation."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea, QVBoxLayout, QWidget

from guiapp.data.examples import EXAMPLES
from guiapp.data.options import Preparation
from guiapp.data.projection import best_pair
from guiapp.data.source import FOR_TABLES
from guiapp.data.tables.table import Table
from guiapp.methods import METHODS
from guiapp.methods.record import Action
from guiapp.methods.settings import MapView
from guiapp.methods.wording import data_line
from guiapp.setting import Settings, Spec
from guiapp.ui.forms import ChoiceBox, Form
from guiapp.ui.heading import Heading
from guiapp.ui.method_box import MethodBox
from guiapp.ui.session import Session
from guiapp.ui.widgets import as_typed, button, described, in_a_row, plain_label
from guiapp.words import without_flags

_GENERATOR = ("samples", "noise")  # the preparation's settings that stand with the data
_AXES = ("x_axis", "y_axis")
_PLANE = (*_AXES, "components")


class Sidebar(QScrollArea):
    example_chosen = Signal(str)
    open_asked = Signal()
    paint_asked = Signal()
    columns_asked = Signal()
    refused = Signal(object)
    left = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._session = session
        self._headings: dict[str, Heading] = {}
        self.setWidget(content := QWidget())
        self._layout = QVBoxLayout(content)
        self._layout.setContentsMargins(10, 0, 10, 6)
        self._layout.setSpacing(4)
        self._add_data()
        self._add_method()
        self._add_view()
        self._heading("Preparation")
        specs = Preparation.specs()
        self.preparation = self._form({n: specs[n] for n in specs if n not in _GENERATOR})
        self._layout.addStretch()
        self._refit()
        session.experiment_changed.connect(self._refresh)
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
        self._headings[text] = heading = Heading(text)
        heading.more.toggled.connect(self._refresh)
        self._layout.addSpacing(3)
        self._layout.addWidget(heading)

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
        self.columns = self._headings["Data"].add_button(
            "Columns…",
            "Choose the class and the features, and list the rows that were dropped.",
            self.columns_asked.emit,
        )
        self.about = plain_label(wrap=True)
        self.about.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.about.setMinimumWidth(1)
        self._layout.addWidget(self.about)
        self.generator = self._form({name: Preparation.specs()[name] for name in _GENERATOR})

    def _add_method(self) -> None:
        self._heading("Method")
        self.method = MethodBox(self._session)
        self.method.left.connect(self.left)
        self._layout.addWidget(self.method)
        # A model's form comes last, under that of any method that works on it.
        records = sorted(METHODS.values(), key=lambda method: method.is_model)
        self.methods = {each.command: self._form(each.settings.specs()) for each in records}
        self._actions = {
            action: button(action.label, action.help, partial(self._take, action))
            for method in METHODS.values()
            for action in method.actions
        }
        for each in self._actions.values():
            self._layout.addWidget(each)

    def _add_view(self) -> None:
        self._heading("View")
        self.axes = self._form({name: MapView.specs()[name] for name in _AXES})
        self.suggest = self._headings["View"].add_button(
            "Suggest axes", "Show the two features that best separate the classes.", self._suggest
        )
        self.only = described(
            QCheckBox("Train on these two only"),
            "Train on these two only",
            "Fit to the features on the axes alone, which brings back the region maps.",
        )
        self.only.clicked.connect(self._train_on_axes)
        self._layout.addWidget(self.only)
        self._views = {
            view: self._form(
                {n: s for n, s in view.specs().items() if not (s.in_menu or n in _AXES)}
            )
            for view in dict.fromkeys(method.view for method in METHODS.values())
        }

    def _edit(self, name: str, value: object) -> None:
        if name == "standardize":
            value = value or None  # unticked, it is as if never ticked, so whitening comes back
        session, values = self._session, {name: value}
        if name in _AXES and session.picture:
            # Picking the other axis's feature swaps the two.
            now = dict(zip(_AXES, session.picture.plane.names, strict=True))
            values = {axis: now[name] if now[axis] == value else now[axis] for axis in now} | values
        session.change(**values)

    def _choose_data(self, index: int) -> None:
        self.left.emit()
        if index < len(EXAMPLES):
            self.example_chosen.emit(list(EXAMPLES)[index])
        self._refresh()

    def _take(self, action: Action) -> None:
        if picture := self._session.picture:
            settings = action.settings(picture.trace, self._session.step)
            experiment = self._session.experiment
            method = action.method or picture.experiment.model
            other = experiment.changed(method=method, picked=experiment.source)
            self._session.set_experiment(other.changed(**settings))
            self._session.change(**settings)  # which lets them choose the step

    def _suggest(self) -> None:
        if picture := self._session.picture_of_this_data:
            split = picture.trace.split
            x, y = (split.dataset.features[each] for each in best_pair(split))
            self._session.change(x_axis=x, y_axis=y, components=False)

    def _train_on_axes(self, on: bool) -> None:
        if picture := self._session.picture_of_this_data:
            x, y = names = picture.plane.names
            source = replace(self._session.experiment.source, only=names if on else ())
            self._session.change(picked=source, x_axis=x, y_axis=y, components=False)

    def _refresh(self) -> None:
        experiment, picture = self._session.experiment, self._session.picture
        source = experiment.source
        is_table = isinstance(source.origin, Table)
        self.data.offer((*EXAMPLES, source.origin.name) if is_table else tuple(EXAMPLES))
        for index, example in enumerate(EXAMPLES.values()):
            self.data.setItemData(index, example.about, Qt.ItemDataRole.ToolTipRole)
        self.data.setCurrentIndex(
            len(EXAMPLES) if is_table else self.data.findText(source.origin.name)
        )
        self.columns.setVisible(is_table and not source.painted)
        notes = picture.experiment.recipe.notes(picture.trace.split.dataset) if picture else ()
        about = (
            without_flags(" ".join([f"{data_line(picture.trace)}.", *notes])) if picture else " "
        )
        self.about.setText(about if len(about) < 130 else f"{about[:110]}…")
        self.about.setToolTip(as_typed(about))

        values = self._applying(experiment.recipe.preparation)
        # Decisions are on these very rows, so they cannot be generated anew.
        generator = () if source.decisions else _GENERATOR
        self.generator.show_values({n: values[n] for n in generator if values[n] is not None})
        if values["gap_category"] is None:
            values = {name: value for name, value in values.items() if name not in FOR_TABLES}
        elif values["fill"] is None:
            values["fill"] = bool(picture and picture.plane.split.dataset.filled)
        self._headings["Preparation"].fold(self.preparation, values, experiment.preparation)
        self._refresh_method()
        self._refresh_view()

    def _applying(self, group: Settings) -> dict[str, object]:
        recipe = self._session.experiment.recipe
        hidden = recipe.settings.hidden
        if recipe.model_settings:
            hidden += recipe.model_settings.hidden + recipe.settings.varied
        return {name: value for name, value in asdict(group).items() if name not in hidden}

    def _refresh_method(self) -> None:
        experiment, picture = self._session.experiment, self._session.picture
        method, recipe, heading = experiment.record, experiment.recipe, self._headings["Method"]
        self.method.refresh()
        for name, form in self.methods.items():
            if name not in (experiment.method, experiment.model):
                form.hide()
        own, values = self.methods[experiment.method], self._applying(recipe.settings)
        if model := experiment.model:
            others = {
                n: v for n, v in self._applying(recipe.model_settings).items() if n not in values
            }
            heading.fold(self.methods[model], others, experiment.methods[model])
            self.methods[model].setVisible(bool(others))
        offers = method.offers(experiment.methods)
        own.offer(offers)
        self._views[method.view].offer(offers)
        heading.fold(own, values, experiment.settings)
        own.show()
        heading.setVisible(bool(values) or not self.method.isHidden())
        for action, each in self._actions.items():
            each.setVisible(bool(picture and action in picture.experiment.record.actions))

    def _refresh_view(self) -> None:
        experiment, picture = self._session.experiment, self._session.picture
        view = experiment.view
        values = {name: value for name, value in asdict(view).items() if name not in _PLANE}
        has_axes = isinstance(view, MapView)
        features = picture.plane.split.dataset.features if picture and has_axes else ()
        is_pair = bool(picture and len(features) > 2 and picture.plane.features)
        if picture and len(features) > 2:
            values["components"] = not is_pair
        if picture and is_pair:
            for axis, name in zip(_AXES, picture.plane.names, strict=True):
                self.axes.controls[axis].offer(features)
                values[axis] = name
        self.axes.setVisible(is_pair)
        self.axes.show_values(values)
        classes = picture.trace.split.dataset.classes if picture else ()
        for name in (name for name, spec in view.specs().items() if spec.names_class):
            chosen = values.pop(name)
            if len(classes) > 2:
                self._views[type(view)].controls[name].offer(classes)
                values[name] = chosen if chosen in classes else classes[0]
        for kind, form in self._views.items():
            if kind is not type(view):
                form.hide()
        self._headings["View"].fold(self._views[type(view)], values, view)
        self._views[type(view)].show()
        self._headings["View"].setVisible(
            any(name in self._views[type(view)].controls for name in values)
        )
        narrowed = bool(experiment.source.only)
        self.only.setChecked(narrowed)
        self.suggest.setVisible(len(features) > 2)
        self.only.setVisible(is_pair or narrowed)

"""Presenting: the whole screen for the figure, its caption, the transport and a few controls."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from guiapp.data.options import Preparation
from guiapp.setting import Spec
from guiapp.ui.forms import ChoiceBox, Form
from guiapp.ui.method_box import MethodBox
from guiapp.ui.session import Session
from guiapp.ui.shell import Shell
from guiapp.ui.stage import Stage
from guiapp.ui.widgets import Activity, ToolButton, described


class ControlStrip(QWidget):
    """The method's main settings and an example's noise, in one line. The sidebar has the rest."""

    refused = Signal(object)
    left = Signal()  # the user is done with a control
    sidebar_asked = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._forms: dict[str, Form] = {}
        self._specs: dict[str, Spec] = {}
        self._main = QWidget()
        self._layout = QHBoxLayout(self._main)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(16)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._method = MethodBox(session)
        self._method.setMinimumContentsLength(12)
        self._method.left.connect(self.left)
        self._layout.addWidget(self._method)
        self._sidebar = described(ToolButton(), "Sidebar", "Show all the settings.")
        self._sidebar.setText("Sidebar")
        self._sidebar.setCheckable(True)
        self._sidebar.toggled.connect(self._main.setHidden)
        self._sidebar.clicked.connect(self.sidebar_asked)
        self._sidebar.clicked.connect(self.left)
        # Else a slow fit would leave the old picture under the new settings, with no sign of it.
        self.fitting = Activity()
        session.fitter.progressed.connect(partial(self.fitting.begin, "Fitting"))
        session.fitter.settled.connect(self.fitting.end)
        line = QHBoxLayout(self)
        line.setContentsMargins(12, 3, 12, 3)
        line.setSpacing(16)
        line.addWidget(self._sidebar)
        line.addWidget(self._main)
        line.addStretch()
        line.addWidget(self.fitting)
        self.hide()
        for signal in session.experiment_changed, session.presenting_changed:
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        self.setVisible(self._session.state.presenting)
        if self.isHidden():
            self._sidebar.setChecked(False)
            return
        experiment = self._session.experiment
        recipe = experiment.recipe
        self._method.refresh()
        offers = experiment.record.offers(experiment.methods)
        specs = {
            name: spec
            for name, spec in recipe.settings.specs().items()
            if not (spec.seldom or name in recipe.settings.hidden)
            and (spec.limits or spec.words or spec.is_switch or name in offers)
        }
        if recipe.preparation.noise is not None:
            specs["noise"] = Preparation.specs()["noise"]
        if specs != self._specs:
            self._offer(specs)
        values = asdict(recipe.preparation) | asdict(recipe.settings)
        for name, form in self._forms.items():
            if name in offers:
                form.offer({name: offers[name]})
            form.show_values(values)

    def _offer(self, specs: dict[str, Spec]) -> None:
        for form in self._forms.values():
            for old in form, *form.sliders.values():
                old.hide()
                old.deleteLater()
        self._specs, self._forms = specs, {}
        for name, spec in specs.items():
            self._forms[name] = form = Form({name: spec}, holds_sliders=False)
            form.edited.connect(self._edit)
            form.refused.connect(self.refused)
            form.left.connect(self.left)
            if isinstance(box := form.controls[name], ChoiceBox):
                box.setMinimumContentsLength(max(map(len, spec.words), default=20) * 2 // 3)
            self._add(form)
            for slider in form.sliders.values():
                slider.setMinimumWidth(130)
                self._add(slider)

    def _add(self, widget: QWidget) -> None:
        self._layout.addWidget(widget, 0, Qt.AlignmentFlag.AlignVCenter)
        widget.show()

    def _edit(self, name: str, value: object) -> None:
        self._session.change(**{name: value})


class Presenter(QObject):
    def __init__(
        self, window: QWidget, shell: Shell, session: Session, stage: Stage, hide: Sequence[QWidget]
    ) -> None:
        super().__init__(window)
        self._shell, self._session, self._stage = shell, session, stage
        self._hidden_while_presenting = [shell.menuBar(), *hide]
        session.presenting_changed.connect(self._follow)

    def _follow(self) -> None:
        presenting = self._session.state.presenting
        for widget in self._hidden_while_presenting:
            widget.setVisible(not presenting)
        state, full_screen = self._shell.windowState(), Qt.WindowState.WindowFullScreen
        self._shell.setWindowState(state | full_screen if presenting else state & ~full_screen)
        self._stage.take_focus()

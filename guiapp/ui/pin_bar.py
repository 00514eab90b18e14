"""Pinning the run on screen, to compare the next ones with."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QWidget

from guiapp.ui.session import Session
from guiapp.ui.widgets import button, described


class PinBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._beside = described(
            QCheckBox("Pinned map"), "Pinned map", "Show the pinned run's map beside the new one."
        )
        self._beside.clicked.connect(self.toggle_map)
        tip = "Keep this run's curves as ghosts while you change the settings (Ctrl+K)."
        self._pin = button("Pin", tip, self.toggle_pin)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._beside)
        layout.addWidget(self._pin)
        session.experiment_changed.connect(self._refresh)
        self._refresh()

    def toggle_pin(self) -> None:
        session, experiment = self._session, self._session.experiment
        if experiment.pinned:
            session.change(pin=None)
        elif experiment.record.can_pin and not session.fitter.has_failed:
            session.set_experiment(experiment.with_pin(session.step))

    def toggle_map(self) -> None:
        experiment = self._session.experiment
        if experiment.pin and experiment.pinned:
            self._session.change(pin=replace(experiment.pin, beside=not experiment.pin.beside))

    def _refresh(self) -> None:
        experiment = self._session.experiment
        pin = experiment.pin if experiment.pinned else None
        self._pin.setVisible(experiment.record.can_pin)
        self._pin.setText("Unpin" if pin else "Pin")
        self._beside.setVisible(bool(pin))
        self._beside.setChecked(bool(pin and pin.beside))

"""Controls made from the settings' declarations."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QObject, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QCompleter,
    QFormLayout,
    QLabel,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from guiapp.errors import InputError
from guiapp.setting import Spec
from guiapp.ui.tick_list import TickList
from guiapp.ui.widgets import Slider, described

Edit = Callable[[Any], None]


def _written(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else "" if value is None else str(value)


class _NumberBox(QAbstractSpinBox):
    """Takes any text, so that a bad value gets its reason and is not silently undone."""

    def __init__(self, spec: Spec, typed: Edit, done: Callable[[], None]) -> None:
        super().__init__()
        self._spec, self._typed, self._done = spec, typed, done
        self.value: float | None = None
        self.editingFinished.connect(self._commit)

    def show_value(self, value: float | None) -> None:
        self.value = value
        self.lineEdit().setText(_written(value))

    def _commit(self) -> None:
        if self.text() != _written(self.value):
            self._typed(self.text())

    def stepBy(self, steps: int) -> None:
        assert self._spec.limits
        low, high = self._spec.limits
        value = round((self.value or 0) + steps * self._spec.step, 10)
        self._typed(_written(min(max(value, low), high)))

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._done()  # an arrow was clicked, so no text is being edited

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0.00") + 32, super().sizeHint().height())

    minimumSizeHint = sizeHint


class ChoiceBox(QComboBox):
    """A list that never widens its form, however long its entries are."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setMaxVisibleItems(20)
        self._entries: tuple[str, ...] = ()

    def offer(self, entries: tuple[str, ...]) -> None:
        if entries != self._entries:
            self._entries = entries
            self.clear()
            self.addItems(entries)

    def showPopup(self) -> None:
        view = self.view()
        view.setMinimumWidth(min(view.sizeHintForColumn(0) + 30, self.window().width() // 2))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt's own, but a long entry is shortened where Qt would cut it off."""
        option, combo = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        field = QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(combo, option, field, self).width() - 2
        if not option.currentIcon.isNull():
            room -= option.iconSize.width() + 4
        middle = Qt.TextElideMode.ElideMiddle
        option.currentText = self.fontMetrics().elidedText(option.currentText, middle, room)
        with QPainter(self) as painter:
            painter.setPen(self.palette().text().color())
            self.style().drawComplexControl(combo, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self.findText(_written(value)))
        self.setEditText(_written(value))


class Form(QWidget):
    """A control for each setting. It shows the values it is given, and reports the user's edits."""

    edited = Signal(str, object)
    refused = Signal(object)
    left = Signal()  # the user is done with a control

    def __init__(self, specs: Mapping[str, Spec], holds_sliders: bool = True) -> None:
        """Each slider gets a line of its own, unless the caller has a place for it."""
        super().__init__()
        self._holds_sliders = holds_sliders
        self.controls: dict[str, Any] = {}
        self._specs = specs
        self._values: dict[str, Any] = {}
        self._offers: Mapping[str, Mapping[str, str]] = {}
        self.sliders: dict[str, Slider] = {}
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setVerticalSpacing(4)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name, spec in specs.items():
            self._add(name, spec)

    def _add(self, name: str, spec: Spec) -> None:
        def typed(text: str) -> None:
            self._typed(name, text)

        control: QWidget
        if spec.is_switch:
            control = QCheckBox(spec.label)
            control.clicked.connect(lambda on: self.edited.emit(name, on))
        elif spec.several:
            control = TickList(lambda value: self.edited.emit(name, value))
        elif spec.limits and not spec.words:
            control = _NumberBox(spec, typed, self.left.emit)
        else:
            control = self._choice(spec, typed)
        tip = f"{spec.help} It takes {spec.allowed}." if spec.limits else spec.help
        self.controls[name] = self._tamed(described(control, spec.label, tip))
        if spec.is_switch or spec.wide:
            self.rows.addRow(control)
        else:
            self.rows.addRow(spec.label, control)
        if spec.slider:
            slider = self._tamed(described(Slider(), f"{spec.label} slider", tip))
            slider.setRange(*(round(end / spec.step) for end in spec.slider))
            slider.valueChanged.connect(lambda ticks: typed(_written(ticks * spec.step)))
            self.sliders[name] = slider
            if self._holds_sliders:
                self.rows.addRow(slider)

    def is_in_use(self, name: str) -> bool:
        return name in self.controls and self.controls[name].hasFocus()

    def set_label_width(self, width: int) -> None:
        for label in self.findChildren(QLabel):
            label.setMinimumWidth(width)

    def _choice(self, spec: Spec, typed: Edit) -> ChoiceBox:
        box = ChoiceBox()
        box.offer((*spec.words, *map(_written, spec.usual)))
        box.textActivated.connect(typed)
        box.activated.connect(self.left)
        box.setEditable(bool(spec.limits) or spec.typed)
        if editor := box.lineEdit():
            box.setInsertPolicy(box.InsertPolicy.NoInsert)
            box.setCompleter(QCompleter(box))  # an empty one: "1" must not become "10"
            editor.editingFinished.connect(lambda: typed(box.currentText()))
        return box

    def _tamed(self, control: Any) -> Any:
        control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)
        return control

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the form must not change the values that pass under the pointer."""
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget):
            event.ignore()
            return not watched.hasFocus()
        return False

    def offer(self, offers: Mapping[str, Mapping[str, str]]) -> None:
        """Fills lists with these values, each under its label."""
        before, self._offers = self._offers, offers
        for name, labels in offers.items():
            if (control := self.controls.get(name)) and labels != before.get(name):
                control.offer(labels if isinstance(control, TickList) else tuple(labels.values()))
                self._show(name)

    def value_of(self, name: str, text: str) -> Any:
        """What a control's text stands for."""
        for value, label in self._offers.get(name, {}).items():
            if label == text:
                return value
        if self._specs[name].limits:
            text = text.replace(QLocale().decimalPoint(), ".")
        return self._specs[name].parse(text)

    def _typed(self, name: str, text: str) -> None:
        try:
            value = self.value_of(name, text)
        except InputError as error:
            self._show(name)
            self.refused.emit(error)
            return
        changed, self._values[name] = value != self._values.get(name), value
        self._show(name)
        if changed:
            self.edited.emit(name, value)

    def show_values(self, values: Mapping[str, Any]) -> None:
        """Settings that are not among them are hidden."""
        for name, control in self.controls.items():
            slider = self.sliders.get(name) if self._holds_sliders else None
            for row in filter(None, (control, slider)):
                if self.rows.isRowVisible(row) != (name in values):
                    self.rows.setRowVisible(row, name in values)
            if name in values:
                # Text that is being typed stays, unless the setting has changed meanwhile.
                same, self._values[name] = self._values.get(name) == values[name], values[name]
                if not (same and control.hasFocus()) or isinstance(control, QAbstractButton):
                    self._show(name)

    def _show(self, name: str) -> None:
        control, value = self.controls[name], self._values.get(name)
        if isinstance(control, QCheckBox):
            control.setChecked(bool(value))
        elif isinstance(control, TickList):
            control.show_value(value)
        else:
            control.show_value(self._offers.get(name, {}).get(_written(value), value))
        if slider := self.sliders.get(name):
            with QSignalBlocker(slider):
                slider.setValue(round((value or 0) / self._specs[name].step))

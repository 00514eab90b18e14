"""The controls for how a file is laid out."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QSpinBox, QWidget

from guiapp.data.options import ReadOptions
from guiapp.ui.widgets import described, plain_label

_CHOICES: dict[str, dict[str, str]] = {
    "sheet": {},
    "encoding": {
        "utf-8": "UTF-8",
        "utf-8-sig": "UTF-8 with BOM",
        "utf-16": "UTF-16",
        "cp1252": "Windows-1252 (Western)",
        "cp1250": "Windows-1250 (Central European)",
        "cp1251": "Windows-1251 (Cyrillic)",
        "cp1253": "Windows-1253 (Greek)",
        "cp1254": "Windows-1254 (Turkish)",
        "cp1257": "Windows-1257 (Baltic)",
        "iso8859-2": "ISO 8859-2 (Central European)",
        "mac-roman": "Mac Roman",
        "gb18030": "GB 18030 (Chinese)",
        "big5": "Big5 (Chinese)",
        "cp932": "Shift JIS (Japanese)",
        "cp949": "Windows-949 (Korean)",
    },
    "separator": {
        ",": "Comma",
        ";": "Semicolon",
        "tab": "Tab",
        "space": "Spaces",
        "|": "Bar",
        ":": "Colon",
    },
    "decimal": {".": "Point: 1,234.5", ",": "Comma: 1.234,5"},
}


class OptionsBar(QWidget):
    """Shows what was understood. `options` holds only what the user has insisted on."""

    changed = Signal()

    def __init__(self, options: ReadOptions, pasted: bool) -> None:
        super().__init__()
        self.options, self._pasted = options, pasted
        self.boxes = {name: self._box(name) for name in _CHOICES}
        self.header_row = QSpinBox(maximum=1000)
        self.header_row.setSpecialValueText("None")
        self.header_row.setKeyboardTracking(False)
        self.header_row.setValue(1)
        self.header_row.valueChanged.connect(partial(self._change, "header_row"))

        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(2)
        self._parts: dict[str, tuple[QWidget, QWidget]] = {}
        controls: dict[str, QWidget] = {**self.boxes, "header_row": self.header_row}
        for place, (name, control) in enumerate(controls.items()):
            spec = ReadOptions.specs()[name]
            label = plain_label(spec.label)
            layout.addWidget(label, 0, place)
            layout.addWidget(described(control, spec.label, spec.help), 1, place)
            self._parts[name] = label, control
        layout.setColumnStretch(len(controls), 1)
        self.show_options(options, ())

    def show_options(self, options: ReadOptions, sheets: tuple[str, ...]) -> None:
        for name, box in self.boxes.items():
            choices = dict(zip(sheets, sheets, strict=True)) if name == "sheet" else _CHOICES[name]
            value = getattr(options, name)
            box.clear()
            box.addItem("Automatic", None)
            for each, text in choices.items():
                box.addItem(text, each)
            if value and value not in choices:
                box.addItem(value, value)
            box.setCurrentIndex(box.findData(value) if value else 0)
        if options.header_row is not None:
            with QSignalBlocker(self.header_row):
                self.header_row.setValue(options.header_row)

        hidden = {"encoding", "separator"} if sheets else {"sheet"}
        for name, parts in self._parts.items():
            for part in parts:
                part.setHidden(name in hidden or (name == "encoding" and self._pasted))

    def _box(self, name: str) -> QComboBox:
        box = QComboBox(minimumContentsLength=24 if name in ("sheet", "encoding") else 13)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.activated.connect(lambda: self._change(name, box.currentData()))
        return box

    def _change(self, name: str, value: str | int | None) -> None:
        # What was said of one sheet need not hold for another.
        kept = ReadOptions() if name == "sheet" else self.options
        changes: dict[str, Any] = {name: value}
        self.options = replace(kept, **changes)
        self.changed.emit()

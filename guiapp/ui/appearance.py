"""Light or dark, and the size of the text, for widgets and figures alike."""

import math

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QToolTip

from guiapp.figures.theme import DARK, LIGHT, Colour, Theme, blend
from guiapp.ui.session import Session
from guiapp.ui.shell import remembered

SCHEMES = ("system", "light", "dark")
_SIZES = (0.8, 0.9, 1.0, 1.15, 1.3, 1.5, 1.75)
_PRESENTING = 1.2


class Appearance(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        stored = remembered()
        scheme, size = str(stored.value("scheme")), str(stored.value("text_size"))
        self.scheme = scheme if scheme in SCHEMES else "system"
        self._size = next((each for each in _SIZES if str(each) == size), 1.0)
        session.presenting_changed.connect(self._apply)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def theme(self) -> Theme:
        is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return {"light": LIGHT, "dark": DARK}.get(self.scheme, DARK if is_dark else LIGHT)

    @property
    def figure_scale(self) -> float:
        return self._size * (_PRESENTING if self._session.state.presenting else 1)

    @property
    def _widget_scale(self) -> float:
        """Controls grow more slowly than the figure's text, or they would take the maps' room."""
        if self._session.state.presenting:
            return min(self.figure_scale, _PRESENTING)
        return min(self._size, math.sqrt(self._size))

    def uses(self, scheme: str) -> bool:
        return scheme == self.scheme

    def choose_scheme(self, scheme: str) -> None:
        self.scheme = scheme
        remembered().setValue("scheme", scheme)
        self._apply()

    def resize_text(self, steps: int) -> None:
        """Larger or smaller by this many sizes; 0 is the usual size."""
        index = min(max(_SIZES.index(self._size) + steps, 0), len(_SIZES) - 1)
        self._size = _SIZES[index] if steps else 1.0
        remembered().setValue("text_size", str(self._size))
        self._apply()

    def _apply(self) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        font.setPointSizeF(max(font.pointSizeF(), 9.5) * self._widget_scale)
        QApplication.setFont(font)
        QApplication.setPalette(palette := _palette(self.theme))
        QToolTip.setPalette(palette)
        # Fusion outlines a check box in a darker shade of the window, which the dark would hide.
        palette.setColor(QPalette.ColorRole.Window, qt_colour(DARK.muted))
        QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]
        self.changed.emit()


def qt_colour(colour: Colour) -> QColor:
    return QColor.fromRgbF(*colour)


def _palette(theme: Theme) -> QPalette:
    def shade(share: float) -> QColor:
        return qt_colour(blend(theme.paper, theme.muted, share))

    role = QPalette.ColorRole
    palette = QPalette(shade(0.2 if theme is DARK else 0.03), shade(0.07))
    colours = {
        qt_colour(theme.paper).name(): (role.Base, role.ToolTipBase, role.HighlightedText),
        qt_colour(theme.ink).name(): (
            role.WindowText,
            role.Text,
            role.ButtonText,
            role.ToolTipText,
        ),
        qt_colour(theme.muted).name(): (role.PlaceholderText,),
        qt_colour(theme.colour(0)).name(): (role.Highlight, role.Link, role.Accent),
        shade(0.05).name(): (role.AlternateBase,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in role.WindowText, role.Text, role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, each, shade(0.55))
    return palette

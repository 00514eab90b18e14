"""The real window, worked with key and mouse events."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from guiapp.ui.jobs import Lane
from guiapp.ui.shell import Shell
from guiapp.ui.workbench import Workbench

LEFT = Qt.MouseButton.LeftButton


def wait_until(condition, timeout=30):
    deadline = time.monotonic() + timeout
    while True:
        QApplication.processEvents()
        if condition():
            return
        assert time.monotonic() < deadline, "the window hangs"
        time.sleep(0.001)


class Driver:
    def __init__(self, size=(1280, 720), **values):
        self.shell = Shell()
        self.shell.resize(*size)
        self.shell.show_now()  # before it has anything in it, as in the program
        self.bench = bench = Workbench(self.shell)
        self.session, self.stage = bench.session, bench.stage
        self.player, self.canvas = bench.stage.player, bench.stage.canvas
        QApplication.sendPostedEvents()  # which shows the workbench, before any key can come
        self.activate()
        bench.documents.start(values)

    def activate(self):
        """With no window manager, nothing else gives the keyboard back after a pop-up."""
        window = QApplication.activeModalWidget() or self.shell
        if QApplication.activeWindow() is not window:
            window.activateWindow()
            wait_until(lambda: QApplication.activeWindow() is window)
        return window

    def destroy(self):
        if self.shell:
            self.bench.stop()
            self.shell.hide()
            self.shell.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.shell = None

    def settle(self, timeout=30):
        lanes = self.shell.findChildren
        wait_until(lambda: not any(lane.busy for lane in lanes(Lane)), timeout)
        QApplication.processEvents()
        return self

    @property
    def trace(self):
        return self.session.picture.trace

    @property
    def painting(self):
        return self.session.state.painting

    @property
    def caption(self):
        return self.stage.caption.label.text()

    @property
    def messages(self):
        return self.bench.messages.banner.messages

    def dialog(self):
        (found,) = (each for each in self.shell.findChildren(QDialog) if each.isVisible())
        found.activateWindow()
        self.settle()
        return found

    def press(self, *keys):
        """They go where a real key would: to the shortcuts, then to the focused widget."""
        for key in keys:
            chord = QKeySequence(key)[0]
            window = self.activate().windowHandle()
            QTest.keyClick(window, chord.key(), chord.keyboardModifiers())
        return self

    def control(self, name, within=None):
        widgets = (within or self.shell).findChildren(QWidget)
        return next(each for each in widgets if each.accessibleName() == name and each.isVisible())

    def click(self, name):
        control = self.control(name)
        QTest.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
        return self

    def type(self, name, text, end="Return"):
        self.activate()
        self.control(name).setFocus()
        QTest.keyClick(
            QApplication.focusWidget(), Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier
        )
        QTest.keyClicks(QApplication.focusWidget(), str(text))
        return self.press(end) if end else self

    def choose(self, name, text):
        """Picks an entry of a list with the arrow keys of its pop-up."""
        box = self.control(name)
        distance = box.findText(text) - max(box.currentIndex(), 0)
        assert box.findText(text) >= 0
        box.showPopup()
        for _ in range(abs(distance)):
            QTest.keyClick(box.view(), Qt.Key.Key_Down if distance > 0 else Qt.Key.Key_Up)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        QApplication.processEvents()
        return self

    def tick(self, name, text):
        """Ticks or unticks an entry in a button's menu."""
        menu = self.control(name).menu()
        menu.popup(QPoint())
        action = next(each for each in menu.actions() if each.text() == text)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        return self

    def panel(self, name):
        return self.canvas.sheet.scene.panel(name)

    def place(self, panel, x, y):
        """Where a point of a panel's data is on the canvas."""
        pixel = self.panel(panel).ax.transData.transform((x, y))
        across, up = pixel / self.canvas.devicePixelRatioF()
        return QPoint(round(across), round(self.canvas.height() - up))

    def drag(self, *points, button=LEFT, pause=lambda: None):
        QTest.mousePress(self.canvas, button, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(self.canvas, point)
            pause()
        QTest.mouseRelease(self.canvas, button, pos=points[-1])
        return self

    def scroll(self, point, notches):
        place, nothing = QPointF(point), Qt.MouseButton.NoButton
        plain, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(place, place, QPoint(), turn, nothing, plain, phase, False)
        QApplication.sendEvent(self.canvas, event)
        return self

    def picture(self, widget=None):
        """The canvas, or a widget, as it is on screen, trails and all; `grab` paints anew."""
        QApplication.processEvents()
        window = self.shell.screen().grabWindow(self.shell.winId())
        widget = widget or self.canvas
        area = QRect(widget.mapTo(self.shell, QPoint()), widget.size())
        image = window.copy(area).toImage().convertToFormat(QImage.Format.Format_RGBA8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)

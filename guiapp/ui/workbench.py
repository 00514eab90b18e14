"""The parts of the window, put together."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QHBoxLayout,
    QSizePolicy,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from guiapp.ui.appearance import Appearance
from guiapp.ui.commands import Commands
from guiapp.ui.deciding import Decider
from guiapp.ui.decision_bar import DecisionBar
from guiapp.ui.documents import Documents
from guiapp.ui.exporter import Exporter
from guiapp.ui.inspector import Inspector
from guiapp.ui.jobs import Lane
from guiapp.ui.lecture.bar import SlideBar
from guiapp.ui.lecture.clicker import Clicker
from guiapp.ui.lecture.editor import SlideEditor
from guiapp.ui.lecture.panel import SlidePanel
from guiapp.ui.messages import Messages
from guiapp.ui.paint_bar import PaintBar
from guiapp.ui.painting import Painter
from guiapp.ui.pin_bar import PinBar
from guiapp.ui.presenting import ControlStrip, Presenter
from guiapp.ui.session import Session
from guiapp.ui.shell import Shell
from guiapp.ui.sidebar import Sidebar
from guiapp.ui.stage import Stage
from guiapp.ui.transport import Transport
from guiapp.ui.widgets import Activity, button, described


class Workbench(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__(acceptDrops=True)
        self.shell = shell
        self.session = session = Session(self)
        self.appearance = Appearance(self, session)
        self.painter = Painter(self, session)
        self.decider = Decider(self, session)
        self.stage = Stage(self, session, self.painter, self.appearance)
        self.messages = Messages(self, session, self.stage.player)
        self.slide_editor = SlideEditor(self, session)
        self.documents = Documents(self, session, self.painter, self.slide_editor)
        self.clicker = Clicker(self, session, self.stage.player, self.documents)
        self.exporter = Exporter(self, session, self.stage)

        self.sidebar = Sidebar(session)
        self.strip = ControlStrip(session)
        self.paint_bar = PaintBar(session, self.painter, self.appearance)
        self.pin_bar = PinBar(session)
        self.decision_bar = DecisionBar(session, self.decider)
        self.inspector = Inspector(session, self.stage)
        self.slide_bar = SlideBar(session, self.clicker, self.appearance)
        self.slide_panel = SlidePanel(session, self.slide_editor, self.clicker)
        self.transport = Transport(self.stage.player)
        tip = f"Ctrl+1 to Ctrl+{len(session.state.tabs)}."
        self.tabs = described(QTabBar(expanding=False, drawBase=False), "Tabs", tip)
        for name in session.state.tabs:
            self.tabs.addTab(name)
        self.inspect = button(
            "Inspector", "Row stories and suspects (Ctrl+I).", session.toggle_inspecting
        )
        self.slides = button("Slides", "Make a lecture (Ctrl+L).", session.toggle_editing_slides)
        self.fitting = Activity(cancel=session.fitter.cancel)
        self._lay_out()
        self._connect()

        self.presenter = Presenter(
            self, shell, session, self.stage, hide=[self.sidebar, self._top, self.transport.export]
        )
        Commands(
            self,
            shell,
            session,
            self.stage,
            self.stage.player,
            self.painter,
            self.decider,
            self.documents,
            self.exporter,
            self.appearance,
            self.inspector,
            self.slide_editor,
            self.slide_panel,
            self.clicker,
            self.pin_bar,
        ).add_menus()
        shell.may_close = self._may_close
        shell.setCentralWidget(self)
        self.stage.take_focus()

    def _lay_out(self) -> None:
        self._top = QWidget()
        top = QHBoxLayout(self._top)
        top.setContentsMargins(0, 4, 10, 0)
        top.addWidget(self.tabs, alignment=Qt.AlignmentFlag.AlignBottom)
        top.addStretch()
        documents = self.documents
        for widget in self.fitting, documents.opening, documents.saving, self.exporter.activity:
            top.addWidget(widget)
        top.addWidget(self.exporter.predicting)
        top.addWidget(self.pin_bar)
        top.addWidget(self.slides)
        top.addWidget(self.inspect)

        # Over the caption, so that a passing message neither moves the figure nor hides it.
        over = QVBoxLayout(self.stage.caption)
        over.setContentsMargins(0, 0, 0, 0)
        over.addWidget(self.messages.toast)
        self.messages.toast.hide()
        middle = QHBoxLayout()
        middle.addWidget(self.stage.canvas, 1)
        middle.addWidget(self.inspector)
        middle.addWidget(self.slide_panel)
        right = QVBoxLayout()
        for part in self._top, self.slide_bar, self.strip, self.paint_bar, self.messages.banner:
            right.addWidget(part)
        right.addLayout(middle, 1)
        right.addWidget(self.stage.caption)
        right.addWidget(self.decision_bar)
        right.addWidget(self.transport)
        whole = QHBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addWidget(self.sidebar)
        whole.addLayout(right, 1)
        for side in self.sidebar, self.inspector, self.slide_panel:
            side.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)

    def _connect(self) -> None:
        session, sidebar, documents = self.session, self.sidebar, self.documents
        self.tabs.currentChanged.connect(lambda index: session.choose_tab(self.tabs.tabText(index)))
        for signal in session.experiment_changed, session.deck_changed:
            signal.connect(self._show_tab_and_title)
        session.fitter.progressed.connect(partial(self.fitting.begin, "Fitting"))
        session.fitter.settled.connect(self.fitting.end)
        sidebar.example_chosen.connect(documents.open_example)
        sidebar.open_asked.connect(documents.choose)
        sidebar.paint_asked.connect(documents.paint_copy)
        sidebar.columns_asked.connect(documents.edit_columns)
        sidebar.left.connect(self.stage.take_focus)
        self.clicker.pressed.connect(self.stage.take_focus)
        self.strip.left.connect(self.stage.take_focus)
        self.strip.sidebar_asked.connect(sidebar.setVisible)
        self.strip.refused.connect(self.messages.report)
        self.decision_bar.left.connect(self.stage.take_focus)
        self.decision_bar.save_asked.connect(self.exporter.save_corrected)
        self.decider.refused.connect(self.messages.report)
        self.transport.export_asked.connect(self.exporter.open_dialog)
        problems = sidebar.refused, self.painter.refused, self.inspector.failed
        for signal in *problems, self.slide_editor.refused, documents.failed, self.exporter.failed:
            signal.connect(self.messages.report)
        for signal in documents.told, self.exporter.told:
            signal.connect(self.messages.confirm)

    def _may_close(self) -> bool:
        close = self.shell.close
        return self.exporter.may_quit(later=close) and self.documents.may_discard(later=close)

    def _show_tab_and_title(self) -> None:
        state, experiment = self.session.state, self.session.experiment
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(list(state.tabs).index(state.tab_name))
        title = state.deck.lecture.title or experiment.source.origin.name
        self.shell.setWindowTitle(f"{title} – guiapp")

    @property
    def _presents_slide_as_made(self) -> bool:
        """Its enlarged panel is then no detour for Escape to end."""
        state, slide = self.session.state, self.session.state.deck.slide
        is_as_made = slide is not None and slide.experiment.view.enlarged == self.stage.enlarged
        return state.presenting and is_as_made

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys arrive here when the focused control has no more use for them."""
        numbered = {str(n): name for n, name in enumerate(self.stage.panel_titles, start=1)}
        if event.text() in numbered:
            self.stage.toggle_enlarged(numbered[event.text()])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            focused = QApplication.focusWidget()
            self.stage.take_focus()
            # Space plays, so Enter is what presses a button.
            if isinstance(focused, QAbstractButton):
                focused.click()
        elif event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.stage.enlarged and self.stage.has_focus and not self._presents_slide_as_made:
            self.session.change(enlarged=None)
        elif self.session.state.presenting:
            self.session.toggle_presenting()
        elif self.stage.has_focus:
            self.session.select(None)
        else:
            self.stage.take_focus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            # As a copy, or the program that it came from may delete it.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.documents.open_dropped(event.mimeData())

    def stop(self) -> None:
        """Ends every timer and cancels all work, before the window is destroyed."""
        self.stage.player.stop()
        for timer in self.findChildren(QTimer):
            timer.stop()
        for lane in self.findChildren(Lane):
            lane.cancel()

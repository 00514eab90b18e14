"""The parts of the window, put together."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QHBoxLayout,
    QMenu,
    QSizePolicy,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from guiapp.errors import InputError
from guiapp.experiment.lessons import lessons
from guiapp.experiment.settings import TABS
from guiapp.experiment.tree import TreeTrace
from guiapp.figures.summary import uneven_spreads
from guiapp.ui.actions import Command, Entry, Submenu, fill, literal
from guiapp.ui.appearance import SCHEMES, Appearance
from guiapp.ui.banner import Banner
from guiapp.ui.documents import Documents
from guiapp.ui.exporter import Exporter
from guiapp.ui.file_dialogs import recent_files
from guiapp.ui.help import HelpDialog
from guiapp.ui.inspector import Inspector
from guiapp.ui.jobs import Lane
from guiapp.ui.painting import PaintBar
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
        self.appearance, self.session = Appearance(self), Session(self)
        self.stage = Stage(self, self.session, self.appearance)
        self.sidebar, self.banner, self.toast = Sidebar(self.session), Banner(), Banner()
        self.paint = PaintBar(self.session, self.stage)
        self.inspector = Inspector(self.session, self.stage)
        self.transport = Transport(self.stage.player)
        self.documents = Documents(self, self.session, self.paint)
        self.exporter = Exporter(self, self.session, self.stage)
        self.tabs = described(QTabBar(expanding=False, drawBase=False), "Tabs", "Ctrl+1 to Ctrl+4.")
        for name in TABS:
            self.tabs.addTab(name)
        self.inspect = button(
            "Inspector", "Row stories and suspects (Ctrl+I).", self._toggle_inspector
        )
        self.fitting = Activity()
        self.help: HelpDialog | None = None
        self.presenting = False
        self._message_timer = QTimer(self, singleShot=True, interval=8000)

        self._lay_out()
        self._connect()
        self.menus = self._commands()
        for title, entries in self.menus.items():
            menu = QMenu(title, self)
            fill(menu, entries, self)
            shell.menuBar().addMenu(menu)
        shell.may_close = partial(self.documents.may_discard, shell.close)
        shell.setCentralWidget(self)
        self.stage.canvas.setFocus()

    def _lay_out(self) -> None:
        self._top = QWidget()
        top = QHBoxLayout(self._top)
        top.setContentsMargins(0, 4, 10, 0)
        top.addWidget(self.tabs, alignment=Qt.AlignmentFlag.AlignBottom)
        top.addStretch()
        documents = self.documents
        for widget in self.fitting, documents.opening, documents.saving, self.exporter.activity:
            top.addWidget(widget)
        top.addWidget(self.inspect)

        # Over the caption, so that a passing message neither moves the figure nor hides it.
        over = QVBoxLayout(self.stage.caption)
        over.setContentsMargins(0, 0, 0, 0)
        over.addWidget(self.toast)
        self.toast.hide()
        middle = QHBoxLayout()
        middle.addWidget(self.stage.canvas, 1)
        middle.addWidget(self.inspector)
        right = QVBoxLayout()
        for part in self._top, self.paint, self.banner:
            right.addWidget(part)
        right.addLayout(middle, 1)
        right.addWidget(self.stage.caption)
        right.addWidget(self.transport)
        whole = QHBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addWidget(self.sidebar)
        whole.addLayout(right, 1)
        for side in self.sidebar, self.inspector:
            side.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)

    def _connect(self) -> None:
        session, sidebar, documents = self.session, self.sidebar, self.documents
        self.tabs.currentChanged.connect(lambda index: session.choose_tab(TABS[index]))
        session.changed.connect(self._on_change)
        session.picture_changed.connect(self._advise)
        session.progressed.connect(partial(self.fitting.begin, "Fitting"))
        session.settled.connect(self.fitting.end)
        session.failed.connect(self._on_failed_fit)
        sidebar.example_chosen.connect(documents.open_example)
        sidebar.open_asked.connect(documents.choose)
        sidebar.paint_asked.connect(documents.paint_copy)
        sidebar.columns_asked.connect(documents.edit_columns)
        sidebar.bagging_asked.connect(self._bag_this_tree)
        sidebar.left.connect(self.stage.canvas.setFocus)
        self.transport.export_asked.connect(self.exporter.open_dialog)
        self.stage.canvas.picked.connect(self._on_pick)
        documents.opened.connect(lambda: self.stage.select_position(None))
        problems = sidebar.refused, self.paint.refused, self.inspector.lane.failed
        for signal in *problems, documents.failed, self.exporter.failed:
            signal.connect(self.banner.report)
        for signal in documents.told, self.exporter.told:
            signal.connect(self._confirm)
        for signal in self._message_timer.timeout, self.toast.dismissed:
            signal.connect(self.toast.hide)
        self.stage.player.stepped.connect(self._uncover_caption)

    def _commands(self) -> dict[str, list[Entry]]:
        documents, player, looks = self.documents, self.stage.player, self.appearance

        def recent() -> list[Command]:
            paths = recent_files()
            return [
                Command(literal(str(each)), partial(documents.open_path, each)) for each in paths
            ]

        def schemes() -> list[Command]:
            return [
                Command(
                    name.title(), partial(looks.choose_scheme, name), "", partial(looks.uses, name)
                )
                for name in SCHEMES
            ]

        return {
            "&File": [
                Command("&New blank canvas", documents.paint_blank, "Ctrl+N"),
                Command("&Open…", documents.choose, "Ctrl+O"),
                Submenu("Open &recent", recent),
                None,
                Command("&Save", documents.save, "Ctrl+S"),
                Command("Save &as…", partial(documents.save, ask=True), "Ctrl+Shift+S"),
                Command("&Export…", self.exporter.open_dialog, "Ctrl+E"),
                None,
                Command("&Quit", self.shell.close, "Ctrl+Q"),
            ],
            "&Edit": [
                Command("&Undo painting", self.paint.undo, "Ctrl+Z"),
                Command("&Redo painting", self.paint.redo, "Ctrl+Shift+Z Ctrl+Y"),
                None,
                Command("&Copy the figure", self.exporter.copy_figure, "Ctrl+Shift+C"),
                Command("&Paste a table", documents.paste, "Ctrl+V"),
                None,
                Command("Co&lumns…", documents.edit_columns),
                Command("Paint on this &data", documents.paint_copy, "Ctrl+B"),
            ],
            "&View": [
                *(
                    Command(name, partial(self.session.choose_tab, name), f"Ctrl+{number}")
                    for number, name in enumerate(TABS, start=1)
                ),
                None,
                Command("&Inspector", self._toggle_inspector, "Ctrl+I", self.inspector.isVisible),
                Command("&Fit the maps", partial(self.stage.zoom_to, None), "Ctrl+F"),
                Command("&Present", self._toggle_presenting, "F11", lambda: self.presenting),
                None,
                Command("&Larger text", partial(looks.resize_text, 1), "Ctrl++ Ctrl+="),
                Command("&Smaller text", partial(looks.resize_text, -1), "Ctrl+-"),
                Command("&Usual text size", partial(looks.resize_text, 0), "Ctrl+0"),
                Submenu("&Theme", schemes),
            ],
            "&Playback": [
                Command("&Play or pause", player.toggle, "Space"),
                Command("&Forward", player.forward, "Right PgDown"),
                Command("&Back", player.back, "Left PgUp"),
                Command("Fi&rst step", partial(player.go, 0), "Home"),
                Command("&Last step", lambda: player.go(player.last), "End"),
            ],
            "E&xamples": [
                Command(each.title, partial(documents.open_lesson, each), tip=each.note)
                for each in lessons()
            ],
            "&Help": [Command("&This method, and the keys", self._show_help, "F1")],
        }

    def _on_change(self) -> None:
        experiment = self.session.experiment
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(TABS.index(experiment.settings.tab))
        self.shell.setWindowTitle(f"{experiment.title or experiment.source.origin.name} – guiapp")
        self.banner.clear("problem")
        self.toast.hide()
        self.banner.tell("lesson", "" if self.presenting else experiment.note)

    def _advise(self) -> None:
        shown = self.session.shown
        # A banner that came and went would move the maps under the brush.
        advice = (
            shown and not (self.presenting or self.paint.active) and uneven_spreads(shown.trace)
        )
        remedy = "Standardize", partial(self.session.change, standardize=True)
        self.banner.tell("advice", advice or "", remedy)

    def _confirm(self, text: str) -> None:
        if not self.session.has_failed:
            self.banner.clear("problem")
        self.toast.clear("done")
        self.toast.tell("done", text)
        self.toast.show()
        self._message_timer.start()

    def _uncover_caption(self) -> None:
        if not self.stage.player.playing:
            self.toast.hide()

    def _on_failed_fit(self, error: Exception) -> None:
        if self.paint.active and isinstance(error, InputError):
            self.paint.explain(error)
        else:
            self.banner.report(error)

    def _on_pick(self, position: int | None) -> None:
        if position is not None and not self.presenting:
            self.inspector.reveal(True)

    def _toggle_inspector(self) -> None:
        self.inspector.reveal(self.inspector.isHidden())

    def _bag_this_tree(self) -> None:
        shown = self.session.shown
        if shown and isinstance(shown.trace, TreeTrace):
            alpha = shown.trace.round_alpha(self.stage.player.step)
            experiment = self.session.experiment
            bagging = experiment.changed(method="bag", picked=experiment.source)
            self.session.set(bagging.changed(ccp_alpha=alpha, depth="auto"))

    def _toggle_presenting(self) -> None:
        self.presenting = on = not self.presenting
        for widget in self.sidebar, self._top, self.shell.menuBar(), self.transport.export:
            widget.setVisible(not on)
        if on:
            self.inspector.reveal(False)
            self.banner.clear("problem")
            if self.paint.active:
                self.paint.set_active(False)
        self.shell.setWindowState(self.shell.windowState() ^ Qt.WindowState.WindowFullScreen)
        self.appearance.present(on)
        self._on_change()
        self._advise()
        self.stage.canvas.setFocus()

    def _show_help(self) -> None:
        self.help = self.help or HelpDialog(self)
        entries = [entry for menu in self.menus.values() for entry in menu]
        commands = [entry for entry in entries if isinstance(entry, Command)]
        self.help.explain(self.session.experiment.settings.help_topic, commands)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter and Escape arrive here when the focused control has no more use for them."""
        focused, canvas = QApplication.focusWidget(), self.stage.canvas
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            canvas.setFocus()
            # Space plays, so Enter is what presses a button.
            if isinstance(focused, QAbstractButton):
                focused.click()
        elif event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.presenting:
            self._toggle_presenting()
        elif focused is canvas:
            self.stage.select_position(None)
        else:
            canvas.setFocus()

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

"""Every command of the window, with its menu and its keys."""

import sys
from dataclasses import dataclass
from functools import partial
from operator import eq

from PySide6.QtWidgets import QMenu, QWidget

from guiapp.experiment.lessons import lessons
from guiapp.ui.actions import Command, Entry, Submenu, fill, menu_text
from guiapp.ui.appearance import SCHEMES, Appearance
from guiapp.ui.deciding import Decider
from guiapp.ui.documents import Documents
from guiapp.ui.exporter import Exporter
from guiapp.ui.file_dialogs import recent_files
from guiapp.ui.help import HelpDialog
from guiapp.ui.inspector import Inspector
from guiapp.ui.lecture.clicker import Clicker
from guiapp.ui.lecture.editor import SlideEditor
from guiapp.ui.lecture.panel import SlidePanel
from guiapp.ui.painting import Painter
from guiapp.ui.pin_bar import PinBar
from guiapp.ui.player import Player
from guiapp.ui.session import Session
from guiapp.ui.shell import Shell
from guiapp.ui.stage import Stage

# A menu shows the first key, and macOS keeps F11 for itself.
_PRESENT_KEYS = "Ctrl+Shift+P F11" if sys.platform == "darwin" else "F11 Ctrl+Shift+P"


@dataclass
class Commands:
    window: QWidget
    shell: Shell
    session: Session
    stage: Stage
    player: Player
    painter: Painter
    decider: Decider
    documents: Documents
    exporter: Exporter
    appearance: Appearance
    inspector: Inspector
    slide_editor: SlideEditor
    slide_panel: SlidePanel
    clicker: Clicker
    pin_bar: PinBar

    def add_menus(self) -> None:
        for title, entries in self._menus().items():
            menu = QMenu(title, self.window)
            fill(menu, entries, self.window)
            self.shell.menuBar().addMenu(menu)

    def _menus(self) -> dict[str, list[Entry]]:
        return {
            "&File": self._file(),
            "&Edit": self._edit(),
            "&View": self._view(),
            "&Playback": self._playback(),
            "&Lecture": self._lecture(),
            "E&xamples": self._examples(),
            "&Help": [Command("&This method, and the keys", self._show_help, "F1")],
        }

    def _file(self) -> list[Entry]:
        documents = self.documents

        def recent() -> list[Command]:
            return [
                Command(menu_text(str(path)), partial(documents.open_path, path))
                for path in recent_files()
            ]

        return [
            Command("&New blank canvas", documents.paint_blank, "Ctrl+N"),
            Command("&Open…", documents.choose, "Ctrl+O"),
            Submenu("Open &recent", recent),
            None,
            Command("&Save", documents.save, "Ctrl+S"),
            Command("Save &as…", partial(documents.save, ask=True), "Ctrl+Shift+S"),
            Command("&Export…", self.exporter.open_dialog, "Ctrl+E"),
            Command("&Predict a new table…", self.exporter.predict),
            None,
            Command("&Quit", self.shell.close, "Ctrl+Q"),
        ]

    def _edit(self) -> list[Entry]:
        return [
            Command("&Undo", lambda: self._being_edited().undo(), "Ctrl+Z"),
            Command("&Redo", lambda: self._being_edited().redo(), "Ctrl+Shift+Z Ctrl+Y"),
            None,
            Command("&Copy the figure", self.exporter.copy_figure, "Ctrl+Shift+C"),
            Command("&Paste a table", self.documents.paste, "Ctrl+V"),
            None,
            Command("&Find a row", self.inspector.finder.begin, "Ctrl+G"),
            Command("Co&lumns…", self.documents.edit_columns),
            Command("Paint on this &data", self.documents.paint_copy, "Ctrl+B"),
        ]

    def _being_edited(self) -> Painter | SlideEditor | Decider:
        """What undo applies to."""
        is_slides = self.session.state.editing_slides and not self.painter.tools_out
        if is_slides:
            return self.slide_editor
        return self.decider if self.decider.is_in_front else self.painter

    def _view(self) -> list[Entry]:
        session, looks = self.session, self.appearance

        def schemes() -> list[Command]:
            return [
                Command(
                    name.title(), partial(looks.choose_scheme, name), "", partial(looks.uses, name)
                )
                for name in SCHEMES
            ]

        return [
            *(
                Command(name, partial(session.choose_tab, name), f"Ctrl+{number}")
                for number, name in enumerate(session.state.tabs, start=1)
            ),
            None,
            Command(
                "&Inspector", session.toggle_inspecting, "Ctrl+I", lambda: session.state.inspecting
            ),
            Command("Pi&n or unpin this run", self.pin_bar.toggle_pin, "Ctrl+K"),
            Command("Show or hide the pinned &map", self.pin_bar.toggle_map, "Ctrl+Shift+K"),
            Command("&Fit the maps", partial(session.zoom_to, None), "Ctrl+F"),
            Command(
                "&Present",
                session.toggle_presenting,
                _PRESENT_KEYS,
                lambda: session.state.presenting,
            ),
            None,
            *self._teaching(),
            None,
            Command("&Larger text", partial(looks.resize_text, 1), "Ctrl++ Ctrl+="),
            Command("&Smaller text", partial(looks.resize_text, -1), "Ctrl+-"),
            Command("&Usual text size", partial(looks.resize_text, 0), "Ctrl+0"),
            Submenu("&Theme", schemes),
        ]

    def _teaching(self) -> list[Entry]:
        session, stage = self.session, self.stage

        def panels() -> list[Command]:
            return [
                Command(
                    f"{menu_text(title)}\t{number}",
                    partial(stage.toggle_enlarged, name),
                    ticked=partial(eq, name, stage.enlarged),
                )
                for number, (name, title) in enumerate(stage.panel_titles.items(), start=1)
            ]

        def labelling(text: str, labels: str, key: str) -> Command:
            def is_on() -> bool:
                return session.experiment.map_view.point_labels == labels

            return Command(
                text, lambda: session.change(point_labels="none" if is_on() else labels), key, is_on
            )

        def hides_next() -> bool:
            return session.experiment.view.hide_next

        return [
            Submenu("&Enlarge a panel", panels),
            Command("Enlarge the &next panel", stage.enlarge_next, "E"),
            Command(
                "&Hide what comes next",
                lambda: session.change(hide_next=not hides_next()),
                "H",
                hides_next,
            ),
            labelling("Label points with their &row", "rows", "R"),
            labelling("Label points with their &weight", "weights", "W"),
        ]

    def _playback(self) -> list[Entry]:
        player = self.player
        return [
            Command("&Play or pause", player.toggle, "Space"),
            Command("&Forward", player.forward, "Right"),
            Command("&Back", player.back, "Left"),
            Command("Fi&rst step", partial(player.go, 0), "Home"),
            Command("&Last step", lambda: player.go(player.last), "End"),
        ]

    def _lecture(self) -> list[Entry]:
        session, clicker = self.session, self.clicker
        return [
            Command(
                "&Slides",
                session.toggle_editing_slides,
                "Ctrl+L",
                lambda: session.state.editing_slides,
            ),
            Command("&Add this view as a slide", self.slide_panel.add_slide, "Ctrl+D"),
            None,
            Command("&Present from the first slide", clicker.begin, "F5"),
            Command("Go &on", clicker.forward, "PgDown"),
            Command("Go &back", clicker.back, "PgUp"),
            Command("Back &to the slide", clicker.return_to_slide, "Ctrl+R"),
            None,
            Command("&Close the lecture", self.documents.close_lecture),
        ]

    def _examples(self) -> list[Entry]:
        return [
            Command(each.title, partial(self.documents.open_lesson, each)) for each in lessons()
        ]

    def _show_help(self) -> None:
        dialog = self.window.findChild(HelpDialog) or HelpDialog(self.window)
        entries = [entry for menu in self._menus().values() for entry in menu]
        commands = [entry for entry in entries if isinstance(entry, Command)]
        dialog.explain(self.session.experiment.record.help_page(), commands)

"""Menus and keys from a table of commands."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget


class Command(NamedTuple):
    text: str
    run: Callable[[], object]
    keys: str = ""  # alternatives are parted by spaces
    ticked: Callable[[], bool] | None = None
    tip: str = ""


class Submenu(NamedTuple):
    """Filled each time that it opens."""

    text: str
    commands: Callable[[], list[Command]]


Entry = Command | Submenu | None  # None is a separator


def fill(menu: QMenu, entries: list[Entry], window: QWidget) -> None:
    menu.setToolTipsVisible(True)
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, Submenu):
            _add_submenu(menu, entry)
        else:
            # The window has it too, so that its keys work while the menus are hidden.
            window.addAction(action := _add(menu, entry))
            if ticked := entry.ticked:
                menu.aboutToShow.connect(lambda a=action, t=ticked: a.setChecked(t()))


def _add(menu: QMenu, command: Command) -> QAction:
    action = QAction(command.text, menu, checkable=bool(command.ticked), toolTip=command.tip)
    action.setShortcuts([QKeySequence(each) for each in command.keys.split()])
    action.setChecked(bool(command.ticked and command.ticked()))
    action.triggered.connect(lambda: command.run())
    menu.addAction(action)
    return action


def _add_submenu(parent: QMenu, submenu: Submenu) -> None:
    menu = QMenu(submenu.text, parent)
    parent.addMenu(menu)

    def refill() -> None:
        menu.clear()
        commands = submenu.commands()
        for command in commands:
            _add(menu, command)
        if not commands:
            menu.addAction("None yet").setEnabled(False)

    menu.aboutToShow.connect(refill)


def menu_text(text: str) -> str:
    """A menu would take an ampersand for a key."""
    return text.replace("&", "&&")

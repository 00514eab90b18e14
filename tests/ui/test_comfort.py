"""The window on small screens, in other locales and for screen readers, and how it speaks."""

import ast
import re
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QLabel

import guiapp
from guiapp.data.options import Preparation
from guiapp.methods import METHODS
from guiapp.ui.widgets import without_flags


def laid_out(app):
    for _ in range(8):  # Qt lays out one level of nested widgets in each turn of its loop
        app.settle()
    return app


@pytest.mark.parametrize("key", ["F11", "Ctrl+Shift+P"])
def test_presenting_a_blank_canvas_is_no_error(app, key):
    app.press("Ctrl+N").settle().press(key).settle()
    assert app.shell.isFullScreen()
    assert app.messages == {}
    assert app.caption.startswith("Brush some points")


def test_a_message_loses_its_flags_in_the_window(launch):
    app = launch(data="iris", samples=50).settle()
    assert "(--samples)" in app.messages["problem"]
    (label,) = app.bench.messages.banner.findChildren(QLabel)
    assert "--" not in label.text()
    assert "iris" in label.text()


def test_no_message_names_a_flag_outside_a_parenthesis():
    """Only the command line's own may, and the one that says that there is no window."""
    package, offenders = Path(guiapp.__file__).parent, []
    for path in set(package.rglob("*.py")) - {*package.glob("cli/*.py"), package / "ui/app.py"}:
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        skipped = {node.value for node in nodes if isinstance(node, ast.Expr)}
        skipped |= {part for n in nodes if isinstance(n, ast.JoinedStr) for part in n.values}
        for node in nodes:
            if isinstance(node, ast.Constant | ast.JoinedStr) and node not in skipped:
                parts = node.values if isinstance(node, ast.JoinedStr) else [node]
                text = "".join(str(p.value) if isinstance(p, ast.Constant) else "x" for p in parts)
                if " " in text and re.search(r"(^|[ (])--[a-z]", without_flags(text)):
                    offenders.append(f"{path.name}: {text}")
    assert offenders == []


def test_the_largest_text_does_not_widen_the_window_while_painting(app):
    laid_out(app.press("Ctrl+B", "Ctrl+I", *["Ctrl+="] * 4))
    assert app.shell.width() == 1280
    for button in app.bench.paint_bar.buttons.values():
        assert button.width() >= button.sizeHint().width()


def test_a_number_may_have_the_locales_decimal_mark(app):
    assert "not '2,5'" in app.type("Sigma", "2,5").messages["problem"]
    QLocale.setDefault(QLocale("pl_PL"))
    try:
        for typed, value in ("2,5", 2.5), ("1.5", 1.5):
            assert app.type("Sigma", typed).settle().trace.settings.sigma == value
    finally:
        QLocale.setDefault(QLocale.system())


def test_a_screen_reader_gets_the_caption_and_the_play_buttons_present_name(app):
    def spoken(widget):
        return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)

    assert "0.924" in spoken(app.stage.caption.label)
    button = app.control("Play")
    app.press("Space")
    assert spoken(button) == "Pause"
    app.press("Space")
    assert spoken(button) == "Play"


def test_seldom_used_settings_fold_away_unless_they_are_changed(launch):
    app = launch(method="bag").settle()
    voting = app.bench.sidebar.methods["bag"].controls["voting"]
    assert voting.isHidden()
    app.click("More method settings").choose("Voting", "hard").click("More method settings")
    assert voting.isVisible()
    app.choose("Voting", "soft").settle()
    assert voting.isHidden()


@pytest.fixture
def on_a_table(launch, tmp_path):
    lines = [f"{n % 7},{n % 5},{n % 11},{'ab'[n % 7 > 3]}" for n in range(40)]
    (path := tmp_path / "table.csv").write_text("\n".join(["x,y,z,class", "1,,1,a", *lines]))
    # A small projector, less the title bar.
    return launch(size=(1276, 688), data=str(path)).settle()


def test_every_setting_of_the_preparation_is_in_the_sidebar(on_a_table):
    app = on_a_table.press("Ctrl+2").settle().click("More preparation settings")
    for name, spec in Preparation.specs().items():
        if name not in ("samples", "noise"):
            assert app.control(spec.label, app.bench.sidebar).isEnabled()


def test_the_sidebar_needs_no_scrolling_for_any_method(on_a_table):
    app = on_a_table
    for name, method in METHODS.items():
        app.session.change(method=name)
        if "rounds" in method.settings.specs():
            app.session.change(rounds=2)
        assert laid_out(app).bench.sidebar.verticalScrollBar().maximum() == 0, name

import threading

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QSpinBox, QWidget

from guiapp.data.options import ColumnOptions, Preparation
from guiapp.data.tables.reading import read_pasted
from guiapp.data.tables.table import Role
from guiapp.ui import jobs
from guiapp.ui.importing import review
from guiapp.ui.importing.dialog import ImportDialog

Key = Qt.Key
PETS = (
    "id;length;mass;sex;class\n"
    "1;1,5;10;f;cat\n2;2,5;?;m;dog\n3;3,5;20;f;cat\n4;4,5;50;m;dog\n5;5,5;70;m;dog\n"
)


class User:
    def __init__(self, qtbot, parent, origin, **given):
        self.qtbot, self.results = qtbot, []
        self.dialog = ImportDialog(parent, origin, **given)
        self.dialog.chosen.connect(lambda *result: self.results.append(result))
        self.dialog.open()

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.dialog.busy)
        return self.dialog

    def press(self, key, widget=None):
        self.qtbot.keyClick(widget or self.dialog.focusWidget(), key)
        self.wait()

    def click(self, button):
        place = QPoint(8, button.height() // 2)
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=place)
        self.wait()

    def click_column(self, position, modifier=Qt.KeyboardModifier.NoModifier):
        header = self.dialog.preview.horizontalHeader()
        place = QPoint(header.sectionViewportPosition(position) + 20, 10)
        self.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, modifier, place)

    def choose(self, box, start):
        self.qtbot.keyClicks(box, start)
        self.wait()

    def headings(self):
        content = self.dialog.preview.content
        sections = range(content.columnCount())
        return [content.headerData(each, Qt.Orientation.Horizontal) for each in sections]

    def roles(self):
        return [heading.split("\n")[1] for heading in self.headings()]


@pytest.fixture
def start(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    users = []

    def open_dialog(origin, **given):
        users.append(User(qtbot, parent, origin, **given))
        return users[-1]

    yield open_dialog
    for user in users:
        user.dialog.reject()
    assert jobs.join_all(5)


def test_what_was_understood_is_shown_and_enter_accepts(start, tmp_path):
    path = tmp_path / "pets.csv"
    path.write_text("Our pets\n" + PETS, encoding="utf-16")
    user = start(path)
    dialog = user.wait()
    boxes = dialog.options_bar.boxes
    assert [boxes[name].currentData() for name in boxes] == [None, "utf-16", ";", ","]
    assert dialog.options_bar.header_row.value() == 2
    assert user.roles() == ["ignored: ID", "feature", "feature", "feature: one-hot", "class"]
    assert dialog.headline.text() == "5 rows, 4 features, 2 classes: “cat”, “dog”"
    assert "Our pets" in dialog.notes.text()
    user.press(Key.Key_Return)
    [(table, roles, preparation)] = user.results
    assert (table.path, roles[-1], preparation.fill) == (path, Role.CLASS, None)
    assert not dialog.isVisible()


def test_enter_while_loading_accepts_once_loaded(start):
    user = start(PETS)
    assert user.dialog.busy
    user.press(Key.Key_Return)
    assert len(user.results) == 1


def test_escape_cancels_the_reading(start, monkeypatch):
    begun = threading.Event()

    def endless(text, options, report):
        begun.set()
        while True:
            report(0.5)

    monkeypatch.setattr(review, "read_pasted", endless)
    user = start(PETS)
    assert begun.wait(5)
    user.press(Key.Key_Escape)
    assert jobs.join_all(5)
    assert not user.results


def test_an_unclear_class_is_asked_for(start):
    user = start(PETS.replace("class", "pet"))
    user.press(Key.Key_Return)
    assert not user.results
    assert "“pet”, “sex”" in user.dialog.problem.text()
    user.choose(user.dialog.target, "p")
    assert not user.dialog.problem.isVisible()
    user.press(Key.Key_Return)
    assert user.results[0][1][-1] == Role.CLASS


def test_roles_change_by_mouse_and_outlast_a_new_reading(start):
    user = start(PETS)
    dialog = user.wait()
    user.click_column(0)
    user.click_column(3, Qt.KeyboardModifier.ControlModifier)
    assert not dialog.role_buttons[Role.CLASS].isEnabled()
    user.click(dialog.role_buttons[Role.FEATURE])
    assert "5 features" in dialog.headline.text()
    user.choose(dialog.options_bar.boxes["separator"], "A")
    assert user.roles() == ["feature", "feature", "feature", "feature: one-hot", "class"]
    user.click_column(3)
    user.click(dialog.role_buttons[Role.CLASS])
    assert user.roles()[3:] == ["class", "feature: one-hot"]
    assert dialog.target.currentText() == "sex"


def test_dropped_rows_are_listed_or_filled(start):
    user = start(PETS)
    dialog = user.wait()
    content = dialog.preview.content
    assert dialog.fill.isChecked()
    assert dialog.notes.text().endswith("fills 1 gap in “mass”.")
    user.click(dialog.fill)
    user.click(dialog.list_dropped)
    assert (content.rowCount(), content.headerData(0, Qt.Orientation.Vertical)) == (1, "2")
    user.click(dialog.fill)
    assert content.rowCount() == 5
    assert dialog.headline.text().startswith("5 rows")
    user.press(Key.Key_Return)
    assert user.results[0][2].fill is True


def test_an_ambiguous_number_is_settled_in_place(start):
    user = start("x;class\n1,234;a\n800;b\n")
    dialog = user.wait()
    assert "could be 1.234 or 1234" in dialog.problem.text()
    assert "--" not in dialog.problem.text()
    assert not dialog.import_button.isEnabled()
    user.choose(dialog.options_bar.boxes["decimal"], "P")
    user.press(Key.Key_Return)
    assert user.results[0][0].frame["x"].tolist() == [1234, 800]


def test_the_header_row_can_be_changed(start):
    user = start(PETS)
    user.press(Key.Key_Down, user.wait().options_bar.header_row)
    assert user.headings()[0].startswith("Column 1")


def test_another_sheet_can_be_chosen_after_an_empty_one(start, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        read_pasted(PETS).frame.to_excel(book, sheet_name="Pets", index=False)
        pd.DataFrame().to_excel(book, sheet_name="Blank")
    user = start(tmp_path / "book.xlsx")
    boxes = user.wait().options_bar.boxes
    assert not boxes["separator"].isVisible()
    user.press(Key.Key_Down, boxes["sheet"])
    assert "empty" in user.dialog.problem.text()
    user.press(Key.Key_Up, boxes["sheet"])
    assert user.dialog.headline.text().startswith("5 rows")


def test_a_wrong_column_name_is_shown_before_anything_is_accepted(start):
    user = start(PETS, columns=ColumnOptions(target="breed"))
    user.press(Key.Key_Return)
    assert "no column “breed”" in user.dialog.problem.text()
    assert not user.results


def test_a_loaded_table_keeps_its_roles(start):
    table = read_pasted(PETS)
    roles = (Role.LABEL, Role.FEATURE, Role.IGNORED, Role.CLASS, Role.IGNORED)
    user = start(table, roles=roles, preparation=Preparation(fill=True))
    assert not user.wait().options_bar.isVisible()
    user.press(Key.Key_Return)
    assert user.results == [(table, roles, Preparation(fill=True))]


def test_the_widest_table_fits_a_projector(start):
    names = [f"<b>{'long ' * 40}{each}" for each in range(1999)]
    user = start(",".join([*names, "class"]) + "\n" + ("0.5," * 1999 + "a\n" + "1," * 1999 + "b\n"))
    dialog = user.wait()
    assert "1,999 features" in dialog.headline.text()
    assert dialog.width() <= 1280
    assert dialog.height() <= 680
    tip = dialog.preview.content.headerData(
        0, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole
    )
    assert "&lt;b&gt;" in tip
    labels = dialog.findChildren(QLabel)
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_every_control_is_described(start):
    dialog = start(PETS).wait()
    kinds = QAbstractButton, QComboBox, QSpinBox
    controls = [each for kind in kinds for each in dialog.findChildren(kind)]
    controls = [each for each in controls if each.parent() is not dialog.preview]
    assert len(controls) > 10
    assert all(each.toolTip() and each.accessibleName() for each in [*controls, dialog.preview])

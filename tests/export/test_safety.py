"""No export costs the user a file, and a failed one tells the truth."""

import errno
import gc
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from guiapp.cli import main
from guiapp.errors import InputError
from guiapp.experiment.writing import replacing
from guiapp.export.files import export
from tests.helpers import job

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX modes, links or signals")
SMALL = "--size 640x400"


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    """As Excel saves it, which is much as guiapp does. Its last row is an outlier."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    (folder := tmp_path / "work").mkdir()
    monkeypatch.chdir(folder)
    lines = [f"{n % 7 + 9 * (n % 2)},{n % 5},{'ab'[n % 2]}" for n in range(80)]
    (path := Path("t.csv")).write_bytes(
        "\r\n".join(["x,y,class", *lines, "500,3,a", ""]).encode("utf-8-sig")
    )
    return path


def guiapp(line):
    return main(line.split())


def files():
    return {str(path): path.read_bytes() for path in Path().iterdir() if path.is_file()}


@posix
@pytest.mark.parametrize("name", ["missing/../t.csv", "../work/t.csv", "soft.csv", "hard.csv"])
def test_the_input_is_kept_under_any_of_its_names(name, table, capsys):
    Path("soft.csv").symlink_to(table)
    Path("hard.csv").hardlink_to(table)
    before = files()
    assert guiapp(f"prune t.csv --out {name} --as curves --overwrite") == 2
    assert "is the input table" in capsys.readouterr().err
    assert files() == before


def test_a_path_through_a_missing_folder_writes_nothing(capsys):
    assert guiapp("prune t.csv --out missing/../rows.csv") == 2
    assert "folder does not exist" in capsys.readouterr().err
    assert list(files()) == ["t.csv"]


@pytest.mark.parametrize("format", ["rows", "cleaned", "suspects", "curves"])
def test_the_table_behind_a_saved_file_is_replaced_only_when_asked(format, table, capsys):
    guiapp("prune t.csv --out saved.guiapp")
    before = files()
    assert guiapp(f"prune saved.guiapp --out first.py --out t.csv --as {format}") == 2
    assert "--overwrite" in capsys.readouterr().err
    assert files() == before
    assert guiapp(f"prune saved.guiapp --out t.csv --as {format} --overwrite") == 0
    assert table.read_bytes() != before["t.csv"]


def test_its_own_output_is_replaced_until_the_user_changes_it():
    for command in "prune t.csv", "prune moons --as cleaned", "tree iris --as curves":
        assert guiapp(f"{command} --out out.csv") == 0
    assert guiapp("prune t.csv --out out.csv --as cleaned") == 0
    with Path("out.csv").open("ab") as file:
        file.write(b"1,1,typed\r\n")
    assert guiapp("prune t.csv --out out.csv --as cleaned") == 2


@pytest.mark.parametrize("format", ["rows", "cleaned", "suspects", "curves"])
def test_a_command_runs_again_where_no_note_can_be_kept(format, table, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(table.resolve()))
    for sigma in 3, 2:
        assert guiapp(f"prune t.csv --test-size 0 --sigma {sigma} --out out.csv --as {format}") == 0


def test_another_table_like_the_one_to_predict_is_not_taken_for_an_export():
    for name in "new.csv", "other.csv":
        Path(name).write_text("name,x,y\nAnn,1,2\nBo,3,4\n", encoding="utf-8-sig")
    assert guiapp("prune t.csv --predict new.csv --out other.csv") == 2


def test_a_cleaned_table_is_known_by_its_values_whatever_their_spelling(table):
    out = Path("out.csv")
    out.write_bytes(table.read_bytes().replace(b",a", b".0,a").replace(b",b", b".00,b"))
    assert guiapp("prune t.csv --out out.csv --as cleaned") == 0


@pytest.mark.parametrize(
    "outputs",
    [
        "--out a.csv --as rows --out ../work/a.csv --as curves",
        "--out a.png --as frames --out a-001.png --as png",
    ],
)
def test_two_outputs_with_one_name_are_refused_before_either_is_written(outputs, capsys):
    assert guiapp(f"prune noisy-blobs {outputs}") == 2
    assert "Two outputs" in capsys.readouterr().err
    assert list(files()) == ["t.csv"]


@posix
def test_a_private_file_is_private_while_it_is_replaced_and_a_new_one_is_usual(table):
    usual = table.stat().st_mode
    table.chmod(0o600)
    with replacing(table) as scratch:
        scratch.write_text("secret")
        assert scratch.stat().st_mode & 0o077 == 0
    with replacing(new := Path("new.csv")) as scratch:
        scratch.write_text("plain")
    assert (table.stat().st_mode & 0o777, new.stat().st_mode) == (0o600, usual)


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_terminated_export_leaves_no_scratch_files(name):
    program = (
        "import os, signal; from guiapp.cli import main\n"
        f"os.fsync = lambda _: signal.raise_signal(signal.{name})\n"
        "main('prune t.csv --out a.csv'.split())"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, list(files())) == (-getattr(signal, name), ["t.csv"])


@posix
@pytest.mark.filterwarnings("ignore::ResourceWarning")  # matplotlib leaves a failed PDF open
@pytest.mark.parametrize("format", ["pdf", "pages", "svg", "png", "gif", "frames", "rows"])
def test_a_full_disk_is_named_as_the_cause(format):
    import resource

    work, limits = job("prune"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (9000, limits[1]))
    try:
        with pytest.raises(InputError, match=f"{os.strerror(errno.EFBIG)}. Nothing was changed"):
            export(work, format, Path("out.png"))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    gc.collect()
    assert list(files()) == ["t.csv"]


def fail_on_call(monkeypatch, owner, name, number, code):
    original, calls = getattr(owner, name), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            raise OSError(code, os.strerror(code))
        return original(*arguments)

    monkeypatch.setattr(owner, name, failing)


def test_no_frame_takes_its_place_until_all_are_on_the_disk(monkeypatch, capsys):
    fail_on_call(monkeypatch, os, "fsync", 4, errno.ENOSPC)
    assert guiapp(f"prune noisy-blobs {SMALL} --out a.png --as frames") == 2
    assert "Nothing was changed" in capsys.readouterr().err
    assert list(files()) == ["t.csv"]


def test_a_frame_that_is_held_open_is_named_and_those_before_it_are_counted(monkeypatch, capsys):
    fail_on_call(monkeypatch, Path, "replace", 4, errno.EACCES)
    assert guiapp(f"prune noisy-blobs {SMALL} --out a.png --as frames") == 2
    message = capsys.readouterr().err
    assert "a-003.png: it seems to be open in another program, such as Excel" in message
    assert "3 files before it had been written" in message
    assert sorted(files()) == ["a-000.png", "a-001.png", "a-002.png", "t.csv"]


def test_redirected_output_keeps_its_signs_in_any_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "guiapp", "boost", "--rounds", "1"]
    done = subprocess.run(command, capture_output=True, env=os.environ | ascii_only, check=True)
    assert "≤" in done.stdout.decode()

import json
import os
import signal
import subprocess
import sys

import pytest
from PIL import Image

from guiapp.cli import main


def results(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def modules_after(*arguments):
    code = (
        "import sys, contextlib; from guiapp.cli import main\n"
        f"with contextlib.suppress(SystemExit): main({list(map(str, arguments))})\n"
        "print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return set(done.stdout.split())


def test_prune_json(capsys):
    found = results(capsys, "prune", "noisy-blobs")
    assert found["accuracy"] == {"plain": 192 / 210, "pruned": 194 / 210}
    assert found["data"].items() >= {"rows": 700, "dropped_rows": 0, "classes": ["0", "1"]}.items()
    first, second = found["classes"]
    assert [len(rows) for rows in first["removed"]] == [5, 4, 2]
    assert first["centroids"][-1] == pytest.approx([0.9617, -0.9570], abs=1e-4)
    assert (len(first["centroids"]), len(second["centroids"]), second["removed"]) == (4, 1, [])


def test_row_numbers_count_dropped_rows(capsys, tmp_path):
    values = ["?", *"22222222222222222222", "3", "8", "9"]
    lines = [f"{value},{'b' if value in '89' else 'a'}" for value in values]
    (path := tmp_path / "table.csv").write_text("\n".join(["x,kind", *lines]))
    found = results(capsys, "prune", path, "--target", "2", "--test-size", "0")
    assert (found["data"]["dropped_rows"], found["classes"][0]["removed"]) == (1, [[22]])


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("boost", {"error", "alpha"}),
        ("bag", {"oob_accuracy", "oob_rows"}),
        ("forest", {"oob_rows"}),
    ],
)
def test_ensemble_json(capsys, command, keys):
    found = results(capsys, command, "moons", "--rounds", 4, "--depth", 2, "--test-size", 0)
    assert (len(found["rounds"]), found["stopped"]) == (4, None)
    assert found["rounds"][0].keys() >= {"train_accuracy", *keys}
    assert found["rounds"][0]["test_accuracy"] is None


def test_tree_json_keeps_the_chosen_alpha_whatever_is_asked(capsys):
    found = results(capsys, "tree", "iris", "--folds", 3, "--ccp-alpha", 0.3)
    assert len({len(found[key]) for key in ("alphas", "leaves", "cv_mean", "cv_std")}) == 1
    assert found["chosen_alpha"] == results(capsys, "tree", "iris", "--folds", 3)["chosen_alpha"]


def test_compare_json(capsys):
    found = results(capsys, "compare", "iris", "--rounds", 6, "--features", "3,petal width (cm)")
    assert found["data"]["features"] == ["petal length (cm)", "petal width (cm)"]
    sizes = {key: (len(each["mean"]), len(each["std"])) for key, each in found["cv"].items()}
    assert sizes == dict.fromkeys(["boost", "bag", "forest"], (6, 6))
    assert found["baselines"]["stump"] == pytest.approx(2 / 3)


def test_files_are_written_and_a_saved_one_runs_the_same(capsys, tmp_path):
    png, saved, curves = (tmp_path / name for name in ("a.PNG", "a.guiapp", "a.csv"))
    outs = "--out", png, "--out", saved, "--out", curves, "--as", "curves", "--size", "640x400"
    first = results(capsys, "boost", "xor", "--samples", 80, "--rounds", 5, "--step", 2, *outs)
    with Image.open(png) as image:
        assert image.size == (640, 400)
    assert len(curves.read_text(encoding="utf-8").splitlines()) == 6
    assert results(capsys, "boost", saved) == first
    assert len(results(capsys, "boost", saved, "--rounds", 3)["rounds"]) == 3


def test_each_file_takes_its_own_variant(capsys, tmp_path):
    rows, curves = tmp_path / "a.csv", tmp_path / "b.csv"
    results(capsys, "prune", "--out", rows, "--as", "rows", "--out", curves, "--as", "curves")
    starts = [path.read_text(encoding="utf-8-sig").partition(",")[0] for path in (rows, curves)]
    assert starts == ["row", "pass"]


def test_a_flag_that_changes_the_fit_drops_the_saved_step(capsys, tmp_path):
    results(capsys, "boost", "--rounds", 5, "--step", 2, "--out", saved := tmp_path / "a.guiapp")
    for flags, rounds in ([], 2), (["--rounds", "9"], 9), (["--seed", "1", "--step", "3"], 3):
        main(["boost", str(saved), *flags])
        assert f"after {rounds} rounds" in capsys.readouterr().out


def test_a_column_flag_changes_only_that_role_of_a_saved_table(capsys, tmp_path):
    (table := tmp_path / "t.csv").write_text("a,b,leak,class\n" + "1.5,2.5,0.5,x\n3,1,1,y\n" * 4)
    results(capsys, "prune", table, "--ignore", "leak", "--out", saved := tmp_path / "s.guiapp")
    for flags, features in (["--ignore", "b"], ["a"]), (["--target", "4"], ["a", "b"]):
        assert results(capsys, "prune", saved, *flags)["data"]["features"] == features


def test_a_scripts_data_does_not_replace_the_input(capsys, tmp_path):
    (table := tmp_path / "t.csv").write_text("a,b,class\n" + "1.5,2.5,x\n3,1,y\n" * 4)
    results(capsys, "prune", table, "--out", saved := tmp_path / "my-data.guiapp")
    before = saved.read_bytes()
    assert main(["boost", str(saved), "--out", str(tmp_path / "my.py")]) == 2
    assert saved.read_bytes() == before


def test_two_rows_of_each_class_can_be_compared(capsys, tmp_path):
    (path := tmp_path / "tiny.csv").write_text("x,class\n0,a\n1,a\n8,b\n9,b\n")
    found = results(capsys, "compare", path, "--rounds", 3)
    assert (found["folds"], found["baselines"]["pruned"]) == (2, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("prune noisy-blobs --sigma -1", "--sigma"),
        ("prune noisy-blobs --sigma nan", "--sigma"),
        ("prune noisy-blobs --step 4", "from 0 to 3"),
        ("prune noisy-blobs --size 9x9", "Width"),
        ("prune noisy-blobs --size big", "--size"),
        ("prune noisy-blobs --out a.bmp", ".bmp"),
        ("prune blobs", "neither a file nor an example"),
        ("prune iris --samples 50", "--samples"),
        ("prune iris --features petal", "petal"),
        ("prune iris --x-axis petal", "petal"),
        ("prune iris --target 1", "class column"),
        ("boost rings --rounds 5001", "5,000"),
        ("boost rings --depth deep", "full"),
        ("boost rings --samples 5000001", "5,000,000"),
        ("boost rings --as cleaned --out a.csv", "finds no outliers"),
        ("prune iris --out a.csv --as frames", "ends in .png"),
        ("prune iris --out a.csv --out b.csv --as cleaned", "one format (--as)"),
        ("bag rings --sigma 2", "--sigma"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(capsys, arguments, cause):
    assert main(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.skipif(sys.platform != "linux", reason="the others always have a display")
def test_with_no_display_it_explains_the_commands(capsys, monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)
    assert main([]) == 2
    assert "guiapp boost" in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    assert not modules_after("compare", "--help") & {"numpy", "PySide6"}


def test_commands_never_import_qt(tmp_path):
    modules = modules_after("prune", "iris", "--out", tmp_path / "a.png")
    assert "matplotlib" in modules
    assert not modules & {"PySide6", "matplotlib.pyplot"}


def test_a_console_that_lacks_a_letter_still_gets_the_summary():
    done = subprocess.run(
        [sys.executable, "-m", "guiapp", "boost", "--rounds", "1"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"Round 1" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_ends_an_export_and_leaves_no_file(tmp_path):
    command = [
        sys.executable,
        "-m",
        "guiapp",
        "boost",
        "--rounds",
        "900",
        "--out",
        tmp_path / "a.gif",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        while not any(tmp_path.iterdir()) and process.poll() is None:
            pass
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)
    assert not any(tmp_path.iterdir())

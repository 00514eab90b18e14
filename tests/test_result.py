import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.special import softmax
from sklearn.datasets import load_iris, load_wine
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import guiapp
from guiapp.cli import main
from guiapp.methods import METHODS

MODELS = [name for name, method in METHODS.items() if method.is_model]


@pytest.fixture
def plants():
    random, codes = np.random.default_rng(0), np.arange(60) % 2
    return pd.DataFrame(
        {
            "width": random.normal(3.0 * codes).round(3),
            "height, cm": random.normal(50 - 20.0 * codes, 9).round(2),
            "soil": random.choice(["clay", "sand"], 60),
            "kind": np.array(["fern", "moss"])[codes],
        }
    )


def test_a_frame_a_path_and_the_command_agree(plants, tmp_path, capsys):
    plants.to_csv(path := tmp_path / "plants.csv", index=False)
    from_path = guiapp.run("boost", path, target="kind", rounds=np.int64(4))
    assert main(["boost", str(path), "--target", "kind", "--rounds", "4", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == from_path.to_json()
    assert main(["boost", str(path), "--target", "kind", "--rounds", "4"]) == 0
    assert capsys.readouterr().out == f"{from_path!r}\n"
    from_frame = guiapp.run("boost", plants, target="kind", features=plants.columns[:3], rounds=4)
    assert from_frame.to_json()["rounds"] == from_path.to_json()["rounds"]
    assert from_frame.rows()["prediction"].equals(from_path.rows()["prediction"])


@pytest.mark.parametrize(
    ("command", "data", "options", "cause"),
    [
        ("boosting", "iris", {}, "no command 'boosting'"),
        ("boost", "iris", {"round": 3}, "Did you mean rounds"),
        ("boost", "iris", {"sigma": 2}, "no option 'sigma'"),
        ("boost", "iris", {"rounds": 0}, "from 1 to 5,000"),
        ("boost", "iris", {"rounds": 2, "step": 3}, "from 0 to 2"),
        ("prune", "iris", {"detail": "scores"}, "no option 'detail'"),
        ("prune", "iris", {"samples": 50}, "does not apply"),
        ("prune", np.eye(3), {}, "not ndarray"),
        ("compare", "iris", {"predict": "new.csv"}, "no option 'predict'"),
    ],
)
def test_an_option_is_applied_or_refused(command, data, options, cause):
    with pytest.raises(ValueError, match=cause):
        guiapp.run(command, data, **options)


def test_save_takes_the_options_of_its_format(tmp_path):
    result = guiapp.run("prune")
    result.save(tmp_path / "a.png", width=640, height=400)
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (640, 400)
    result.save(tmp_path / "a.csv", "curves")
    assert pd.read_csv(tmp_path / "a.csv")["pass"].tolist() == [0, 1, 2, 3]
    result.save(tmp_path / "a.guiapp", step=1)
    assert guiapp.run("prune", tmp_path / "a.guiapp").step == 1
    with pytest.raises(ValueError, match="no option 'speed'"):
        result.save(tmp_path / "b.png", speed=2)


def test_computing_loads_neither_qt_nor_matplotlib():
    code = "import guiapp, sys; repr(guiapp.run('prune')); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"PySide6", "matplotlib"} & set(done.stdout.split())


@pytest.mark.parametrize(
    ("command", "options", "theirs"),
    [
        ("boost", {"rounds": 5}, AdaBoostClassifier(n_estimators=5, random_state=42)),
        ("forest", {"rounds": 5}, RandomForestClassifier(5, max_depth=6, random_state=42)),
        ("tree", {"ccp_alpha": 0.05}, DecisionTreeClassifier(ccp_alpha=0.05, random_state=42)),
    ],
)
def test_new_rows_get_scikit_learns_probabilities(command, options, theirs):
    X, y = load_wine(return_X_y=True, as_frame=True)
    new = (X * 1.05).iloc[::-7]
    result = guiapp.run(command, X.assign(kind=y), test_size=0.0, **options)
    rows = result.predict(new[new.columns[::-1]])
    assert rows.index.equals(new.index)
    np.testing.assert_allclose(rows.filter(like="probability"), theirs.fit(X, y).predict_proba(new))
    assert rows["prediction"].astype(int).tolist() == theirs.predict(new).tolist()


def test_a_centroids_probabilities_are_those_of_normal_classes():
    table = pd.DataFrame({"x": [0.0, 2, 10, 14], "kind": list("aabb")})
    result = guiapp.run("prune", table, test_size=0.0, whiten=False, target="kind")
    rows = result.predict(pd.DataFrame({"x": [6.0, 1e9]}))
    expected = softmax(-(np.array([5, 6]) ** 2) / (2 * 2.5))
    np.testing.assert_allclose(rows.filter(like="probability"), [expected, [0, 1]])


@pytest.mark.parametrize("command", MODELS)
def test_predicting_a_table_with_gaps_and_unseen_values(command, plants, tmp_path, capsys):
    plants.loc[[0, 1], "kind"] = None
    plants.to_csv(old := tmp_path / "old.csv", index=False)
    text = 'soil,note,"height, cm",width\npeat,007,52,-0.50\nclay,,,4\n'
    (new := tmp_path / "new.csv").write_text(text)
    out, rows = tmp_path / "out.csv", tmp_path / "rows.csv"
    arguments = [command, str(old), "--target", "kind", "--predict", str(new), "--out"]
    assert main([*arguments, str(out)]) == 0
    said = capsys.readouterr().out
    assert "1 gap in “height, cm”" in said
    assert "1 unseen value in “soil”" in said
    written = pd.read_csv(out, dtype={"note": str, "width": str})
    assert list(written.columns[4:]) == ["prediction", "probability_fern", "probability_moss"]
    assert written.loc[0, ["note", "width"]].tolist() == ["007", "-0.50"]
    assert written["prediction"].tolist() == ["fern", "moss"]
    np.testing.assert_allclose(written.iloc[:, 5:].sum(axis=1), 1)

    assert main([*arguments, str(rows), "--as", "rows"]) == 0
    assert pd.read_csv(rows)["prediction"][:2].tolist() == ["fern", "moss"]
    assert main([*arguments, str(new), "--overwrite"]) == 2
    assert new.read_text() == text


def test_a_missing_column_is_named(plants):
    with pytest.raises(ValueError, match="no column “width”"):
        guiapp.run("prune", plants, target="kind", predict=plants.drop(columns="width"))


def test_a_remark_is_no_row_to_predict(plants, tmp_path):
    plants = plants.astype({"width": object})
    plants.loc[5, ["width", "kind"]], plants.loc[7, "kind"] = ["see above", None], None
    plants.to_csv(path := tmp_path / "plants.csv", index=False)
    rows = guiapp.run("prune", path, target="kind", features=["width"]).rows()
    assert rows["prediction"].isna().tolist() == [row == 5 for row in range(60)]


def test_tables_from_a_frame_keep_its_index_names_and_types():
    iris = load_iris()
    clean = pd.DataFrame(iris.data * 10).round().astype({0: "Int64", 1: "float32", 2: int})
    clean["class"] = pd.Categorical(iris.target)
    clean["seen"], clean["tagged"] = pd.date_range("2020", periods=150), np.arange(150) % 2 == 0
    clean.index = pd.Index(np.arange(150)[::-1] * 2, name="plot")
    frame = clean.copy()
    frame.iloc[17, 0], frame.iloc[6, 4], frame.iloc[30, 2] = 510, 2, 777
    before = frame.copy()
    corrected = guiapp.run("check", frame, accept_all=True).corrected()
    pd.testing.assert_frame_equal(corrected, clean.drop(clean.index[30]))
    model = guiapp.run("tree", frame)
    for table in model.rows(), model.predict(frame):
        pd.testing.assert_frame_equal(table[list(frame)], before)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("words", [("NA", "EU", "AS"), ("1.0", "low", "high")])
def test_a_new_table_has_the_categories_of_training_though_it_shows_only_one(words, tmp_path):
    rows = "".join(f"{words[n % 3]},{n % 7},{'abb'[n % 3]}\n" for n in range(60))
    (old := tmp_path / "old.csv").write_text("zone,x,class\n" + rows)
    (new := tmp_path / "new.csv").write_text(f"zone,x\n{words[0]},1\n,2\n")
    predicted = guiapp.run("tree", old).predict(new)
    assert predicted["prediction"][0] == "a"
    assert predicted.attrs["notes"] == ("1 gap in “zone”, treated as in training.",)


@pytest.mark.parametrize("whiten", [True, False])
def test_the_note_on_gaps_names_what_fills_them(whiten):
    table = pd.DataFrame(
        {"a": [1.5, None, 2.5, 4.5] * 9, "b": range(36), "class": list("xxy" * 12)}
    )
    result = guiapp.run("prune", table, features="a,b", whiten=whiten)
    (note,) = (each for each in result.notes if "9 gaps" in each)
    assert ("median" in note) != whiten


def test_the_legend_stays_above_the_panels_of_a_figure_that_is_made_larger():
    figure = guiapp.run("boost", "moons", rounds=3).figure()
    figure.set_size_inches(1.5 * figure.get_size_inches())
    figure.draw_without_rendering()
    assert figure.legends[0].get_window_extent().y0 > figure.axes[0].title.get_window_extent().y1

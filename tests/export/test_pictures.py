import os
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

from guiapp.errors import InputError
from guiapp.experiment.lecture import Lecture, Slide
from guiapp.experiment.predicting import predict_table
from guiapp.export.files import export
from guiapp.export.formats import FORMATS
from guiapp.export.images import render
from tests.helpers import job


@pytest.fixture(scope="module")
def pruning():
    return job("prune")


def test_a_png_has_the_chosen_size_and_background(tmp_path):
    path = tmp_path / "figure.png"
    for background, corner in ("light", (255, 255, 255, 255)), ("transparent", (255, 255, 255, 0)):
        export(job("prune", width=801, height=457, background=background), "png", path)
        with Image.open(path) as image:
            assert (image.size, image.convert("RGBA").getpixel((0, 0))) == ((801, 457), corner)


def test_an_unknown_panel_lists_the_real_ones(tmp_path):
    with pytest.raises(InputError, match="data, initial, pruning"):
        export(job("prune", panel="third"), "png", tmp_path / "figure.png")


def test_vector_files_of_large_data_stay_small(tmp_path):
    large = job("prune", "heavy-tails", samples=100_000)
    for format in "svg", "pdf":
        export(large, format, path := tmp_path / f"figure.{format}")
        assert path.stat().st_size < 600_000
    root = ElementTree.parse(tmp_path / "figure.svg").getroot()
    assert len(root.findall(".//{*}image")) == 3


def test_a_gif_has_the_transitions_and_ends_on_the_last_step(pruning, tmp_path):
    export(pruning, "gif", path := tmp_path / "film.gif")
    with Image.open(path) as film:
        frames = [np.asarray(each.convert("RGB"), int) for each in ImageSequence.Iterator(film)]
        assert film.info["loop"] == 0
    assert len(frames) == 4 + 3 * 25
    assert np.abs(frames[-1] - render(pruning)[..., :3]).mean() < 0.5
    # The first panel never changes, so neither may its colours.
    assert all(np.array_equal(each[60:300, :300], frames[0][60:300, :300]) for each in frames)


def test_a_gif_keeps_the_pale_regions_of_three_classes_apart(tmp_path):
    chosen = job("prune", "heavy-tails", steps="0", step=0)
    export(chosen, "gif", path := tmp_path / "film.gif")
    true = render(chosen)[..., :3].reshape(-1, 3)
    with Image.open(path) as film:
        shown = np.asarray(film.convert("RGB")).reshape(-1, 3)
    _, firsts, counts = np.unique(true, axis=0, return_index=True, return_counts=True)
    paper_and_regions = firsts[np.argsort(-counts)[:4]]
    assert shown[paper_and_regions].tolist() == true[paper_and_regions].tolist()


def test_frames_cover_the_range(tmp_path):
    some = job("boost", rounds=9, first_step=3, last_step=5)
    export(some, "frames", tmp_path / "round.png")
    assert sorted(each.name for each in tmp_path.iterdir()) == [
        f"round-00{n}.png" for n in (3, 4, 5)
    ]
    with Image.open(tmp_path / "round-004.png") as image:
        assert np.array_equal(image, render(replace(some, step=4))[..., :3])


class CancelledError(BaseException):
    pass


def with_new_table(chosen):
    table = chosen.experiment.source.table(chosen.experiment.preparation)
    predicted = predict_table(chosen.trace, chosen.step, table)
    return replace(chosen, predicted=predicted, lecture=Lecture((Slide(chosen.experiment),)))


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "experiment"])
def test_a_cancel_leaves_the_old_file_whole(pruning, format, tmp_path):
    def cancel(fraction):
        if fraction > 0 or FORMATS[format].suffix == ".csv":
            raise CancelledError

    (path := tmp_path / f"old{FORMATS[format].suffix}").write_text("old")
    with pytest.raises(CancelledError):
        export(replace(with_new_table(pruning), report=cancel), format, path, overwrite=True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("format", FORMATS)
def test_a_full_disk_leaves_the_old_file_whole(format, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    (path := tmp_path / f"old{FORMATS[format].suffix}").write_text("old")
    with pytest.raises(InputError, match="No space left"):
        export(with_new_table(job("prune", last_step=1, speed=16.0)), format, path, overwrite=True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_missing_folder_is_named(pruning, tmp_path):
    with pytest.raises(InputError, match="folder does not exist"):
        export(pruning, "png", tmp_path / "nowhere" / "figure.png")

"""Every view of every method, awkward tables, and ways to look at a picture."""

import io
from pathlib import Path

import matplotlib
import numpy as np
import pypdfium2
import resvg_py
from matplotlib.text import Text
from PIL import Image

from guiapp.export.files import export
from guiapp.figures.renderer import WordRenderer
from guiapp.methods import METHODS
from tests.helpers import table_source

RANDOM = np.random.default_rng(0)
CODES = np.arange(600)
ODD_NAMES = table_source(
    **{"$$ " + "a very long name " * 9: 1.7e9 + RANDOM.normal(CODES % 3), "長さ\n_x": CODES / 1e9},
    kind=np.array(["_other", "<b>żółć", r"$\frac$ " + "long " * 30])[CODES % 3].tolist(),
)
ONE_FEATURE = table_source(x=RANDOM.standard_t(2, 600) + CODES % 2, y=CODES % 2)
MANY_CLASSES = table_source(
    a=RANDOM.normal(CODES % 50 // 7), b=RANDOM.normal(CODES % 50 % 7), y=CODES % 50
)
TINY = table_source(a=[1] * 6 + [2] * 6 + [9.0], flat=[3.0] * 13, y=list("aaaaaabbbbbbc"))
_QUICK = {"rounds": 6, "folds": 2, "sigma": 2.0}


def _views():
    """Methods that share a view class take its choices in turn."""
    sharing = {}
    for method in METHODS.values():
        sharing.setdefault(method.view, []).append(method)
    for view, methods in sharing.items():
        choices = [{} for _ in methods]
        for name, spec in view.specs().items():
            choices += [{name: word} for word in spec.words if word != spec.default]
        for number, choice in enumerate(choices):
            method = methods[number % len(methods)]
            quick = {name: v for name, v in _QUICK.items() if name in method.settings.specs()}
            yield method.command, quick | choice


VIEWS = list(_views())


def named(value):
    """A test's id."""
    return "-".join(map(str, value.values())) if isinstance(value, dict) else None


def exported(job, format, folder):
    """(height, width, RGB), by a renderer that owes nothing to matplotlib."""
    export(job, format, path := folder / f"figure.{format}")
    if format == "pdf":
        document = pypdfium2.PdfDocument(path)
        image = document[0].render(scale=1).to_pil().convert("RGB")
        document.close()
    elif format == "svg":
        fonts = str(Path(matplotlib.get_data_path(), "fonts", "ttf"))
        png = resvg_py.svg_to_bytes(
            svg_path=str(path), dpi=72, font_dirs=[fonts], skip_system_fonts=True
        )
        image = Image.open(io.BytesIO(bytes(png)))
    else:
        image = Image.open(io.BytesIO(path.read_bytes()))
    return np.asarray(image.convert("RGB"), float)


def drawn_texts(sheet, step, monkeypatch):
    """Each text that matplotlib draws, and its box in pixels."""
    texts, draw = [], Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text().strip():
            texts.append((text.get_text(), text.get_window_extent(renderer)))
        draw(text, renderer)

    with monkeypatch.context() as patched:
        patched.setattr(Text, "draw", record)
        figure = sheet.still(step)
        figure.draw(WordRenderer(sheet.page.width, sheet.page.height, figure.dpi))
    return texts

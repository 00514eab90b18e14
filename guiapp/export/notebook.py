"""Figures for Python users to keep: all of one step, or one panel on their own Axes."""

import io

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from guiapp.export.job import Job
from guiapp.figures.panel import Moment
from guiapp.figures.panel_axes import PanelAxes, key_lines
from guiapp.figures.style import house_style


class ShownFigure(Figure):
    """A notebook shows it without pyplot, which would choose a backend for the user."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi="figure")
        return picture.getvalue()


def _hold_title_in_place(ax: Axes) -> None:
    """`set_title` would put it where the legend is."""
    place = ax.title.get_transform()

    def put_back(_: Artist) -> None:
        ax.title.set_horizontalalignment("left")
        ax.title.set_verticalalignment("center")
        if ax.title.get_transform() is not place:
            ax.title.set_transform(place)

    ax.title.add_callback(put_back)


def whole_figure(job: Job) -> ShownFigure:
    with house_style():
        FigureCanvasAgg(figure := ShownFigure())
        job.sheet([job.step], figure).still(job.step)
        # Ticks are made at the first draw, and would take the user's style then.
        figure.draw_without_rendering()
    for ax in figure.axes:
        _hold_title_in_place(ax)
    return figure


def plot_panel(job: Job, name: str, ax: Axes) -> None:
    panel, dpi = job.scene().panel(name), ax.figure.dpi
    width, panel.zoom = ax.bbox.width * 72 / dpi, job.experiment.zoom
    panel.turn_to(job.step)
    own = PanelAxes(ax, job.theme)
    own.show(panel, key_lines(panel, (job.step,), width, dpi), indent=0, width=width)
    own.update(Moment(job.step))
    own.freeze()
    _hold_title_in_place(ax)
    if panel.aspect:
        ax.set_aspect(1 / panel.aspect)  # should the user lay the figure out again

"""One Axes with its title and legend, which shows whichever panel it is given."""

from collections.abc import Hashable
from typing import NamedTuple, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Bbox, BboxTransformTo, ScaledTranslation, Transform

from guiapp.figures.fonts import families
from guiapp.figures.legend import KeyStrip, fit_keys, without_readings
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.scales import Scale, Ticks, ticks_across, ticks_up
from guiapp.figures.text import LEADING, Typeface
from guiapp.figures.theme import SMALL, TITLE, Theme

_LINE = LEADING * SMALL
_NEVER = object()
GAP = 12  # between panels, in points
HEADROOM = 5  # for the top tick's label


class Axis(NamedTuple):
    """All that decides how a panel's ticks, labels, grid and spines look."""

    x: Ticks
    y: Ticks
    gridded: bool


class _Heading(NamedTuple):
    """The room for a title and its legend. Lengths are in points."""

    indent: float  # how far to the left of the Axes they start
    width: float
    lines: int  # of the legend


class _Place(NamedTuple):
    corners: list[list[float]]  # of the Axes, in pixels
    dpi: float
    heading: _Heading


def key_lines(panel: Panel, steps: tuple[int, ...], width: float, dpi: float) -> int:
    face = Typeface(SMALL, dpi)
    return max(fit_keys(panel.keys(step), face, width, 4).lines for step in steps)


def points_from(parent: Axes | Figure, x: float, y: float, right: float, up: float) -> Transform:
    """From a place this many points away from (x, y), which are shares of the parent's size."""
    points = Affine2D().translate(right, up).scale(1 / 72) + parent.figure.dpi_scale_trans
    return points + ScaledTranslation(x, y, cast("Affine2D", BboxTransformTo(parent.bbox)))


class PanelAxes:
    panel: Panel

    def __init__(self, ax: Axes, theme: Theme) -> None:
        self.ax = ax
        self.axis: Axis | None = None
        self.plotted = object()  # a new one whenever the panel has plotted afresh
        self.updated_for: Hashable = _NEVER  # what the panel depended on at its last update
        self.sign = ""  # follows the title
        self._place: _Place | None = None
        _dress(ax, theme)
        style = Typeface(TITLE, 72, bold=True).style
        self.title = ax.set_title("", y=1, loc="center", color=theme.ink, **style)
        self.title.set(ha="left", va="center")
        self.keys = KeyStrip(ax, theme)
        self._furniture = set(ax.get_children())

    @property
    def artists(self) -> list[Artist]:
        """The panel's own, in the order in which they are drawn."""
        others = {*self._furniture, self.keys.legend}
        own = (each for each in self.ax.get_children() if each not in others)
        return sorted(own, key=Artist.get_zorder)

    def fill(self, panel: Panel, cell: Bbox, lines: int) -> None:
        """Places the Axes in these pixels, with room for its ticks and this many lines of keys."""
        self._cell = cell
        figure, point = self.ax.figure, self.ax.figure.dpi / 72
        below_title = cell.y1 - round(LEADING * TITLE * point)
        below_keys = below_title - round(lines * _LINE * point)
        side = round(GAP / 2 * point)
        left, right = cell.x0 + side, cell.x1 - side
        self.title_area = Bbox.from_extents(cell.x0, below_title, cell.x1, cell.y1)
        self.keys_area = Bbox.from_extents(cell.x0, below_keys, cell.x1, below_title)
        self.area = Bbox.from_extents(cell.x0, cell.y0, cell.x1, max(below_keys, cell.y0))

        top, box = below_keys - round(HEADROOM * point), None
        scales = panel.scales()
        if scales:
            across, _ = scales
            bottom = cell.y0 + round((2.15 if across.label else 1.15) * _LINE * point)
            box = self._beside_ticks(panel, scales, _box(left, bottom, right, top))
        box = box or _box(left, cell.y0, right, top)
        self.ax.set_position(box.transformed(figure.transFigure.inverted()))
        indent = (box.x0 - left) / point
        self.show(panel, lines, indent, (right - left) / point)

    def _beside_ticks(self, panel: Panel, scales: tuple[Scale, Scale], room: Bbox) -> Bbox:
        point, box = self.ax.figure.dpi / 72, room
        _, up = scales
        for_ticks, for_overhang = 1.5 * SMALL, 0.6 * SMALL + panel.right_margin
        # Keeping an aspect changes the limits, and so the labels, with the room that they leave.
        for _ in range(3):
            left = for_ticks + 0.5 * SMALL + (1.1 * _LINE if up.label else 0)
            right = room.x1 - round(for_overhang * point)
            box = _box(room.x0 + round(left * point), room.y0, right, room.y1)
            axis = self._axis(panel, scales, box)
            overhang = 0 if axis.x.scale.names else axis.x.widest / 2 - GAP / 2 + 1
            if axis.y.widest <= for_ticks and overhang <= for_overhang:
                break
            for_ticks, for_overhang = max(for_ticks, axis.y.widest), max(for_overhang, overhang)
        return box

    def _axis(self, panel: Panel, scales: tuple[Scale, Scale], box: Bbox) -> Axis:
        face = Typeface(SMALL, self.ax.figure.dpi)
        width, height = (round(each * 72 / face.dpi, 3) for each in box.size)
        x, y = _with_aspect(*scales, width / height, panel.aspect) if panel.aspect else scales
        up = ticks_up(y, face, height, min(9 * SMALL, max(3 * SMALL, 0.45 * height)))
        return Axis(ticks_across(x, face, width), up, panel.gridded)

    def show(self, panel: Panel, lines: int, indent: float, width: float) -> None:
        """Where the Axes is now. The title starts `indent` points to its left."""
        ax, scales = self.ax, panel.scales()
        axis = self._axis(panel, scales, ax.bbox) if scales else None
        self._heading, panel.ax = _Heading(indent, width, lines), ax
        place = _Place(ax.bbox.get_points().round(3).tolist(), ax.figure.dpi, self._heading)
        if place != self._place:
            self._place = place
            self._place_heading()
        elif panel is self.panel and axis == self.axis:
            return
        self.panel, self.axis = panel, axis
        self._apply_axis(indent)
        for artist in self.artists:
            artist.remove()
        panel.plot(ax)
        self.plotted, self.updated_for = object(), _NEVER

    def _place_heading(self) -> None:
        indent, width, lines = self._heading
        above = HEADROOM + lines * _LINE
        self.title.set_transform(points_from(self.ax, 0, 1, -indent, above + LEADING * TITLE / 2))
        self.title.set_position((0, 0))
        face = Typeface(SMALL, self.ax.figure.dpi)
        self.keys.place(points_from(self.ax, 0, 1, -indent, above), face, width, lines)

    def _apply_axis(self, indent: float) -> None:
        ax, axis, (width, height) = self.ax, self.axis, self.panel.size
        x, y = (axis.x.scale, axis.y.scale) if axis else (Scale(0, width), Scale(0, height))
        ax.axison = axis is not None
        if x.log != (ax.get_xscale() == "log"):
            ax.set_xlim(1, 10)
            ax.set_xscale("log" if x.log else "linear")
        if y.log != (ax.get_yscale() == "log"):
            ax.set_ylim(1, 10)
            ax.set_yscale("log" if y.log else "linear")
        ax.set_xlim(x.low, x.high)
        ax.set_ylim(y.low, y.high)
        if not axis:
            return
        face = self.panel.face
        axis.x.apply(ax.xaxis, face, width)
        # A long label goes on down, beside the other axis.
        reach = height + HEADROOM + (2 if x.label else 1) * _LINE
        axis.y.apply(ax.yaxis, face, reach - 2)
        excess = max(0, face.width(ax.get_ylabel()) - height - 2 * HEADROOM + 2)
        ax.xaxis.set_label_coords(0, 0, points_from(self.ax, 0.5, 0, 0, -1.22 * _LINE))
        if indent:
            beside = points_from(self.ax, 0, 0.5, SMALL + 1 - indent, -excess / 2)
            ax.yaxis.set_label_coords(0, 0, beside)
        if axis.gridded != ax.yaxis.get_tick_params()["gridOn"]:
            ax.yaxis.grid(axis.gridded)

    def update(self, moment: Moment) -> None:
        panel, step = self.panel, moment.step
        if panel.turn_to(step):
            self.fill(panel, self._cell, self._heading.lines)
        face = Typeface(TITLE, self.ax.figure.dpi, bold=True)
        title = face.fit(panel.title(step), self._heading.width - face.width(self.sign))
        self.title.set_text(title and title + self.sign)
        keys = panel.keys(step)
        self.keys.show(without_readings(keys) if panel.hides_readings else keys)
        if (depends_on := panel.depends_on(moment)) != self.updated_for:
            self.updated_for = depends_on
            panel.update(moment)

    def freeze(self) -> None:
        """matplotlib leaves animated artists out when it draws a whole figure."""
        for artist in self.artists:
            artist.set_animated(False)


def _box(left: float, bottom: float, right: float, top: float) -> Bbox:
    return Bbox.from_extents(left, bottom, max(right, left + 2), max(top, bottom + 2))


def _with_aspect(x: Scale, y: Scale, shape: float, aspect: float) -> tuple[Scale, Scale]:
    """Widens one axis, so that what is round to the model is round on the page."""
    width = max(x.high - x.low, (y.high - y.low) / aspect * shape)

    def centred(scale: Scale, length: float) -> Scale:
        middle = (scale.low + scale.high) / 2
        return scale._replace(low=middle - length / 2, high=middle + length / 2)

    return centred(x, width), centred(y, width * aspect / shape)


def _dress(ax: Axes, theme: Theme) -> None:
    ax.set(axisbelow=True, autoscale_on=False, facecolor="none")
    ax.spines[:].set(color=theme.rule, linewidth=1, zorder=0.6)
    ax.tick_params(
        length=2.5,
        width=1,
        pad=2,
        color=theme.rule,
        labelcolor=theme.muted,
        labelsize=SMALL,
        labelfontfamily=list(families()),
        grid_color=theme.rule,
        grid_linewidth=1,
    )
    for axis in ax.xaxis, ax.yaxis:
        axis.label.set(color=theme.ink, **Typeface(SMALL, 72).style)
        axis.offsetText.set_visible(False)  # it goes into the label, clear of the legend

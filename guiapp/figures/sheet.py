"""A scene laid out on a matplotlib Figure. Axes are slow to make, so the next scene gets them."""

from collections.abc import Mapping
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from guiapp.data.projection import Limits
from guiapp.figures.fonts import families
from guiapp.figures.legend import KeyStrip, fit_keys
from guiapp.figures.panel import Moment, Panel
from guiapp.figures.panel_axes import GAP, PanelAxes, key_lines, points_from
from guiapp.figures.scene import Scene, Slot
from guiapp.figures.text import LEADING, Typeface, literal
from guiapp.figures.theme import BODY, SMALL, TITLE, Theme

LEAST_SCALE = 0.2  # FreeType draws no smaller letters
_TWO_ROWS = 440  # the least height for two rows of panels in large type, in points


class Page(NamedTuple):
    width: int  # in pixels
    height: int
    scale: float  # pixels to a point
    is_clickable: bool = False  # so each title shows that it enlarges its panel
    has_large_type: bool = False


class Layout(NamedTuple):
    """Equal for as long as every part of a sheet stays where it is."""

    style: object
    page: Page
    body: tuple[float, ...]  # the bounds of all panels
    cells: list[tuple[float, ...]]  # and of each
    key_lines: list[int]


class Sheet:
    def __init__(self, figure: Figure | None = None) -> None:
        self.figure = figure or Figure()
        self.panels: list[PanelAxes] = []
        self.layout: Layout | None = None
        self._style: object = None

    def arrange(
        self,
        scene: Scene,
        page: Page,
        zoom: Limits | None = None,
        captions: Mapping[int, str] | None = None,
    ) -> None:
        """Room is kept for the longest of the `captions`, which are by step."""
        if page.has_large_type and page.height / page.scale < _TWO_ROWS:
            scene = scene.main_row()
        self.scene, self.page, dpi = scene, page, 72 * page.scale
        self._restyle(scene.theme)
        if (self.figure.dpi, *map(round, self.figure.bbox.size)) != (dpi, page.width, page.height):
            self.figure.set_dpi(dpi)
            self.figure.set_size_inches(page.width / dpi, page.height / dpi, forward=False)
        width, height = page.width / page.scale - 2 * GAP, page.height / page.scale
        steps = 0, min(1, scene.last_step), scene.last_step

        face = Typeface(BODY, dpi)
        most = min(8, max(1, int(height / (4 * face.line))))
        lines = max(fit_keys(scene.legend(step), face, width, most).lines for step in steps)
        top = round(page.height - (0.75 * GAP + lines * face.line) * page.scale)
        self.keys_area = Bbox.from_extents(0, top, page.width, page.height)

        caption_face = Typeface(TITLE, dpi)
        self._captions = {
            step: caption_face.wrap(text.split(), width) for step, text in (captions or {}).items()
        }
        caption_height = max(map(len, self._captions.values()), default=0) * caption_face.line
        bottom = round((GAP / 2 + caption_height + (GAP / 2 if captions else 0)) * page.scale)
        self.caption_area = Bbox.from_extents(0, 0, page.width, bottom)

        margin = round(GAP / 2 * page.scale)
        body = Bbox.from_extents(margin, bottom, page.width - margin, max(top, bottom + 2))
        layout = self._fill(body, zoom, steps)
        if layout != self.layout:
            self.layout = layout
            self.keys.place(points_from(self.figure, 0, 1, GAP, -0.75 * GAP), face, width, lines)
            self.caption.set_transform(
                points_from(self.figure, 0, 0, GAP, GAP / 2 + caption_height)
            )

    def _restyle(self, theme: Theme) -> None:
        style = theme.paper, theme.transparent, families()
        if style == self._style:
            return
        self._style, self.panels = style, []
        self.figure.clear()
        self.figure.set_facecolor((*theme.paper[:3], 0 if theme.transparent else 1))
        self.keys = KeyStrip(self.figure, theme)
        self.caption = self.figure.text(
            0, 0, "", va="top", color=theme.ink, linespacing=LEADING, **Typeface(TITLE, 72).style
        )

    def _fill(self, body: Bbox, zoom: Limits | None, steps: tuple[int, ...]) -> Layout:
        slots, scale = self.scene.slots, self.page.scale
        while len(self.panels) < len(slots):
            self.panels.append(PanelAxes(self.figure.add_axes((0, 0, 1, 1)), self.scene.theme))
        cells = [self._cell(body, slot) for slot in slots]
        lines = [
            key_lines(slot.panel, steps, cell.width / scale - GAP, self.figure.dpi)
            for slot, cell in zip(slots, cells, strict=True)
        ]
        # Panels in one row start level, whichever of them has the longest key.
        levels = [
            max(count for count, other in zip(lines, slots, strict=True) if other.shares_row(slot))
            for slot in slots
        ]
        for each, slot, cell, level in zip(self.shown, slots, cells, levels, strict=True):
            each.ax.set_visible(True)
            each.ax.set_label(slot.panel.name)
            slot.panel.zoom = zoom
            each.sign = self._sign
            each.fill(slot.panel, cell, level)
        for spare in self.panels[len(slots) :]:
            spare.ax.set_visible(False)
        return Layout(self._style, self.page, body.bounds, [cell.bounds for cell in cells], levels)

    @property
    def _sign(self) -> str:
        if not (self.page.is_clickable and self.scene.can_enlarge):
            return ""
        return " ✕" if self.scene.enlarged else " ↗"

    def _cell(self, body: Bbox, slot: Slot) -> Bbox:
        """Every row has as much text, so the rows become equally tall as the type gets large."""
        scale = self.page.scale
        evenness = min(max((30 - body.height / (LEADING * SMALL * scale)) / 10, 0), 1)
        bottom, top = (
            edge + (0.5 - edge) * evenness if 0 < edge < 1 else edge
            for edge in (slot.bottom, slot.top)
        )
        # Equal shares get equal widths, and so equal maps can share the pixels of their axes.
        left = body.x0 + int(slot.left * body.width + 1e-6)
        right = left + int(round(slot.right - slot.left, 9) * body.width)
        return Bbox.from_extents(
            left,
            body.y0 + round(bottom * body.height),
            right,
            body.y0 + round(top * body.height - GAP / 2 * scale),
        )

    @property
    def shown(self) -> list[PanelAxes]:
        return self.panels[: len(self.scene.slots)]

    def update(self, moment: Moment) -> None:
        self.keys.show(self.scene.legend(moment.step))
        self.caption.set_text("\n".join(map(literal, self._captions.get(moment.step, []))))
        for each in self.shown:
            each.update(moment)

    def at(self, x: float, y: float) -> Panel | None:
        """The panel whose Axes holds this pixel."""
        return next((each.panel for each in self.shown if each.ax.bbox.contains(x, y)), None)

    def titled_at(self, x: float, y: float) -> Panel | None:
        """The panel whose title, if it can be clicked, is at this pixel."""
        signed = (each for each in self.shown if each.sign)
        return next((each.panel for each in signed if each.title_area.contains(x, y)), None)

    def still(self, step: int) -> Figure:
        """The figure at this step, for matplotlib to draw whole."""
        self.update(Moment(step))
        for each in self.shown:
            each.freeze()
        return self.figure

"""A matplotlib legend above a plot, where it never covers data, with any remarks after it."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import Affine2D, Transform

from guiapp.figures.names import elide_apart
from guiapp.figures.text import LEADING, Formula, Typeface, literal
from guiapp.figures.theme import Colour, Mark, Stroke, Theme

_PAD, _SPACING = 0.35, 0.8  # after a handle and after a column, in font sizes


class Key(NamedTuple):
    label: str
    sample: Mark | Stroke | Colour | None = None  # a colour is a shaded area; None, a remark
    note: str = ""  # follows the label, and is never shortened

    @property
    def text(self) -> str:
        return self.label + self.note if self.note else self.label

    def handle(self) -> Artist:
        if isinstance(self.sample, Mark | Stroke):
            return Line2D([], [], **self.sample.style)
        return Patch(facecolor=self.sample, linewidth=0)


def without_readings(keys: Sequence[Key]) -> list[Key]:
    return [key._replace(note="") for key in keys]


class Fitted(NamedTuple):
    """Keys in as many columns as fit, and the remarks in lines from a point."""

    keys: list[Key]
    columns: int
    remarks: list[str]
    remarks_left: float
    remarks_line: int

    @property
    def lines(self) -> int:
        return max(-(-len(self.keys) // self.columns), self.remarks_line + len(self.remarks))


def _handle_length(keys: Sequence[Key]) -> float:
    return 1.35 if any(isinstance(key.sample, Stroke) for key in keys) else 0.9


def fit_keys(keys: Sequence[Key], face: Typeface, width: float, most_lines: int) -> Fitted:
    """If they need too many lines, the longest labels are shortened, up to a point."""
    entries, remarks = [k for k in keys if k.sample], [k.text for k in keys if not k.sample]
    beside = (_handle_length(entries) + _PAD + _SPACING) * face.size
    most_rows = max(1, most_lines - bool(remarks))
    room = width - beside
    while True:
        short = elide_apart(tuple(key.label for key in entries), face, room)
        shown = [key._replace(label=short[key.label]) for key in entries]
        widths = [beside + face.width(key.text) for key in shown]
        columns = _most_columns(widths, width + _SPACING * face.size)
        if len(shown) <= columns * most_rows or room < 3 * face.size:
            break
        room = 0.85 * min(room, max(face.width(key.label) for key in entries))
    if len(shown) > (fitting := columns * most_rows):
        shown[fitting - 1 :] = [Key(f"+{len(shown) - fitting + 1}", (0, 0, 0, 0))]

    rows = -(-len(shown) // columns)
    remark = remarks[0] if len(remarks) == 1 else " · ".join(remarks)
    in_last_row = len(shown) - (rows - 1) * columns
    used = sum(max(widths[column::columns], default=0) for column in range(in_last_row))
    used += 0.4 * face.size
    if rows and (rows == most_lines or used + face.width(remark) <= width):
        rest = width - used
        lines = [face.elide(remark, rest)] if remark and rest > 4 * face.size else []
        return Fitted(shown, columns, lines, used, rows - 1)
    return Fitted(shown, columns, face.wrap(remarks, width, " · ")[: most_lines - rows], 0, rows)


def _most_columns(widths: list[float], width: float) -> int:
    for columns in range(len(widths), 1, -1):
        if sum(max(widths[column::columns]) for column in range(columns)) <= width:
            return columns
    return 1


class KeyStrip:
    """The legend is made again only when its handles or columns change."""

    def __init__(self, parent: Axes | Figure, theme: Theme) -> None:
        self._parent, self._theme = parent, theme
        self.legend: Legend | None = None
        self.remarks = parent.text(0, 0, "", color=theme.muted, linespacing=LEADING)
        self.packing: object = None  # equal for as long as every text stays where it is
        self._handles: object = None
        self._keys: Sequence[Key] | None = None

    def place(self, corner: Transform, face: Typeface, width: float, lines: int) -> None:
        """`corner` maps points to the page, from the strip's top left."""
        self._corner = Affine2D().translate(0, -(LEADING - 1) / 2 * face.size) + corner
        self._face, self._width, self._lines, self._keys = face, width, lines, None
        self.remarks.set(transform=corner, **face.style)
        self._placing = object()

    def show(self, keys: Sequence[Key]) -> None:
        if keys == self._keys:
            return
        self._keys, face = keys, self._face
        # A remark may share the last line, so none is set aside for it at first.
        fitted = fit_keys(keys, face, self._width, self._lines + 1)
        if fitted.lines > self._lines:
            fitted = fit_keys(keys if self._lines else [], face, self._width, self._lines)
        # matplotlib fills a legend column by column, and people read along the lines.
        entries = [key for n in range(fitted.columns) for key in fitted.keys[n :: fitted.columns]]
        handles = [key.sample for key in entries], fitted.columns, face.size
        if handles != self._handles:
            self._handles = handles
            self._make_legend(entries, fitted.columns)
        widths = [face.widths(key.text) for key in entries]
        packing = self._placing, handles, widths, fitted.remarks
        if self.legend:
            for text, key in zip(self.legend.get_texts(), entries, strict=True):
                text.set_text(key.label if isinstance(key.label, Formula) else literal(key.text))
            if packing != self.packing:
                self.legend.set_bbox_to_anchor((0, 0), self._corner)
        self.packing = packing
        self.remarks.set_text("\n".join(map(literal, fitted.remarks)))
        # On the baseline of the legend's labels.
        last_line = fitted.remarks_line + len(fitted.remarks) - 1
        self.remarks.set_position((fitted.remarks_left, -last_line * face.line - 0.94 * face.size))

    def _make_legend(self, keys: list[Key], columns: int) -> None:
        if self.legend:
            self.legend.remove()
            self.legend = None
        if keys:
            self.legend = self._parent.legend(
                [key.handle() for key in keys],
                ["key"] * len(keys),
                loc="upper left",
                ncols=columns,
                prop=self._face.style,
                labelcolor=self._theme.ink,
                frameon=False,
                borderpad=0,
                borderaxespad=0,
                handlelength=_handle_length(keys),
                handletextpad=_PAD,
                columnspacing=_SPACING,
                labelspacing=LEADING - 1,
            )

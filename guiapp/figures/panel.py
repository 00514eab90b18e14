"""A panel: what one titled Axes shows. Its picture depends only on the moment shown."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from numpy.typing import ArrayLike

from guiapp.data.projection import Limits
from guiapp.figures.legend import Key
from guiapp.figures.scales import Scale
from guiapp.figures.text import Labels, Typeface
from guiapp.figures.theme import SMALL, Colour, Mark, Stroke, Theme
from guiapp.models.recoding import Recoder
from guiapp.models.tree import Tree

AnyArtist = TypeVar("AnyArtist", bound=Artist)


class Branch(NamedTuple):
    """One node of a tree."""

    tree: Tree
    recoder: Recoder
    node: int


class Spot(NamedTuple):
    """Something in a panel that answers to the mouse."""

    tip: str
    branch: Branch | None  # what the maps light while the mouse is on it
    click: Mapping[str, object]  # the view settings that a click asks for


class Moment(NamedTuple):
    step: int
    progress: float = 1  # of the transition from the step before
    selected: int | None = None  # a row's index in the split
    pointed: Branch | None = None  # under the mouse

    def phase(self, start: float, end: float) -> float:
        """How far a part of the transition has come, eased, from 0 to 1."""
        share = min(max((self.progress - start) / (end - start), 0), 1)
        return share * share * (3 - 2 * share)


class Panel:
    """`plot` adds artists to the Axes, and runs again when its size or limits change.

    `update` runs for every frame, and changes only those that are `animated`. Axes are handed on
    from panel to panel, so limits, ticks and labels are set through `scales` alone.
    """

    name: str  # for exporting it alone
    gridded = True
    aspect: float | None = None  # the y units that are as long as one x unit
    right_margin = 0.0  # in points
    scrubs = True  # whether a drag keeps asking for steps
    hides_next = False  # whether it keeps from showing anything of the later steps
    hides_readings = False  # whether its legend goes without the step's numbers
    zoom: Limits | None = None  # of the maps
    ax: Axes

    def __init__(self, theme: Theme) -> None:
        self.theme = theme

    def title(self, step: int) -> str:
        raise NotImplementedError

    def keys(self, step: int) -> list[Key]:
        """The legend under the title."""
        return []

    def scales(self) -> tuple[Scale, Scale] | None:
        """None hides both axes, and makes the data's units points from the bottom left."""
        return None

    def turn_to(self, step: int) -> bool:
        """For a panel whose scales depend on the step. True has it laid out and plotted anew."""
        return False

    def plot(self, ax: Axes) -> None:
        pass

    def update(self, moment: Moment) -> None:
        pass

    def depends_on(self, moment: Moment) -> Hashable:
        """It is updated when this changes."""
        return moment.step

    def step_at(self, x: float, y: float, step: int) -> int | None:
        """The step that a click on this point of the data asks for, while `step` is shown."""
        return None

    def spot_at(self, x: float, y: float) -> Spot | None:
        """What is at this point of the data, in the picture that it last drew."""
        return None

    @property
    def face(self) -> Typeface:
        return Typeface(SMALL, self.ax.figure.dpi)

    @property
    def size(self) -> tuple[float, float]:
        """In points."""
        box, point = self.ax.bbox, self.ax.figure.dpi / 72
        return box.width / point, box.height / point

    def add(self, artist: AnyArtist) -> AnyArtist:
        """`ax.plot` and its like would also search for limits and colours."""
        self.ax.add_artist(artist)
        return artist

    def text(self, x: float, y: float, text: str, **style: Any) -> Text:
        """The text must have been made `literal`."""
        usual: dict[str, Any] = self.face.style | {"color": self.theme.ink, "va": "center"}
        return self.ax.text(x, y, text, **usual | style)

    def labels(self, **style: Any) -> Labels:
        return Labels(partial(self.text, animated=True, **style))

    def line(self, x: ArrayLike, y: ArrayLike, look: Mark | Stroke, **style: Any) -> Line2D:
        return self.add(Line2D(x, y, **look.style | style))

    def moving_line(self, look: Mark | Stroke, **style: Any) -> Line2D:
        """An empty line, or set of markers, for `update` to give data."""
        return self.line([], [], look, animated=True, **style)

    def level(self, y: float, stroke: Stroke) -> Line2D:
        return self.line([0, 1], [y, y], stroke, transform=self.ax.get_yaxis_transform())

    def upright(self, x: float, stroke: Stroke, **style: Any) -> Line2D:
        return self.line([x, x], [0, 1], stroke, transform=self.ax.get_xaxis_transform(), **style)

    def band(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, face: Colour, **style: Any
    ) -> Polygon:
        return self.add(Polygon(band_outline(x, low, high), facecolor=face, linewidth=0, **style))


def band_outline(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> np.ndarray:
    x, low, high = np.broadcast_arrays(x, low, high)
    return np.column_stack([np.append(x, x[::-1]), np.append(low, high[::-1])])

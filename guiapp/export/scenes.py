"""From an experiment and its trace to a scene, for the window and the exports alike."""

from dataclasses import replace
from typing import NamedTuple

from guiapp.data.projection import Plane
from guiapp.data.split import Split
from guiapp.experiment.pinning import pin_label
from guiapp.experiment.state import Experiment
from guiapp.figures.cloud import Cloud
from guiapp.figures.fonts import find_fonts
from guiapp.figures.ghosts import Ghost, with_ghost
from guiapp.figures.maps import Map, label_notes
from guiapp.figures.scene import Scene
from guiapp.figures.theme import Theme
from guiapp.traces.trace import Trace
from guiapp.words import sentences


def prepare_drawing(experiment: Experiment, split: Split) -> Plane:
    """All that is slow before a trace can be drawn, so that a worker thread can do it."""
    dataset = split.dataset
    experiment.record.part("figure")
    find_fonts([dataset.name, dataset.target, *dataset.features, *dataset.classes])
    return experiment.plane(split)


class PinnedRun(NamedTuple):
    trace: Trace
    plane: Plane | None  # None where it has the rows of the run on screen


def prepare_pin(experiment: Experiment, trace: Trace | None) -> PinnedRun | None:
    """As `prepare_drawing`, given the pin's trace."""
    pinned = experiment.pinned
    if not (pinned and trace):
        return None
    if pinned.recipe.preparation == experiment.recipe.preparation:
        return PinnedRun(trace, None)
    return PinnedRun(trace, prepare_drawing(pinned, trace.split))


def make_scene(
    experiment: Experiment, trace: Trace, plane: Plane, theme: Theme, run: PinnedRun | None = None
) -> Scene:
    view, scene = experiment.view, _method_scene(experiment, trace, plane, theme)
    if trace.split.dataset.as_read:
        own, remark = scene.caption, experiment.record.wording(trace).measured_against
        scene = replace(scene, caption=lambda step: sentences(own(step), remark(step)))
    pin, pinned = experiment.pin, experiment.pinned
    # The ghost of the very same run would show what comes next.
    if pin and pinned and run and not (view.hide_next and pinned.recipe == experiment.recipe):
        before = _method_scene(pinned, pinned.viewed(run.trace), run.plane or plane, theme)
        step = None if trace.steps_align else pin.step
        settled_at = trace.last_step if trace.settles else None
        ghost = Ghost(before, pin_label(experiment), pin.beside, step, settled_at)
        scene = with_ghost(scene, ghost)
    if view.enlarged and view.enlarged in scene.panels:
        scene = scene.alone(view.enlarged)
    maps = [slot.panel for slot in scene.slots if isinstance(slot.panel, Map)]
    if notes := label_notes(maps):
        legend = scene.legend
        return replace(scene, legend=lambda step: legend(step) + notes)
    return scene


def _method_scene(experiment: Experiment, trace: Trace, plane: Plane, theme: Theme) -> Scene:
    view, maps = experiment.view, experiment.map_view
    cloud = Cloud(plane, theme, maps.show_test, maps.point_labels)
    scene: Scene = experiment.record.part("figure").scene(trace, cloud, view)
    for panel in scene.panels.values():
        panel.hides_next = view.hide_next
    return scene

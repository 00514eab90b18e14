"""An animated GIF, written frame by frame: one palette, and only the pixels that change."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from guiapp.experiment.writing import replacing
from guiapp.export.job import Job
from guiapp.figures.artists import packed
from guiapp.figures.blitter import Blitter
from guiapp.figures.panel import Moment
from guiapp.figures.scene import Scene

_FRAME_MS = 80
_LEAST_MS = 20  # browsers slow down anything shorter
_END_MS = 2500
_PAPER, _UNCHANGED = 254, 255  # palette entries


def write_gif(job: Job, path: Path) -> None:
    if job.theme.transparent:
        job = replace(job, options=replace(job.options, background="light"))
    blitter = Blitter(job.sheet(job.steps))
    palette, paper = _palette(job, blitter), packed(job.theme.paper)
    colours = [*(palette.getpalette() or []), *[0] * 768][: 3 * _PAPER]
    screen = Image.new("P", (job.page.width, job.page.height))
    screen.putpalette([*colours, *paper.tobytes()[:3], 0, 0, 0])
    shown = np.zeros((screen.height, screen.width), np.uint32)

    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0})[0])
        for moment, milliseconds in _timeline(job, blitter.sheet.scene):
            pixels = blitter.render(moment).view(np.uint32)[..., 0]
            changed = np.flatnonzero(pixels != shown)
            if not len(changed):
                changed = np.zeros(1, np.intp)
            shown.ravel()[changed] = fresh = pixels.take(changed)
            nearest = _as_image(fresh).quantize(palette=palette, dither=Image.Dither.NONE)
            indices = np.full(pixels.shape, _UNCHANGED, np.uint8)
            indices.ravel()[changed] = np.where(fresh == paper, _PAPER, np.asarray(nearest)[0])
            top, bottom = (changed[[0, -1]] // pixels.shape[1]).tolist()
            frame = Image.fromarray(indices[top : bottom + 1])
            details = {"duration": milliseconds, "transparency": _UNCHANGED, "disposal": 1}
            file.writelines(GifImagePlugin.getdata(frame, (0, top), **details))
        file.write(b";")


def _timeline(job: Job, scene: Scene) -> Iterator[tuple[Moment, int]]:
    """Each frame, and how long it stays."""
    speed, steps = job.options.speed, job.steps
    between = int(1000 * scene.transition / speed / _FRAME_MS)
    dwell = max(_LEAST_MS, round(100 * scene.dwell / speed) * 10)
    for step in job.each_step():
        for frame in range(between if step - 1 in steps else 0):
            yield Moment(step, frame / between), _FRAME_MS
        yield Moment(step), _END_MS if step == steps[-1] else dwell


def _palette(job: Job, blitter: Blitter) -> Image.Image:
    steps = job.steps
    moments = Moment(steps[0]), Moment(steps[len(steps) // 2], 0.4), Moment(steps[-1])
    samples = [blitter.render(moment).view(np.uint32)[::2, ::2].flatten() for moment in moments]
    colours, counts = np.unique(np.concatenate(samples), return_counts=True)
    # Large areas count for more, but not so much that thin lines lose their colours.
    return _as_image(colours.repeat(np.sqrt(counts).astype(np.intp))).quantize(_PAPER)


def _as_image(colours: NDArray[np.uint32]) -> Image.Image:
    return Image.fromarray(colours.view(np.uint8).reshape(1, -1, 4)).convert("RGB")

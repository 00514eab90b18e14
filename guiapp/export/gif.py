"""An animated GIF, written frame by frame: one palette, and only the pixels that change."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from guiapp.experiment.writing import replacing
from guiapp.export.job import Job
from guiapp.figures.blitter import Blitter
from guiapp.figures.panel import Moment
from guiapp.figures.scene import Scene

_FRAME_MS = 80
_LEAST_MS = 20  # browsers slow down anything shorter
_END_MS = 2500
_EXACT, _UNCHANGED = 247, 255  # the palette has blends, then exact colours, then this


def write_gif(job: Job, path: Path) -> None:
    if job.theme.transparent:
        job = replace(job, options=replace(job.options, background="light"))
    blitter = Blitter(job.sheet(job.steps))
    palette, exact = _palette(job, blitter)
    colours = [*(palette.getpalette() or []), *[0] * 768][: 3 * _EXACT]
    screen = Image.new("P", (job.page.width, job.page.height))
    screen.putpalette([*colours, *_as_image(exact).tobytes(), 0, 0, 0])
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
            entries = np.array(nearest)[0]
            for entry, colour in enumerate(exact, start=_EXACT):
                entries[fresh == colour] = entry
            indices = np.full(pixels.shape, _UNCHANGED, np.uint8)
            indices.ravel()[changed] = entries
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


def _palette(job: Job, blitter: Blitter) -> tuple[Image.Image, NDArray[np.uint32]]:
    """The blends, and the commonest colours: as blends, two classes' pale regions would merge."""
    steps = job.steps
    moments = Moment(steps[0]), Moment(steps[len(steps) // 2], 0.4), Moment(steps[-1])
    samples = [blitter.render(moment).view(np.uint32)[::2, ::2].flatten() for moment in moments]
    colours, counts = np.unique(np.concatenate(samples), return_counts=True)
    # Large areas count for more, but not so much that thin lines lose their colours.
    blends = _as_image(colours.repeat(np.sqrt(counts).astype(np.intp))).quantize(_EXACT)
    return blends, colours[np.argsort(-counts)[: _UNCHANGED - _EXACT]]


def _as_image(colours: NDArray[np.uint32]) -> Image.Image:
    return Image.fromarray(colours.view(np.uint8).reshape(1, -1, 4)).convert("RGB")

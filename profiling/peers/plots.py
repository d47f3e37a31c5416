"""Error against time, and a picture of each engine's last frame."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.figure import Figure
from PIL import Image

from examples.mesh import Mesh
from peers.ratios import Comparison, front

STYLES = {
    "Sateen": ("#d62728", "o"),
    "Newton VBD": ("#1b7837", "s"),
    "Newton XPBD": ("#7fbf3f", "D"),
    "Newton semi-implicit": ("#17a2a8", "P"),
    "Newton Style3D": ("#8c6d31", "v"),
    "MuJoCo flex": ("#1f5fbf", "^"),
    "MuJoCo explicit flex": ("#e08214", "*"),
    "MuJoCo ipc": ("#8e44ad", "^"),
    "MuJoCo edges": ("#7fb2e5", "<"),
}


def _save(figure: Any, file: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110)
    Image.open(buffer).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(file, optimize=True)


def _draw_family(axes: Any, scene: Comparison, family: str) -> None:
    colour, marker = STYLES[family]
    for run in scene.runs:
        if run.setting.family() == family and run.time is not None and run.error is not None:
            style = {"marker": marker, "alpha": 0.3, "mew": 0} if run.status == "ok" else {"marker": "x"}
            axes.plot(1000 * run.time, run.error, color=colour, ms=5, **style)
    best = front(scene.runs, family)
    times, errors = [1000 * point.time for point in best], [point.error for point in best]
    axes.plot(times, errors, color=colour, marker=marker, ms=5, label=family)


def _draw_scene(axes: Any, scene: Comparison, clock: str) -> None:
    for family in scene.families():
        if family in STYLES:
            _draw_family(axes, scene, family)
    axes.axhline(scene.limit, color="grey", ls=":", label="limit of a right answer")
    axes.plot([], [], "x", color="grey", label="crossed, or another fault")
    axes.set(xscale="log", yscale="log", xlabel=f"{clock} time a frame, ms", ylabel=f"{scene.measure}, {scene.unit}")
    axes.set_title(f"{scene.scene}, {scene.vertices:,} vertices", fontsize=11)
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        steps = (1,) if high > 300 * low else (1, 3) if high > 10 * low else (1, 2, 3, 5, 7)
        axis.set_major_locator(ticker.LogLocator(subs=steps))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(ticker.NullFormatter())
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)


def plot_fronts(scenes: list[Comparison], clock: str, file: Path) -> None:
    figure = Figure(figsize=(max(3.6 * len(scenes), 8), 4), layout="constrained")
    legend: dict[str, Any] = {}
    for axes, scene in zip(figure.subplots(1, len(scenes), squeeze=False)[0], scenes, strict=True):
        _draw_scene(axes, scene, clock)
        legend |= {line.get_label(): line for line in axes.get_legend_handles_labels()[0]}
    labels = sorted(legend, key=lambda label: label not in STYLES)
    figure.legend([legend[label] for label in labels], labels, loc="outside lower center", ncols=5, frameon=False)
    _save(figure, file)


def plot_last_frames(rows: list[dict[str, Mesh]], file: Path) -> None:
    """A row for each scene, with its meshes by title."""
    columns = max(map(len, rows))
    figure = Figure(figsize=(3.2 * columns, 2.8 * len(rows)), layout="constrained")
    for row, meshes in enumerate(rows):
        points = np.concatenate([mesh.points for mesh in meshes.values()])[:, [0, 2, 1]]
        limits = np.stack([points.min(axis=0), points.max(axis=0)], axis=1)
        for column, (title, mesh) in enumerate(meshes.items()):
            axes = figure.add_subplot(len(rows), columns, row * columns + column + 1, projection="3d")
            axes.plot_trisurf(*mesh.points.T[[0, 2, 1]], triangles=mesh.triangles, color="#e8c9a0", linewidth=0)
            axes.set(xlim=limits[0], ylim=limits[1], zlim=limits[2])
            axes.set_box_aspect(np.ptp(limits, axis=1), zoom=1.2)
            axes.view_init(elev=15, azim=-70)
            axes.set_title(title, fontsize=8)
            axes.set_axis_off()
    _save(figure, file)

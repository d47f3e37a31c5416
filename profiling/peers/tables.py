"""The comparison in Markdown."""

from collections.abc import Iterable

from peers.ratios import Comparison, Match, Point, Run, front, with_less_error, within_limit
from peers.setting import Setting


def _number(value: float | None, scale: float = 1) -> str:
    if value is None:
        return ""
    return f"{scale * value:,.0f}" if scale * value >= 100 else f"{scale * value:.3g}"


def _table(heads: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])


def _point(point: Point | None, unit: str) -> str:
    if point is None:
        return "none"
    return f"{point.setting.label()}: {_number(point.time, 1000)} ms, {_number(point.error)} {unit}"


def _ratio(match: Match | None) -> str:
    return _number(match.ratio()) if match and match.ours else "-"


def _span(matches: list[Match]) -> str:
    ratios = sorted(match.ratio() for match in matches if match.ours)
    words = [" to ".join(dict.fromkeys(map(_number, (ratios[0], ratios[-1]))))] if ratios else []
    if unmatched := len(matches) - len(ratios):
        words.append(f"Sateen has no less error at {unmatched} of {len(matches)}")
    return "; ".join(words) or "-"


def _summary(scene: Comparison) -> str:
    ours = front(scene.runs, "Sateen")
    default = front([run for run in scene.runs if run.setting == Setting("Sateen")], "Sateen")
    rows = []
    for family in scene.peers():
        theirs = front(scene.runs, family)
        match = within_limit(theirs, ours, scene.limit)
        rows.append(
            [
                family,
                _point(match.peer if match else None, scene.unit),
                _point(match.ours, scene.unit) if match else "-",
                _ratio(match),
                _ratio(within_limit(theirs, default, scene.limit)),
                _span(with_less_error(theirs, ours)),
            ]
        )
    cheapest = f"Its cheapest under {_number(scene.limit)} {scene.unit}"
    return _table(["Peer", cheapest, "Sateen's", "Ratio", "With Sateen's default", "Ratios along its front"], rows)


def _fronts(scene: Comparison) -> str:
    rows = [
        [family, _point(match.peer, scene.unit), _point(match.ours, scene.unit), _ratio(match)]
        for family in scene.peers()
        for match in with_less_error(front(scene.runs, family), front(scene.runs, "Sateen"))
    ]
    return _table(["Peer", "A setting on its front", "Sateen's cheapest with less error", "Ratio"], rows)


def row_of(run: Run) -> list[str]:
    figures = [_number(run.figures.get("stretch"), 100), _number(run.figures.get("crossed_frames"))]
    outcome = [run.status, _number(run.time, 1000), _number(run.error), *figures, run.note.replace("|", "/")]
    return [run.setting.family(), run.setting.label(), *outcome]


def _runs(scene: Comparison) -> str:
    heads = ["Engine", "Setting", "Status", "ms", f"Error, {scene.unit}", "Stretch, %", "Crossed frames", "Note"]
    return _table(heads, map(row_of, scene.runs))


def markdown(scenes: list[Comparison], preface: str) -> str:
    parts = ["# Sateen and its peers", preface]
    for scene in scenes:
        parts += [f"## {scene.scene}", f"{scene.vertices:,} vertices, {scene.frames} frames: the {scene.measure}."]
        # The hang checks the fabric's mapping, and is no race.
        if scene.scene != "hang":
            parts += [_summary(scene), _fronts(scene)]
        parts.append(_runs(scene))
    return "\n\n".join(parts) + "\n"

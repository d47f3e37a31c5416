"""Error-time fronts, and how many times faster Sateen is."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from peers.setting import Setting


@dataclass(frozen=True)
class Run:
    setting: Setting
    status: str  # only an "ok" run counts, and it has both a time and an error
    time: float | None = None  # s a frame
    error: float | None = None
    figures: dict[str, float] = field(default_factory=dict)
    note: str = ""


@dataclass(frozen=True)
class Point:
    time: float
    error: float
    setting: Setting = field(compare=False)


@dataclass(frozen=True)
class Match:
    peer: Point
    ours: Point | None  # None if no setting of Sateen's is good enough

    def ratio(self) -> float:
        return self.peer.time / self.ours.time if self.ours else 0


def front(runs: Iterable[Run], family: str) -> list[Point]:
    """From the cheapest to the most accurate: the runs of a family that no other beats in both time and error."""
    points = [
        Point(run.time, run.error, run.setting)
        for run in runs
        if run.setting.family() == family and run.status == "ok" and run.time is not None and run.error is not None
    ]
    best: list[Point] = []
    for point in sorted(points, key=lambda point: (point.time, point.error)):
        if not best or point.error < best[-1].error:
            best.append(point)
    return best


def cheapest_under(points: list[Point], error: float) -> Point | None:
    return min((point for point in points if point.error < error), key=lambda point: point.time, default=None)


def with_less_error(peer: list[Point], ours: list[Point]) -> list[Match]:
    """Each point of a peer's front, against Sateen's cheapest setting with less error."""
    return [Match(point, cheapest_under(ours, point.error)) for point in peer]


def within_limit(peer: list[Point], ours: list[Point], limit: float) -> Match | None:
    """The cheapest setting of each that is under the limit, or None if the peer has none."""
    point = cheapest_under(peer, limit)
    return Match(point, cheapest_under(ours, limit)) if point else None


@dataclass(frozen=True)
class Comparison:
    """Every run of one scene."""

    scene: str
    vertices: int
    frames: int
    measure: str  # what `error` is
    unit: str
    limit: float  # the error under which an answer is right
    runs: list[Run]

    def families(self) -> list[str]:
        return list(dict.fromkeys(run.setting.family() for run in self.runs))

    def peers(self) -> list[str]:
        return [family for family in self.families() if not family.startswith("Sateen")]

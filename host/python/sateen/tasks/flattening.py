"""A robot spreads out a crumpled towel."""

from typing import NamedTuple

import numpy as np

from sateen import laundry
from sateen.tasks._hands import Hands
from sateen.tasks._picker_tasks import Flatten
from sateen.tasks._task import Layout, Steps
from sateen.tasks.measures import in_space, on_plane, unit
from sateen.tasks.towels import CORNERS

_CLEAR = 0.03  # m of room round a corner that is easily taken
_APART = 0.16  # m between two grippers that work side by side


class _Corner(NamedTuple):
    number: int
    place: complex  # to pinch
    inwards: complex
    room: float  # m between the fingers' line and other parts of the towel
    is_buried: bool
    face: int  # 1 if its front is up, and else -1


def _worth(corner: _Corner) -> float:
    return corner.room - 0.02 * corner.is_buried


class FlattenTowel(Flatten):
    robot = "duo"
    seconds = 80
    dwell = 0.5

    def scene(self) -> Layout:
        return Layout([self.laundry(laundry.towel, "terry", *CORNERS)])

    def expert(self, hands: Hands) -> Steps:
        """It holds up two neighbouring corners and lays the towel down by dragging, again and again."""
        while True:
            held = yield from self._take_two(hands)
            if held and all(hands.grips[arm].cloths for arm in held):
                yield from self._lay_out(hands, held)
            yield from hands.release([arm for arm in (0, 1) if hands.openings[arm] == 0])
            yield from hands.wait(self.dwell)

    def _corners(self, hands: Hands) -> list[_Corner]:
        flat, places, heights = on_plane(self.item.flat), on_plane(hands.cloths[0]), hands.cloths[0][:, 2]
        corners = []
        for number, name in enumerate(CORNERS):
            vertex = self.item.landmarks[name]
            away = np.abs(flat - flat[vertex])
            inwards = unit(places[away < 0.06].mean() - places[vertex])
            place, others = places[vertex] + 0.032 * inwards, away > 0.11
            distances = np.abs(places[others, None] - place - 0.035 * inwards * np.linspace(-1, 1, 5))
            is_buried = bool(((distances.min(axis=1) < 0.015) & (heights[others] > heights[away < 0.05].mean())).any())
            own, now = (each[away < 0.06] - each[away < 0.06].mean() for each in (flat, places))
            face = 1 if abs((np.conj(own) * now).sum()) > abs((own * now).sum()) else -1
            corners.append(
                _Corner(number, place, inwards, float(distances.min(axis=0).clip(max=0.04).mean()), is_buried, face)
            )
        return corners

    def _take(self, hands: Hands, corners: dict[int, _Corner]) -> Steps:
        """Returns whether each of those arms holds its corner."""
        places = {arm: corner.place for arm, corner in corners.items()}
        return (yield from hands.pinch(places, [corner.inwards for corner in corners.values()]))

    def _take_two(self, hands: Hands) -> Steps:
        """Returns the corners by arm, if it got two."""
        corners = self._corners(hands)
        pairs = [
            pair
            for pair in zip(corners, corners[1:] + corners[:1], strict=True)
            if abs((pair[0].place - pair[1].place).real) > _APART
        ]
        pair = max(pairs, key=lambda each: min(map(_worth, each)), default=None)
        if pair and min(map(_worth, pair)) > _CLEAR:
            both = dict(zip(hands.arms_for(pair[0].place, pair[1].place), pair, strict=True))
            return both if (yield from self._take(hands, both)) else None
        first = max(corners, key=_worth)
        (arm,) = hands.arms_for(first.place)
        hands.dismiss(1 - arm)
        if not (yield from self._take(hands, {arm: first})):
            return None
        side = np.sign(hands.bases[arm].real)
        turn = hands.twist({arm: np.angle(-side / first.inwards)})
        first = first._replace(inwards=first.inwards * np.exp(1j * turn[arm]))
        # Dragged along by it, the other corners come out: from one direction or another.
        for aside in (0, 0.16, -0.16):
            yield from hands.move({arm: in_space(-0.06 * side + 1j * aside, 0.32)}, 0.45, turns={} if aside else turn)
            yield from hands.move({arm: in_space(0.25 * side - 0.7j * aside, 0.03)}, 0.35)
            corners = self._corners(hands)
            second = max((corners[first.number - 1], corners[first.number - 3]), key=_worth)
            if _worth(second) > _CLEAR / 2 or not hands.grips[arm].cloths:
                break
        is_held = _worth(second) > 0 and (yield from self._take(hands, {1 - arm: second}))
        return {arm: first, 1 - arm: second} if is_held else None

    def _lay_out(self, hands: Hands, held: dict[int, _Corner]) -> Steps:
        """A pleat keeps the way that its cloth leaves it, so the towel must trail that way or double over."""
        sides = {arm: np.sign(hands.bases[arm].real) for arm in held}
        # Seen from above, a corner that lies face up has its next corner anticlockwise to the right of `inwards`.
        hand = {arm: 1 if (held[1 - arm].number - corner.number) % 4 == 1 else -1 for arm, corner in held.items()}
        trail = (
            np.sign(sum(-sides[arm] * hand[arm] * corner.face * (1 + corner.room) for arm, corner in held.items())) or 1
        )
        turns = hands.twist({arm: np.angle((1j * trail - sides[arm]) / corner.inwards) for arm, corner in held.items()})
        vertices = [on_plane(self.item.flat)[list(hands.grips[arm].vertices)] for arm in held]
        half = np.abs(vertices[0][:, None] - vertices[1]).min() / 2 + 0.005
        for y, height, speed in ((0.15, 0.33, 0.4), (-0.1, 0.05, 0.3), (-0.18, 0.012, 0.2)):
            yield from hands.move(
                {arm: in_space(sides[arm] * half + 1j * trail * y, height) for arm in held}, speed, turns=turns
            )
            turns = {}

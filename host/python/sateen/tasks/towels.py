"""A robot's tasks with towels."""

from collections.abc import Sequence

from sateen import laundry
from sateen._arguments import Reals
from sateen.tasks._hands import Hands
from sateen.tasks._picker_tasks import Fold
from sateen.tasks._task import Draw, Layout, Steps, in_space

_CORNERS = [f"corner_{k}" for k in range(4)]


def _unit(way: complex) -> complex:
    return way / abs(way)


class FoldTowel(Fold):
    robot = "duo"
    seconds = 12
    dwell = 0.5

    def scene(self) -> Layout:
        return Layout([self.laundry(laundry.towel, "terry", *_CORNERS)])

    def start(self, draw: Draw) -> Sequence[Reals]:
        return [draw.posed(draw.lying(self.item), (-20, 20), 0.03)]

    def expert(self, hands: Hands) -> Steps:
        near_a, near_b, far_b, far_a = map(hands.place_of, _CORNERS)
        across, along = _unit(near_b - near_a), _unit(far_a - near_a)
        a, b = hands.arms_for(near_a, near_b)
        inside = {a: 0.04 * across, b: -0.04 * across}
        grips = {a: near_a + inside[a] + 0.015 * along, b: near_b + inside[b] + 0.015 * along}
        yield from hands.pinch(grips, {a: across, b: across})
        ends = {
            a: in_space(far_a + inside[a] - 0.02 * along, 0.012),
            b: in_space(far_b + inside[b] - 0.02 * along, 0.012),
        }
        yield from hands.move(ends, 0.25, arch=0.3 * self.item.size)
        yield from hands.release([a, b])
        yield from hands.retreat()


class FlattenTowel(FoldTowel):
    pass


class HangTowel(FoldTowel):
    pass


class TakeFromPile(FoldTowel):
    pass

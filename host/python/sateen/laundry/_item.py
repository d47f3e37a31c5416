"""A piece of laundry."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sateen._arguments import Reals, whole_number
from sateen.laundry._cache import cached
from sateen.laundry._table import Table
from sateen.looks import Texture


@dataclass(frozen=True, eq=False)
class Item(Table):
    """It lies on the plane z = 0, around the origin. A garment is on its back, with its top towards +y."""

    kind: str
    """"sheet", "top", "dress", "skirt", "trousers" or "jumpsuit"."""
    flat: Reals
    """(vertices, 3), at rest."""
    landmarks: Mapping[str, int]
    """Vertices by name."""
    textures: Mapping[str | None, Texture] = field(default_factory=dict)
    """By panel, or under None for all of it."""
    _crumpled: dict[int, Reals] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<sateen.laundry.Item: a {self.kind} of {self.size:.2f} m and {len(self.flat)} vertices>"

    def crumpled(self, count: int) -> Reals:
        """(count, vertices, 3): lifted by a random vertex, and dropped. The first ones are the same for any count."""
        count = whole_number("count", count, 1)
        if count not in self._crumpled:
            self._crumpled[count] = cached(self, "crumpled", count, lambda: self.crumple(self.flat, count))
        return self._crumpled[count].copy()

"""How a task is defined. Lengths are metres on the table: its top is z = 0, and its middle the origin."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sateen import laundry
from sateen._arguments import Indices, Reals
from sateen._native import Error
from sateen.laundry import Item
from sateen.laundry._meshes import Fabric
from sateen.tasks._settings import Settings

if TYPE_CHECKING:
    from sateen.tasks._hands import Hands

Score: TypeAlias = tuple[Reals, NDArray[np.bool_]]
# An expert's script, which yields once for each step.
Steps: TypeAlias = Generator[None, None, Any]


def on_plane(points: Reals) -> NDArray[np.complex128]:
    """Positions on the table as x + iy, so that a product turns them."""
    return np.asarray(points[..., 0] + 1j * points[..., 1], dtype=np.complex128)


def in_space(places: Any, heights: Any) -> Reals:
    """Points at those places of the plane."""
    return np.stack(np.broadcast_arrays(np.real(places), np.imag(places), heights), axis=-1).astype(np.float64)


class Layout(NamedTuple):
    cloths: Sequence[Item]
    props: Sequence[Mapping[str, Any]] = ()
    """Spheres, capsules, cylinders and boxes that stand still, written as a scene's colliders."""

    @property
    def firsts(self) -> Indices:
        """Each cloth's first vertex in a world, and last their number."""
        return np.cumsum([0, *(len(item.flat) for item in self.cloths)], dtype=np.int32)


@dataclass(frozen=True)
class Cloths:
    """The cloths of all worlds, as they are now."""

    points: Sequence[Reals]
    """For each cloth of the layout: (worlds, vertices, 3)."""
    coverage: Callable[[], Reals]
    """Per world: the area that they cover, over that of their flat shapes at the origin."""


class Draw:
    """Chance, for one episode's start. It draws the same numbers whatever is randomised."""

    def __init__(self, generator: np.random.Generator, settings: Settings, lying: str) -> None:
        self.generator = generator
        self._settings, self._lying = settings, settings.start or lying

    def lying(self, item: Item) -> Reals:
        """Flat or crumpled, as the task or its settings say."""
        count = self._settings.crumpled_starts if self._lying == "crumpled" else 1
        chosen = self.generator.integers(count)
        return np.asarray(item.crumpled(count)[chosen]) if self._lying == "crumpled" else item.flat

    def posed(self, points: Reals, turn: tuple[float, float] = (0, 360), shift: float = 0) -> Reals:
        """Turned by some degrees in that range, and shifted by up to that along x and y."""
        angle, way = self.generator.uniform(*turn), complex(*self.generator.uniform(-shift, shift, 2))
        if not self._settings.randomises("pose"):
            angle, way = (0 if turn[0] <= 0 <= turn[1] else sum(turn) / 2), 0
        return in_space(np.exp(1j * np.radians(angle)) * on_plane(points) + way, points[:, 2])


class Task(ABC):
    """Subclass it, and give the class to register(), or to `sateen collect` as FILE.py:CLASS."""

    instruction = ""
    """In words, for policies that read."""
    robot: Any = "duo"
    """Unless the settings name another. "pickers" are two points that hold cloth without friction."""
    arms = 2
    seconds = 20.0
    """The longest episode."""
    dwell = 0.5
    """Seconds on end for which it must succeed with empty hands."""
    lying = "flat"
    view = ((0.0, 0.0, 1.6), (0.0, 0.0, 0.0))
    """The eye and the target of the pickers' camera, in the cloth's size."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.steps = max(round((settings.seconds or self.seconds) * settings.fps), 1)
        self.layout = self.scene()
        if not isinstance(self.layout, Layout) or not self.layout.cloths:
            raise Error(f"{type(self).__name__}.scene() must return a Layout with at least one cloth")
        self.item = self.layout.cloths[0]

    def laundry(self, make: Callable[..., Item], fabric: Fabric, *needs: str, **keys: Any) -> Item:
        """What `make` gives, unless the settings have a garment or a mesh, which must then have those landmarks."""
        settings, options = self.settings, self.settings.options
        if settings.garment is not None:
            item = settings.garment if isinstance(settings.garment, Item) else laundry.load(settings.garment, options)
        elif settings.mesh is not None:
            item = laundry.from_mesh(settings.mesh, settings.size, settings.fabric or fabric, options)
        else:
            sized = {} if settings.size is None else {"size" if make is laundry.towel else "length": settings.size}
            item = make(**keys | sized, fabric=settings.fabric or fabric, options=options)
        if missing := [name for name in needs if name not in item.landmarks]:
            raise Error(f"{type(self).__name__} needs the landmarks {missing}, which this {item.kind} lacks")
        return item

    @abstractmethod
    def scene(self) -> Layout:
        """It is called once."""

    def start(self, draw: Draw) -> Sequence[Reals]:
        """Where each cloth's vertices lie as an episode begins."""
        return [draw.posed(draw.lying(item), shift=0.1 * item.size) for item in self.layout.cloths]

    @abstractmethod
    def success(self, cloths: Cloths) -> Score:
        """Per world: the progress, from 0 to 1, and whether the goal is met."""

    def expert(self, hands: "Hands") -> Steps:
        """A script for one episode of one world."""
        raise Error(f"{type(self).__name__} has no expert: give it one, or run a policy of your own")

"""Independent worlds, stepped together."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._archives import Format, read_archive, write_archive
from sateen._arguments import (
    Indices,
    Reals,
    Stream,
    Values,
    capsule_on_gpu,
    integers,
    naming,
    numbers,
    on_host,
    one_each,
    rows,
    selection,
    wait_for,
    whole_number,
)
from sateen._native import Error
from sateen._scenes import Encoder, Scene, read_scenes

Fabric: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]

_QUANTITIES = ("positions", "velocities", "forces")  # in the engine's order
STATE_FILE = Format("stored state", 1)


@dataclass(frozen=True, eq=False)
class State:
    """What Simulation.save() took from some worlds. It never changes."""

    worlds: tuple[int, ...]
    _saved: tuple[_native.WorldState, ...] = field(repr=False)

    def __len__(self) -> int:
        return len(self.worlds)


class Findings(NamedTuple):
    """What a frame shows, with an entry for each world."""

    crossings: Indices  # places where cloth is through cloth or a collider
    conflicts: Indices  # vertices that were left no room during the frame
    penetration: Reals  # m: of the deepest crossing
    strain: Reals  # of the most stretched edge
    residual: Reals  # m/s: what a substep left unsolved
    tolerance: Reals  # m/s: the residual that the solver aims at


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def _owners(offsets: Indices, items: Indices) -> Indices:
    return (np.searchsorted(offsets, items, side="right") - 1).astype(np.int32)


class _Topology:
    """Of one revision of an engine."""

    def __init__(self, core: _native.Engine) -> None:
        self.revision = core.revision()
        self.offsets: Indices = _read_only(core.offsets())
        self._worlds = list(zip(core.scenes(), self.offsets, strict=False))

    @cached_property
    def triangles(self) -> tuple[Indices, Indices]:
        each = [scene.triangles() + first for scene, first in self._worlds]
        return _read_only(np.concatenate(each)), _read_only(np.cumsum([0, *map(len, each)], dtype=np.int32))

    @cached_property
    def segments(self) -> Indices:
        return _read_only(np.concatenate([scene.segments() + first for scene, first in self._worlds]))


class Simulation:
    """One world for each scene, which is the path of a scene file or the same as a dict.

    Vertices and colliders count through all worlds, and `offsets` and `collider_offsets` split them. The arguments
    `worlds`, `vertices` and `colliders` take indices or a mask, and None means all. `colliders` also takes names, which
    choose from every world. Values follow the order of the choice. A call that raises has changed nothing.

    A call first waits for the CUDA `stream`, if one is given, and has finished when it returns.
    """

    def __init__(self, scenes: Scene | Iterable[Scene], device: str = "auto", threads: int = 0) -> None:
        """`device` is "auto", "cpu", "cuda" or "cuda:N". "cuda:all" or "cuda:0,1" share the worlds among GPUs.

        0 `threads` takes all that the process may use.
        """
        if not isinstance(device, str):
            raise TypeError(f'device is {device!r}: give "auto", "cpu", "cuda" or "cuda:N"')
        threads = whole_number("threads", threads, 0, 65536)
        self._core = _native.Engine(read_scenes(scenes), device, threads)
        self._known = _Topology(self._core)
        self._fps: Reals = np.array([scene.fps for scene in self._core.scenes()])
        # Per world: how often its cloth was put somewhere else at once.
        self._jumps = np.zeros(len(self), dtype=np.int64)

    def __len__(self) -> int:
        return len(self._fps)

    def __repr__(self) -> str:
        return f"<sateen.Simulation of {len(self)} worlds and {self.offsets[-1]} vertices on {self.device}>"

    def step(self, frames: int = 1, *, stream: Stream = None) -> None:
        """Advances every world that has not stopped. Other threads run meanwhile, and Ctrl-C acts between frames."""
        frames = whole_number("frames", frames, 0)
        wait_for(stream)
        for _ in range(frames):
            self._core.step()

    # Worlds

    @property
    def device(self) -> str:
        """The device in use, in words."""
        return self._core.device()

    @property
    def status(self) -> NDArray[np.str_]:
        """Per world: "ok" if all its frames so far can be used, or else its failure."""
        return np.array(self._core.statuses())

    @property
    def stopped(self) -> NDArray[np.bool_]:
        """Per world: whether the solver has failed, so that it stays at its last good frame."""
        return np.array(self._core.stopped())

    @property
    def findings(self) -> Findings:
        """Of the last frame."""
        crossings, conflicts, *measures = self._core.findings().T
        return Findings(crossings.astype(np.int32), conflicts.astype(np.int32), *measures)

    @property
    def warnings(self) -> list[list[str]]:
        """Per world: what was odd in its input, or has happened to it since."""
        return self._core.warnings()

    @property
    def time(self) -> Reals:
        """Per world: seconds since its start."""
        return np.array(self._core.frames(), dtype=np.float64) / self._fps

    @property
    def at_rest(self) -> NDArray[np.bool_]:
        """Per world: whether nothing has moved for a while."""
        return np.array(self._core.at_rest())

    def save(self, worlds: Values | None = None) -> State:
        """All that the worlds' future depends on: materials, colliders, attachments, time and multipliers too."""
        chosen = selection("worlds", worlds, len(self))
        return State(tuple(chosen.tolist()), tuple(self._core.save(chosen)))

    def restore(self, state: State, worlds: Values | None = None, *, stream: Stream = None) -> None:
        """Into the worlds that it came from, or others with the same meshes. One world's state may go into many."""
        if not isinstance(state, State):
            raise TypeError(f"state is a {type(state).__name__}: give what save() returned")
        wait_for(stream)
        chosen = selection("worlds", state.worlds if worlds is None else worlds, len(self))
        if len(state) not in (1, len(chosen)):
            raise Error(f"worlds names {len(chosen)}, but state holds {len(state)}: name one for each")
        with naming("state"):
            self._core.restore(chosen, state._saved * len(chosen) if len(state) == 1 else state._saved)
        self._jumps[chosen] += 1

    def store(self, path: str | os.PathLike[str], worlds: Values | None = None) -> None:
        """Writes what save() would take to a file, which takes the place of an earlier one only when it is whole."""
        write_archive(path, STATE_FILE, self._encoded(selection("worlds", worlds, len(self))))

    def load(self, path: str | os.PathLike[str], worlds: Values | None = None) -> None:
        """As restore(), from a file that store() wrote."""
        self._load(path, read_archive(path, STATE_FILE), worlds)

    def _encoded(self, worlds: Indices) -> dict[str, NDArray[Any]]:
        each = [np.frombuffer(_native.encode_state(self._core, world), np.uint8) for world in worlds.tolist()]
        return {"worlds": worlds} | {f"world_{place}": state for place, state in enumerate(each)}

    def _load(self, path: str | os.PathLike[str], arrays: Mapping[str, NDArray[Any]], worlds: Values | None) -> Indices:
        """Returns the chosen worlds."""
        count = len(arrays["worlds"])
        chosen = selection("worlds", arrays["worlds"] if worlds is None else worlds, len(self))
        with naming(os.fspath(path)):
            if count not in (1, len(chosen)):
                raise Error(f"worlds names {len(chosen)}, but the file holds {count}: name one for each")
            stored = [arrays[f"world_{place % count}"].tobytes() for place in range(len(chosen))]
            states = map(_native.decode_state, [self._core] * len(chosen), chosen.tolist(), stored)
            self.restore(State(tuple(chosen.tolist()), tuple(states)))
        return chosen

    def reset(self, worlds: Values | None = None, *, stream: Stream = None) -> None:
        """Makes them equal to fresh worlds with their present materials, bit for bit."""
        wait_for(stream)
        chosen = selection("worlds", worlds, len(self))
        self._core.reset(chosen)
        self._jumps[chosen] += 1

    # Vertices

    @property
    def offsets(self) -> Indices:
        """The first vertex of each world, and then the number of vertices."""
        return self._topology.offsets

    @property
    def triangles(self) -> Indices:
        """(triangles, 3) indices into `positions`."""
        return self._topology.triangles[0]

    @property
    def triangle_offsets(self) -> Indices:
        """The first triangle of each world, and then the number of triangles."""
        return self._topology.triangles[1]

    @property
    def segments(self) -> Indices:
        """(segments, 2) indices into `positions`: of strands and joins."""
        return self._topology.segments

    @property
    def revision(self) -> int:
        """It rises when cloth tears or particles change. Ask for `positions` and the other arrays anew then."""
        return self._core.revision()

    @property
    def _topology(self) -> _Topology:
        if self._known.revision != self.revision:
            self._known = _Topology(self._core)
        return self._known

    @property
    def positions(self) -> NDArray[np.float32]:
        """(vertices, 3). A read-only view that later calls overwrite: NumPy on the CPU, DLPack on a GPU."""
        return self._core.positions()

    @property
    def velocities(self) -> NDArray[np.float32]:
        """(vertices, 3), a view like `positions`."""
        return self._core.velocities()

    @property
    def contact_forces(self) -> NDArray[np.float32]:
        """(vertices, 3): of contact on each vertex, averaged over the last frame. A view like `positions`."""
        return self._core.contact_forces()

    @property
    def pin_forces(self) -> NDArray[np.float32]:
        """(vertices, 3): of pins and attachments on each vertex, likewise."""
        return self._core.pin_forces()

    def set_positions(self, positions: Values, worlds: Values | None = None, *, stream: Stream = None) -> None:
        """Puts all vertices of the worlds there at once. The way there is not certified."""
        self._jumps[self._set("positions", positions, worlds, stream)] += 1

    def set_velocities(self, velocities: Values, worlds: Values | None = None, *, stream: Stream = None) -> None:
        """One for each vertex of the worlds, or one for all."""
        self._set("velocities", velocities, worlds, stream)

    def set_forces(self, forces: Values, worlds: Values | None = None, *, stream: Stream = None) -> None:
        """In N: one for each vertex of the worlds, or one for all. They act until they are set again, or a reset."""
        self._set("forces", forces, worlds, stream)

    def _set(self, quantity: str, values: Values, worlds: Values | None, stream: Stream) -> Indices:
        """Returns the chosen worlds."""
        wait_for(stream)
        chosen = selection("worlds", worlds, len(self))
        capsule = capsule_on_gpu(values)
        with naming(quantity):
            if capsule is not None and self._core.set_from_gpu(_QUANTITIES.index(quantity), chosen, capsule):
                return chosen
        count = int(np.diff(self.offsets)[chosen].sum())
        given = rows(quantity, values, count, 3, one_for_all=quantity != "positions").astype(np.float32)
        with naming(quantity):
            getattr(self._core, f"set_{quantity}")(chosen, given)
        return chosen

    # Materials

    def fabric(self, world: int = 0, cloth: int | str = 0) -> dict[str, Any]:
        """A cloth's present fabric, with the keys that it has in a scene."""
        world = int(integers("world", whole_number("world", world, -(2**31)), len(self)))
        scene = self._core.scenes()[world]
        keys: dict[str, Any] = json.loads(_native.fabric_of(scene, _cloth_index(scene, cloth, world)))
        return keys

    def set_fabric(
        self, fabric: Fabric | Sequence[Fabric], worlds: Values | None = None, cloth: int | str | None = None
    ) -> None:
        """Changes one cloth of the worlds, or all, without a rebuild.

        `fabric` is a preset's name, a fabric's file, a dict of the keys to change, or a list with one of those for
        each world.
        """
        chosen = selection("worlds", worlds, len(self)).tolist()
        texts = _fabric_texts(fabric, len(chosen))
        scenes = self._core.scenes()
        changes = [
            (world, index, text)
            for world, text in zip(chosen, texts, strict=True)
            for index in _cloth_indices(scenes[world], cloth, world)
        ]
        if changes:
            _native.set_fabrics(self._core, *zip(*changes, strict=True))

    def set_friction(self, friction: Values, colliders: Values | None = None) -> None:
        """One value for each collider, or one for all. A cloth's friction is a key of its fabric."""
        chosen = self._colliders(colliders)
        values = one_each("friction", numbers("friction", friction), len(chosen))
        offsets = self.collider_offsets
        worlds = _owners(offsets, chosen)
        _native.set_friction(self._core, worlds.tolist(), (chosen - offsets[worlds]).tolist(), values.tolist())

    # Colliders

    @property
    def collider_offsets(self) -> Indices:
        """The first collider of each world, and then the number of colliders."""
        return self._core.collider_offsets()

    @property
    def collider_names(self) -> list[str]:
        return [name for scene in self._core.scenes() for name in scene.collider_names]

    @property
    def collider_poses(self) -> Reals:
        """(colliders, 7): position and quaternion. A copy."""
        return self._core.colliders()[:, :7].copy()

    @property
    def collider_velocities(self) -> Reals:
        """(colliders, 6): velocity, of a free body's centre of mass or else of the origin, and spin in rad/s."""
        return self._core.colliders()[:, 7:13].copy()

    @property
    def collider_wrenches(self) -> Reals:
        """(colliders, 6): force and torque on each, in world axes, about its origin, averaged over the last frame."""
        return self._core.colliders()[:, 13:].copy()

    def move_colliders(self, poses: Values, colliders: Values | None = None, *, stream: Stream = None) -> None:
        """Moves them over the next frame, after which they stay. It ends their own motion, until a reset.

        A pose is a position and a quaternion, or a position alone.
        """
        wait_for(stream)
        chosen = self._colliders(colliders)
        ends = self._poses(poses, chosen)
        with naming("colliders"):
            self._core.steer(chosen, ends)

    def place_colliders(
        self, poses: Values, colliders: Values | None = None, velocities: Values | None = None, *, stream: Stream = None
    ) -> None:
        """Puts them there at once, through whatever is in the way. `velocities` are for free bodies; by default 0."""
        wait_for(stream)
        chosen = self._colliders(colliders)
        speeds = rows("velocities", np.zeros(6) if velocities is None else velocities, len(chosen), 6)
        states = np.hstack([self._poses(poses, chosen), speeds])
        with naming("colliders"):
            self._core.place(chosen, states)

    @property
    def attachments(self) -> Indices:
        """Per vertex: the collider that holds it, or -1. A copy."""
        return self._core.attachments()

    def attach(self, vertices: Values, colliders: Values, *, stream: Stream = None) -> None:
        """Each vertex follows a collider of its world from where it is now: one for each, one for all, or a name."""
        wait_for(stream)
        chosen = selection("vertices", vertices, self.offsets[-1])
        offsets = self.collider_offsets
        worlds = _owners(self.offsets, chosen)
        if isinstance(colliders, str):
            holders = self._named_in(colliders, worlds)
        else:
            holders = one_each("colliders", integers("colliders", colliders, offsets[-1]), len(chosen))
        for stray in np.flatnonzero(_owners(offsets, holders) != worlds)[:1]:
            raise Error(
                f"colliders names {holders[stray]} for vertex {chosen[stray]}: give one of world {worlds[stray]}"
            )
        with naming("vertices and colliders"):
            self._core.attach(chosen, holders)

    def detach(self, vertices: Values | None = None, *, stream: Stream = None) -> None:
        """Lets them go. Those that nothing holds stay as they are."""
        wait_for(stream)
        chosen = selection("vertices", vertices, self.offsets[-1])
        held = chosen[self.attachments[chosen] >= 0]
        self._core.attach(held, np.full_like(held, -1))

    def _colliders(self, colliders: Values | None) -> Indices:
        """Names choose world after world, and within a world in the order given."""
        offsets = self.collider_offsets
        array = None if colliders is None else on_host("colliders", colliders)
        if array is not None and array.dtype.kind == "U":
            known = np.array(self.collider_names, dtype=str)
            matches = [np.flatnonzero(known == name) for name in array.ravel()]
            for name, found in zip(array.ravel(), matches, strict=True):
                if not len(found):
                    raise Error(f'colliders names "{name}": choose from {sorted(set(known.tolist()))}')
            array = np.concatenate(matches)
            array = array[np.argsort(_owners(offsets, array), kind="stable")]
        return selection("colliders", array, offsets[-1])

    def _named_in(self, name: str, worlds: Indices) -> Indices:
        named = self._colliders(name)
        owners = _owners(self.collider_offsets, named)
        counts = np.bincount(owners, minlength=len(self))
        for world in worlds[counts[worlds] != 1][:1]:
            raise Error(f'colliders is "{name}", and world {world} has {counts[world]} of that name: give indices')
        return named[np.searchsorted(owners, worlds)]

    def _poses(self, poses: Values, colliders: Indices) -> Reals:
        given = numbers("poses", poses)
        if given.shape[-1:] == (3,):
            return np.hstack([rows("poses", given, len(colliders), 3), self.collider_poses[colliders, 3:]])
        whole = rows("poses", given, len(colliders), 7)
        lengths = np.linalg.norm(whole[:, 3:], axis=1)
        for row in np.flatnonzero(np.abs(lengths - 1) > 0.01)[:1]:
            raise Error(f"poses[{row}] has a quaternion of length {lengths[row]:.3g}: give a unit w, x, y, z")
        # Dividing by a length that is 1 up to rounding would turn a collider that was told to keep its pose.
        whole[:, 3:] /= np.where(np.abs(lengths - 1) < 1e-14, 1, lengths)[:, None]
        return whole

    def _put_colliders(self, colliders: Sequence[Mapping[str, Any]], links: Reals, firsts: Indices) -> None:
        """Into every world, from its entry of `firsts` on. host/python/scenes.cpp describes `links`."""
        text, meshes = Encoder().encode("colliders", list(colliders))
        _native.put_colliders(self._core, text, meshes, np.ascontiguousarray(links), firsts.astype(np.int32))


def _cloth_index(scene: _native.Scene, cloth: int | str, world: int) -> int:
    names = scene.cloth_names
    if not isinstance(cloth, str):
        return int(integers("cloth", whole_number("cloth", cloth, -(2**31)), len(names)))
    if cloth not in names:
        raise Error(f'cloth is "{cloth}", but world {world} has {names}')
    return names.index(cloth)


def _cloth_indices(scene: _native.Scene, cloth: int | str | None, world: int) -> Iterable[int]:
    return range(len(scene.cloth_names)) if cloth is None else [_cloth_index(scene, cloth, world)]


def _fabric_text(name: str, fabric: object) -> str:
    if not isinstance(fabric, str | os.PathLike | Mapping):
        raise TypeError(f"{name} is a {type(fabric).__name__}: give a preset's name, or a dict of fabric keys")
    return Encoder().encode(name, fabric if isinstance(fabric, Mapping) else {"base": fabric})[0]


def _fabric_texts(fabric: Fabric | Sequence[Fabric], count: int) -> list[str]:
    if not isinstance(fabric, list | tuple | np.ndarray):
        return [_fabric_text("fabric", fabric)] * count
    if len(fabric) != count:
        raise Error(f"fabric lists {len(fabric)}: give one for each of the {count} worlds, or one for all")
    return [_fabric_text(f"fabric[{index}]", each) for index, each in enumerate(fabric)]

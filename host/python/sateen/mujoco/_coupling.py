"""A simulation and one MjData for each of its worlds, stepped as one."""

import copy
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

import mujoco
import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._arguments import Indices, Reals, Values, numbers, selection, to_numpy, whole_number
from sateen._native import Error
from sateen.mujoco._exchange import Exchange, state_of
from sateen.mujoco._linkage import Linkage
from sateen.mujoco._senses import Senses, after_forward
from sateen.mujoco._shapes import chosen_geoms, geom_index, shape_of
from sateen.mujoco._surfaces import frictions_of, name_of, shapes_in, surfaces_of, warn_of_flexes
from sateen.simulation import Simulation, State

_NO_POINTS = np.empty((0, 8))


@dataclass(frozen=True, eq=False)
class CoupledState:
    """What Coupling.save() took from some worlds, in both engines. It never changes."""

    _cloth: State
    # Whole, as what sleeps, and where, is no part of mj_getState.
    _bodies: tuple[mujoco.MjData, ...] = field(repr=False)
    _points: tuple[Reals, ...] = field(repr=False)
    _frictions: Reals = field(repr=False)
    _expected: Reals = field(repr=False)


class Coupling:
    """Adds the model's geoms to every world as colliders, on which the cloth pushes back.

    `geoms` are names or indices; by default all that MuJoCo collides. `restitution` is that of the geoms against
    cloth: one value, or some by geom.
    """

    def __init__(
        self,
        sim: Simulation,
        model: mujoco.MjModel,
        datas: Sequence[mujoco.MjData] | mujoco.MjData,
        *,
        geoms: Iterable[int | str] | None = None,
        restitution: float | Mapping[int | str, float] = 0.0,
    ) -> None:
        self._sim, self._model = sim, model
        self._datas = _checked_datas(sim, model, datas)
        self._steps = _steps_per_frame(sim, model)
        self._linkage = Linkage(model, chosen_geoms(model, geoms))
        self._exchange = Exchange(self._linkage, self._steps)
        self._reach = _longest_edges(sim)
        self._senses = Senses(self._linkage)
        self._first = [copy.copy(data) for data in self._datas]
        self._points = [_NO_POINTS] * len(sim)
        self._own_counts = np.diff(sim.collider_offsets)
        self._restitutions = _restitutions(model, restitution)
        warn_of_flexes(model)
        self._put_colliders()
        self._expected = np.zeros((len(sim), len(self._linkage.geoms), 6))
        self._left = [self._where(data) for data in self._datas]
        self._place(range(len(sim)))
        if len(self._senses.entries):
            after_forward(self._sense_in)

    @property
    def geoms(self) -> Indices:
        """The model's geoms that are colliders."""
        return self._linkage.geoms.copy()

    @property
    def colliders(self) -> Indices:
        """(worlds, geoms): the collider of each."""
        first = self._sim.collider_offsets[:-1] + self._own_counts
        return np.asarray(first[:, None] + np.arange(len(self._linkage.geoms)), dtype=np.int32)

    def step(self, frames: int = 1) -> None:
        """Advances both engines by whole frames. A world whose cloth has stopped stands still in both."""
        frames = whole_number("frames", frames, 0)
        if _steps_per_frame(self._sim, self._model) != self._steps:
            raise Error("the model's timestep has changed: set it back, or make a new Simulation and Coupling")
        for _ in range(frames):
            with _uninterrupted():
                self._step()

    def save(self, worlds: Values | None = None) -> CoupledState:
        """With MuJoCo's controls and applied forces."""
        self._follow_edits()
        cloth = self._sim.save(worlds)
        bodies = tuple(copy.copy(self._datas[world]) for world in cloth.worlds)
        points = tuple(self._points[world] for world in cloth.worlds)
        return CoupledState(cloth, bodies, points, self._frictions, self._expected[list(cloth.worlds)])

    def restore(self, state: CoupledState, worlds: Values | None = None) -> None:
        """As Simulation.restore()."""
        if not isinstance(state, CoupledState):
            raise TypeError(f"state is a {type(state).__name__}: give what Coupling.save() returned")
        if any(_sizes(body) != _sizes(self._first[0]) for body in state._bodies):
            raise Error("state was saved with another model: restore it into a coupling with the same")
        chosen = selection("worlds", state._cloth.worlds if worlds is None else worlds, len(self._sim))
        self._follow_model()
        self._sim.restore(state._cloth, chosen)
        if not np.array_equal(state._frictions, self._frictions):
            self._set_frictions(chosen)
        self._expected[chosen] = state._expected
        for place, world in enumerate(chosen):
            self._set(world, state._bodies[place % len(state._bodies)])
            self._points[world] = state._points[place % len(state._points)]

    def reset(self, worlds: Values | None = None) -> None:
        """Resets the cloth, and puts MuJoCo back as it was when it was coupled. Applied forces stay as they are."""
        chosen = selection("worlds", worlds, len(self._sim))
        self._follow_model()
        self._sim.reset(chosen)
        self._expected[chosen] = 0
        for world in chosen:
            data = self._datas[world]
            applied = data.xfrc_applied.copy(), data.qfrc_applied.copy()
            self._set(world, self._first[world])
            data.xfrc_applied[:], data.qfrc_applied[:] = applied
            self._points[world] = _NO_POINTS
        self._place(chosen.tolist())

    def _put_colliders(self) -> None:
        model, linkage = self._model, self._linkage
        linkage.read_shapes()
        frictions, poses = frictions_of(model, linkage.geoms), self._exchange.poses(self._datas[0])
        colliders = [
            {
                "name": name_of(model, geom),
                "friction": friction,
                "restitution": self._restitutions[geom],
                "translate": pose[:3],
                "rotate": _rotation_vector(pose[3:]),
                **shape_of(model, geom, margin),
            }
            for geom, pose, friction, margin in zip(
                linkage.geoms.tolist(), poses, frictions, linkage.margins, strict=True
            )
        ]
        links = np.column_stack(
            [linkage.first_modes, linkage.mode_counts, surfaces_of(model, linkage.geoms, linkage.axes)]
        )
        self._sim._put_colliders(colliders, links, self._own_counts)
        self._shapes, self._frictions = shapes_in(model, linkage.geoms), frictions
        _native.record_impulses(self._sim._core, self._steps)

    def _step(self) -> None:
        self._follow_edits()
        sim, colliders = self._sim, self.colliders
        worlds = np.flatnonzero(~sim.stopped)
        if not len(worlds):
            return
        last = sim.collider_wrenches[colliders] * (self._linkage.mode_counts > 0)[:, None]
        # A running mean. With the last wrench alone, a resting body chatters if a frame has only a step or two.
        expected = self._expected = (self._expected + last) / 2
        forecasts = [
            self._exchange.forecast(self._datas[world], expected[world], partial(self._is_near_cloth, int(world)))
            for world in worlds
        ]
        _native.follow_courses(
            sim._core,
            colliders[worlds].ravel(),
            np.concatenate([forecast.courses for forecast in forecasts]),
            np.tile(self._linkage.mode_counts, len(worlds)),
            np.concatenate([forecast.modes for forecast in forecasts]),
        )
        sim.step()
        impulses = _native.impulses(sim._core).reshape(-1, self._steps + 1, 6)[colliders]
        impulses[:, self._linkage.mode_counts == 0] = 0
        for world in np.flatnonzero(~sim.stopped):
            self._exchange.advance(self._datas[world], expected[world], impulses[world])
            self._left[world] = self._where(self._datas[world])
        if len(self._senses.touches):
            self._note_points(worlds)
        self._sense(worlds)

    def _note_points(self, worlds: NDArray[np.integer]) -> None:
        points = _native.contact_points(self._sim._core)
        for world in worlds:
            places = points[:, 0].astype(int) - self.colliders[world, 0]
            own = (places >= 0) & (places < len(self.geoms))
            self._points[world] = np.column_stack([self.geoms[places[own]], points[own, 1:]])

    def _sense(self, worlds: NDArray[np.integer]) -> None:
        if len(self._senses.entries) and len(worlds):
            wrenches = self._sim.collider_wrenches[self.colliders]
            for world in worlds:
                self._senses.read(self._datas[world], wrenches[world], self._points[world])

    def _sense_in(self, data: mujoco.MjData) -> None:
        self._sense(np.flatnonzero([own is data for own in self._datas]))

    def _is_near_cloth(self, world: int, points: Reals) -> bool:
        cloth = to_numpy(self._sim.positions)[self._sim.offsets[world] : self._sim.offsets[world + 1]]
        return any((np.linalg.norm(cloth - point, axis=1) < self._reach[world]).any() for point in points)

    def _where(self, data: mujoco.MjData) -> bytes:
        model = self._model
        return b"".join(
            each.tobytes() for each in (data.qpos, model.body_pos, model.body_quat, model.geom_pos, model.geom_quat)
        )

    def _follow_model(self) -> None:
        """New shapes build the worlds anew, which keep their state."""
        geoms = self._linkage.geoms
        if shapes_in(self._model, geoms) != self._shapes:
            self._put_colliders()
            self._place(range(len(self._sim)))
        elif not np.array_equal(frictions := frictions_of(self._model, geoms), self._frictions):
            self._frictions = frictions
            self._set_frictions(np.arange(len(self._sim)))

    def _set_frictions(self, worlds: NDArray[np.integer]) -> None:
        self._sim.set_friction(np.tile(self._frictions, len(worlds)), self.colliders[worlds].ravel())

    def _follow_edits(self) -> None:
        """Where the user has set qpos, or moved a body or a geom in the model, the colliders jump there too."""
        for world, data in enumerate(self._datas):
            if not np.isfinite(state_of(self._model, data)).all():
                raise Error(f"datas[{world}] holds a value that is not finite: mend it, or reset that world")
        self._follow_model()
        self._place([world for world, data in enumerate(self._datas) if self._where(data) != self._left[world]])

    def _place(self, worlds: Sequence[int]) -> None:
        if not worlds:
            return
        poses = np.concatenate([self._exchange.poses(self._datas[world]) for world in worlds])
        self._sim.place_colliders(poses, self.colliders[list(worlds)].ravel())
        for world in worlds:
            self._left[world] = self._where(self._datas[world])

    def _set(self, world: int, saved: mujoco.MjData) -> None:
        mujoco.mj_copyData(self._datas[world], self._model, saved)
        self._left[world] = self._where(saved)


def _sizes(data: mujoco.MjData) -> tuple[int, ...]:
    return data.nbuffer, data.narena, len(data.qpos), len(data.geom_xpos)


def _checked_datas(
    sim: Simulation, model: mujoco.MjModel, datas: Sequence[mujoco.MjData] | mujoco.MjData
) -> list[mujoco.MjData]:
    if not isinstance(sim, Simulation):
        raise TypeError(f"sim is a {type(sim).__name__}: give a sateen.Simulation")
    if not isinstance(model, mujoco.MjModel):
        raise TypeError(f"model is a {type(model).__name__}: give a mujoco.MjModel")
    listed = list(datas) if isinstance(datas, Iterable) else [datas]
    if not all(isinstance(data, mujoco.MjData) for data in listed):
        raise TypeError("datas holds something else than mujoco.MjData: give one for each world")
    if len({id(data) for data in listed}) != len(listed) or len(listed) != len(sim):
        raise Error(f"datas must hold a different MjData for each of the {len(sim)} worlds")
    if any(data.qpos.shape != (model.nq,) or len(data.geom_xpos) != model.ngeom for data in listed):
        raise Error("datas were made for another model: use mujoco.MjData(model)")
    return listed


def _steps_per_frame(sim: Simulation, model: mujoco.MjModel) -> int:
    """Raises unless the two engines agree on gravity and on time."""
    scenes = sim._core.scenes()
    gravity = model.opt.gravity * (not model.opt.disableflags & int(mujoco.mjtDisableBit.mjDSBL_GRAVITY))
    for world in np.flatnonzero(np.abs([scene.gravity for scene in scenes] - gravity).max(axis=1) > 1e-6)[:1]:
        raise Error(
            f"gravity is {list(scenes[world].gravity)} in world {world}, but {gravity.tolist()} in the model: "
            'make them equal; "up": "z" gives a scene MuJoCo\'s default'
        )
    if len({scene.fps for scene in scenes}) > 1:
        raise Error("the worlds of sim differ in time.fps: give all the same")
    steps = 1 / (scenes[0].fps * model.opt.timestep)
    whole = max(round(steps), 1)
    if abs(steps - whole) > 1e-6 * steps:
        raise Error(
            f"a frame is {steps:.6g} of the model's steps, and must be a whole number: "
            f"set time.fps to {1 / (whole * model.opt.timestep):.9g}, or change model.opt.timestep"
        )
    return int(whole)


def _restitutions(model: mujoco.MjModel, restitution: float | Mapping[int | str, float]) -> Reals:
    values = np.zeros(model.ngeom)
    for geom, value in restitution.items() if isinstance(restitution, Mapping) else [(None, restitution)]:
        number = numbers("restitution", value)
        if number.shape or not 0 <= number <= 1:
            raise Error(f"restitution is {value}: give a number from 0 to 1")
        values[slice(None) if geom is None else geom_index(model, "restitution", geom)] = number
    return values


def _longest_edges(sim: Simulation) -> list[float]:
    corners = to_numpy(sim.positions)[sim.triangles]
    lengths = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)
    return [float(own.max(initial=0)) for own in np.split(lengths, sim.triangle_offsets[1:-1])]


def _rotation_vector(quaternion: Reals) -> Reals:
    turn = np.empty(3)
    mujoco.mju_quat2Vel(turn, quaternion, 1)
    return np.degrees(turn)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Puts off Ctrl-C, which would leave one engine a frame ahead."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    caught: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if caught:
        handler(caught[0], None)

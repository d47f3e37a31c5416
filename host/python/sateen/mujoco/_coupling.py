"""A simulation and one MjData for each of its worlds, stepped as one."""

import copy
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import mujoco
import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._archives import read_archive, write_archive
from sateen._arguments import Indices, Reals, Values, numbers, rows, selection, to_numpy, whole_number
from sateen._native import Error
from sateen._signals import uninterrupted
from sateen.mujoco._binding import STATE, Binding
from sateen.mujoco._senses import Senses, after_forward
from sateen.mujoco._shapes import chosen_geoms, geom_index, links_of, own_axes, shape_of
from sateen.mujoco._surfaces import frictions_of, margins_of, name_of, shapes_in, surfaces_of, warn_of_flexes
from sateen.simulation import STATE_FILE, Simulation, State

_NO_POINTS = np.empty((0, 8))
_NO_CONTROLS = np.empty((0, 0))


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
        self._timestep, self._gravity = model.opt.timestep, _gravity_of(model)
        self._geoms = chosen_geoms(model, geoms)
        self._binding = Binding(model)
        self._scratches = [mujoco.MjData(model) for _ in range(min(len(sim), _native.usable_cores()))]
        self._reach = _longest_edges(sim)
        self._senses = Senses(model, self._geoms)
        self._first = [copy.copy(data) for data in self._datas]
        self._points = [_NO_POINTS] * len(sim)
        self._own_counts = np.diff(sim.collider_offsets)
        self._restitutions = _restitutions(model, restitution)
        self._expected = np.zeros((len(sim), len(self._geoms), 6))
        warn_of_flexes(model)
        self._put_colliders()
        if len(self._senses.entries):
            after_forward(self._sense_in)

    @property
    def sim(self) -> Simulation:
        return self._sim

    @property
    def model(self) -> mujoco.MjModel:
        return self._model

    @property
    def datas(self) -> list[mujoco.MjData]:
        return list(self._datas)

    @property
    def geoms(self) -> Indices:
        """The model's geoms that are colliders."""
        return self._geoms.copy()

    @property
    def colliders(self) -> Indices:
        """(worlds, geoms): the collider of each."""
        first = self._sim.collider_offsets[:-1] + self._own_counts
        return np.asarray(first[:, None] + np.arange(len(self._geoms)), dtype=np.int32)

    def step(self, frames: int = 1, worlds: Values | None = None, ctrl: Values | None = None) -> None:
        """Advances both engines by whole frames. A world whose cloth has stopped stands still in both.

        `ctrl` has a row for each of the worlds, which its controls reach at a steady rate by the last frame's end.
        """
        frames = whole_number("frames", frames, 0)
        chosen = selection("worlds", worlds, len(self._sim))
        controls = _NO_CONTROLS if ctrl is None else rows("ctrl", ctrl, len(chosen), self._model.nu)
        if not np.isclose(self._model.opt.timestep, self._timestep, rtol=1e-6, atol=0):
            raise Error("the model's timestep has changed: set it back, or make a new Simulation and Coupling")
        if not np.array_equal(self._gravity, _gravity_of(self._model)):
            _steps_per_frame(self._sim, self._model)
        self._follow_edits(chosen)
        running = chosen[~self._sim.stopped[chosen]] if frames and len(self._senses.entries) else chosen[:0]
        for left in range(frames, 0, -1):
            # Ctrl-C in a callback would leave one engine a frame ahead.
            with uninterrupted():
                self._core.step(chosen, controls, 1 / left)
        if len(self._senses.touches):
            self._note_points(running)
        self._sense(running)

    def save(self, worlds: Values | None = None) -> CoupledState:
        """With MuJoCo's controls and applied forces."""
        self._follow_edits(selection("worlds", worlds, len(self._sim)))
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
            mujoco.mj_copyData(self._datas[world], self._model, state._bodies[place % len(state._bodies)])
            self._points[world] = state._points[place % len(state._points)]
        self._core.accept(chosen)

    def reset(self, worlds: Values | None = None) -> None:
        """Resets the cloth, and puts MuJoCo back as it was when it was coupled. Applied forces stay as they are."""
        chosen = selection("worlds", worlds, len(self._sim))
        self._follow_model()
        self._sim.reset(chosen)
        self._expected[chosen] = 0
        for world in chosen:
            data = self._datas[world]
            applied = data.xfrc_applied.copy(), data.qfrc_applied.copy()
            mujoco.mj_copyData(data, self._model, self._first[world])
            data.xfrc_applied[:], data.qfrc_applied[:] = applied
            self._points[world] = _NO_POINTS
        self._core.place(chosen)

    def store(self, path: str | os.PathLike[str], worlds: Values | None = None) -> None:
        """As Simulation.store(), with MuJoCo's state."""
        if self._model.opt.enableflags & int(getattr(mujoco.mjtEnableBit, "mjENBL_SLEEP", 0)):
            raise Error("the model's bodies may sleep, which MuJoCo cannot write to a file: turn the flag sleep off")
        chosen = selection("worlds", worlds, len(self._sim))
        self._follow_edits(chosen)
        states = np.empty((len(chosen), mujoco.mj_stateSize(self._model, STATE)))
        for state, world in zip(states, chosen, strict=True):
            mujoco.mj_getState(self._model, self._datas[world], state, STATE)
        arrays = self._sim._encoded(chosen) | {"mujoco": states, "expected": self._expected[chosen]}
        write_archive(path, STATE_FILE, arrays)

    def load(self, path: str | os.PathLike[str], worlds: Values | None = None) -> None:
        """As Simulation.load(). Friction stays as it was stored, until that of the model changes."""
        arrays = read_archive(path, STATE_FILE)
        sizes = mujoco.mj_stateSize(self._model, STATE), len(self._geoms)
        if "mujoco" not in arrays or (arrays["mujoco"].shape[1], arrays["expected"].shape[1]) != sizes:
            raise Error(f"{os.fspath(path)} was not stored with this model: load it into a coupling with the same")
        self._follow_model()
        chosen = self._sim._load(path, arrays, worlds)
        self._expected[chosen] = arrays["expected"]
        for place, world in enumerate(chosen):
            mujoco.mj_setState(self._model, self._datas[world], arrays["mujoco"][place % len(arrays["mujoco"])], STATE)
            mujoco.mj_kinematics(self._model, self._datas[world])
            self._points[world] = _NO_POINTS
        self._core.accept(chosen)

    def _put_colliders(self) -> None:
        """The worlds are built anew, and keep their state."""
        model, geoms = self._model, self._geoms
        margins = margins_of(model, geoms)
        datas, scratches = ([data._address for data in each] for each in (self._datas, self._scratches))
        setup = links_of(model, geoms, margins), datas, scratches, self._own_counts.tolist(), self._reach, self._steps
        core = _native.Coupler(self._sim._core, self._binding.core, *setup)
        frictions, poses = frictions_of(model, geoms), core.poses(0)
        colliders = [
            {
                "name": name_of(model, geom),
                "friction": friction,
                "restitution": self._restitutions[geom],
                "translate": pose[:3],
                "rotate": _rotation_vector(pose[3:]),
                **shape_of(model, geom, margin),
            }
            for geom, pose, friction, margin in zip(geoms.tolist(), poses, frictions, margins, strict=True)
        ]
        links = np.column_stack([core.modes(), surfaces_of(model, geoms, own_axes(model, geoms))])
        self._sim._put_colliders(colliders, links, self._own_counts)
        self._shapes, self._frictions = shapes_in(model, geoms), frictions
        _native.record_impulses(self._sim._core, self._steps)
        expected = core.expected().reshape(self._expected.shape)
        expected[:] = self._expected
        self._core, self._expected = core, expected
        core.place(np.arange(len(self._sim), dtype=np.int32))

    def _note_points(self, worlds: NDArray[np.integer]) -> None:
        points = _native.contact_points(self._sim._core)
        for world in worlds:
            places = points[:, 0].astype(int) - self.colliders[world, 0]
            own = (places >= 0) & (places < len(self.geoms))
            self._points[world] = np.column_stack([self.geoms[places[own]], points[own, 1:8]])

    def _sense(self, worlds: NDArray[np.integer]) -> None:
        if len(self._senses.entries) and len(worlds):
            wrenches = self._sim.collider_wrenches[self.colliders]
            for world in worlds:
                self._senses.read(self._datas[world], wrenches[world], self._points[world])

    def _sense_in(self, data: mujoco.MjData) -> None:
        self._sense(np.flatnonzero([own is data for own in self._datas]))

    def _follow_model(self) -> None:
        if shapes_in(self._model, self._geoms) != self._shapes:
            self._put_colliders()
        elif not np.array_equal(frictions := frictions_of(self._model, self._geoms), self._frictions):
            self._frictions = frictions
            self._set_frictions(np.arange(len(self._sim)))

    def _set_frictions(self, worlds: NDArray[np.integer]) -> None:
        self._sim.set_friction(np.tile(self._frictions, len(worlds)), self.colliders[worlds].ravel())

    def _follow_edits(self, worlds: Indices) -> None:
        """Where the user has set qpos, or moved a body or a geom in the model, the colliders jump there too."""
        self._follow_model()
        self._core.follow_edits(worlds)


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


def _gravity_of(model: mujoco.MjModel) -> Reals:
    return np.asarray(model.opt.gravity * (not model.opt.disableflags & int(mujoco.mjtDisableBit.mjDSBL_GRAVITY)))


def _steps_per_frame(sim: Simulation, model: mujoco.MjModel) -> int:
    """Raises unless the two engines agree on gravity and on time."""
    scenes = sim._core.scenes()
    gravity = _gravity_of(model)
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

"""MuJoCo's flex. docs/peers.md derives the mapping of the fabric.

Methods: `flex` is its elastic shell, with the constraint solver's contacts; `ipc` is the same with `ipc="true"`;
`explicit flex` is the same under the Euler integrator; `edges` has edge constraints for a membrane. Options: `solver`
and `tolerance`, as in MJCF.
"""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import mujoco
import numpy as np

from examples.mesh import Floats
from peers.problem import Problem
from peers.setting import Setting

PIN_STIFFNESS = 1e5  # N/m: a pull of 1 N leaves a moving pin 0.01 mm behind


def _add(parent: Element, tag: str, **attributes: Any) -> Element:
    words = {name: " ".join(map(str, np.ravel(value).tolist())) for name, value in attributes.items()}
    return SubElement(parent, tag, words)


def _add_colliders(world: Element, problem: Problem) -> None:
    for collider in problem.colliders:
        shape = (
            {"size": [0, 0, 1], "zaxis": [0, 1, 0]} if collider["shape"] == "plane" else {"size": collider["radius"]}
        )
        # MuJoCo would take the larger friction of the two; the priority makes it take this mean.
        friction = np.sqrt(collider["friction"] * problem.fabric.friction)
        _add(world, "geom", type=collider["shape"], pos=collider["translate"], friction=friction, priority=1, **shape)


def _add_vertices(world: Element, problem: Problem) -> None:
    """As flexcomp does, but with masses by area. The ipc mode allows no hinge, so each moving pin slides on springs."""
    pinned = set(problem.pinned().tolist())
    for vertex, (point, mass) in enumerate(zip(problem.mesh.points, problem.masses(), strict=True)):
        body = _add(world, "body", name=f"v{vertex}", pos=point)
        if vertex in pinned and not problem.pins_move():
            continue
        _add(body, "inertial", pos=[0, 0, 0], mass=mass, diaginertia=[1e-9] * 3)
        stiffness = PIN_STIFFNESS if vertex in pinned else 0
        for axis in np.eye(3):
            _add(body, "joint", type="slide", axis=axis, stiffness=stiffness)


def _add_flex(root: Element, problem: Problem, method: str) -> None:
    fabric, count = problem.fabric, len(problem.mesh.points)
    flex = _add(
        _add(root, "deformable"),
        "flex",
        name="sheet",
        dim=2,
        # Layers rest one radius apart in the ipc mode, and two otherwise.
        radius=fabric.thickness if method == "ipc" else fabric.thickness / 2,
        body=[f"v{vertex}" for vertex in range(count)],
        element=problem.mesh.triangles,
        texcoord=problem.pattern(),
    )
    depth = np.sqrt(12 * fabric.bending / fabric.stretch)
    shell = {"young": fabric.stretch / depth, "poisson": 0, "thickness": depth, "damping": fabric.damping}
    if method == "edges":
        _add(flex, "elasticity", elastic2d="bend", **shell)
        _add(_add(root, "equality"), "flex", flex="sheet", solref=[0.002, 1], solimp=[0.99, 0.99, 0.001])
    else:
        _add(flex, "elasticity", elastic2d="both", shear=fabric.shear / depth, **shell)
    contact = (
        {"selfcollide": "auto"} if problem.self_contact else {"selfcollide": "none", "contype": 0, "conaffinity": 0}
    )
    _add(flex, "contact", ipc=str(method == "ipc").lower(), friction=fabric.friction, **contact)


def cloth_alone(problem: Problem, method: str) -> str:
    """As MJCF, to be attached to another model."""
    root = Element("mujoco")
    _add_vertices(_add(root, "worldbody"), problem)
    _add_flex(root, problem, method)
    return tostring(root, encoding="unicode")


def _mjcf(problem: Problem, setting: Setting) -> str:
    root = Element("mujoco")
    integrator = "Euler" if setting.method == "explicit flex" else "discrete"
    options = {"integrator": integrator, "tolerance": 1e-6, "iterations": setting.iterations or 400} | setting.options
    option = _add(root, "option", timestep=1 / (problem.fps * setting.substeps), gravity=problem.gravity, **options)
    # Or a run that blew up would start again from the flat sheet.
    _add(option, "flag", autoreset="disable")
    _add(root, "size", memory="4G")
    world = _add(root, "worldbody")
    _add_colliders(world, problem)
    _add_vertices(world, problem)
    _add_flex(root, problem, setting.method)
    return tostring(root, encoding="unicode")


class Engine:
    def __init__(self, problem: Problem, setting: Setting, cache: Path, device: str) -> None:
        self._model = mujoco.MjModel.from_xml_string(_mjcf(problem, setting))
        self._data = mujoco.MjData(self._model)
        self._substeps = setting.substeps
        self._speed_kept = np.exp(-problem.fabric.drag * self._model.opt.timestep)
        self._pinned = problem.pinned()
        moves = problem.pin_path(setting.substeps) - problem.mesh.points[self._pinned] if problem.pins_move() else None
        self._pin_moves = None if moves is None else iter(moves)
        # The first touch of its memory is part of the set-up.
        mujoco.mj_forward(self._model, self._data)

    def step(self) -> None:
        for _ in range(self._substeps):
            if self._pin_moves is not None:
                self._model.qpos_spring.reshape(-1, 3)[self._pinned] = next(self._pin_moves)
            mujoco.mj_step(self._model, self._data)
            self._data.qvel *= self._speed_kept  # the drag, as a flex's joints may have no damping

    def positions(self) -> Floats:
        """After a step `flexvert_xpos` is still that of its start, so they come from the joints."""
        bodies = self._model.flex_vertbodyid
        points = np.array(self._model.body_pos[bodies], dtype=np.float64)
        points[self._model.body_dofnum[bodies] > 0] += self._data.qpos.reshape(-1, 3)
        return points

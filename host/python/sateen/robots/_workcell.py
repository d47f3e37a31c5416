"""Puts a robot, a table and a task's props into one model. The robot's files stay as they are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import mujoco
import numpy as np

from sateen._native import Error
from sateen.robots._description import Arm, Robot, spec_of

_Geom, _Joint = mujoco.mjtGeom, mujoco.mjtJoint
_TABLE = (0.65, 0.5, 0.02)  # half its sides
# Cloth on varnished wood. MuJoCo's default of 1 would hold a towel as fast as the fingers do.
TABLE_FRICTION = 0.5
_HULL_POINTS = 32
_PROP_TYPES = {"sphere": _Geom.mjGEOM_SPHERE, "capsule": _Geom.mjGEOM_CAPSULE, "cylinder": _Geom.mjGEOM_CYLINDER}
# The joints of a floating hand, with their stiffness in N/m or N m.
_GANTRY = (
    *((f"slide_{axis}", _Joint.mjJNT_SLIDE, "xyz".index(axis), 5000) for axis in "xyz"),
    *((f"turn_{axis}", _Joint.mjJNT_HINGE, "xyz".index(axis), 100) for axis in "zyx"),
)


@dataclass(frozen=True)
class Workcell:
    robot: Robot  # with the names that the model has
    model: mujoco.MjModel
    table: int  # its geom


def _turn(start: Sequence[float], end: Sequence[float]) -> Any:
    first, second, turn = np.empty(4), np.empty(4), np.empty(4)
    mujoco.mju_quatZ2Vec(first, np.array(start, dtype=float))
    mujoco.mju_quatZ2Vec(second, np.array(end, dtype=float))
    mujoco.mju_mulQuat(turn, second, first * [1, -1, -1, -1])
    return turn


def _hang_from_gantry(spec: mujoco.MjSpec, robot: Robot, arm: Arm, x: float) -> Arm:
    hand, prefix = spec_of(robot.model), f"{arm.name}_"
    if len(hand.worldbody.bodies) != 1:
        raise Error(f"{robot.model} must hold one hand and nothing else, as floating is set")
    root = hand.worldbody.bodies[0]
    root.pos, root.quat = [0, 0, 0], _turn(arm.approach, (0, 0, -1))
    for body in hand.bodies:
        body.gravcomp = 1
    carriage = spec.worldbody.add_body(name=f"{prefix}carriage", pos=np.add(robot.centre, (x, 0, 0.3)))
    for name, kind, axis, stiffness in _GANTRY:
        carriage.add_joint(name=prefix + name, type=kind, axis=np.eye(3)[axis], armature=0.02)
        servo = spec.add_actuator(name=prefix + name, target=prefix + name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        servo.set_to_position(kp=stiffness, dampratio=1)
    spec.option = hand.option
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    carriage.add_frame().attach_body(root, prefix, "")
    return replace(arm, tool=prefix + arm.tool, fingers=[prefix + finger for finger in arm.fingers])


def _floating(robot: Robot) -> tuple[mujoco.MjSpec, Robot]:
    spec = mujoco.MjSpec()
    places = 0.5 * (np.arange(len(robot.arms)) - (len(robot.arms) - 1) / 2)
    arms = [_hang_from_gantry(spec, robot, arm, x) for arm, x in zip(robot.arms, places, strict=True)]
    return spec, replace(robot, arms=arms)


def _clear_table(spec: mujoco.MjSpec, robot: Robot) -> None:
    """Takes away loose things that the file has for a task of its own."""
    own = {name for arm in robot.arms for name in arm.fingers}
    for key in list(spec.keys):
        spec.delete(key)
    for body in list(spec.worldbody.bodies):
        is_loose = any(joint.type == _Joint.mjJNT_FREE for joint in body.joints)
        if is_loose and not own & {part.name for part in body.find_all("body")}:
            spec.delete(body)


def _add_prop(spec: mujoco.MjSpec, prop: Mapping[str, Any], centre: Sequence[float]) -> None:
    shape = prop.get("shape")
    if shape != "box" and shape not in _PROP_TYPES:
        raise Error(f"a prop has the shape {shape!r}: with a robot, choose from {['box', *_PROP_TYPES]}")
    turn = np.array([1.0, 0, 0, 0])
    mujoco.mju_quatIntegrate(turn, np.radians(prop.get("rotate", (0, 0, 0))), 1)
    if shape == "box":
        size = np.array(prop["size"]) / 2
    else:
        size = np.array([prop["radius"], prop.get("length", 0) / 2, 0])
        mujoco.mju_mulQuat(turn, turn.copy(), _turn((0, 0, 1), (0, 1, 0)))
    kind = _PROP_TYPES.get(shape, _Geom.mjGEOM_BOX)
    place = np.add(centre, prop.get("translate", (0, 0, 0)))
    geom = spec.worldbody.add_geom(name=prop.get("name", ""), type=kind, size=size, pos=place, quat=turn, priority=1)
    geom.friction[0], geom.rgba = prop.get("friction", 0.4), (0.7, 0.71, 0.73, 1)


def _furnish(spec: mujoco.MjSpec, robot: Robot) -> str:
    """Adds a table and two cameras, where the file has none. Returns the table's name."""
    name = robot.table or "sateen_table"
    if robot.table is None:
        top = np.subtract(robot.centre, (0, 0, _TABLE[2]))
        spec.worldbody.add_geom(name=name, type=_Geom.mjGEOM_BOX, size=_TABLE, pos=top, rgba=(0.8, 0.74, 0.62, 1))
    tables = [geom for geom in spec.geoms if geom.name == name]
    if not tables:
        raise Error(f'{robot.model} has no geom "{name}": name its table, or leave table out to have one added')
    if not tables[0].contype | tables[0].conaffinity:
        raise Error(f'{robot.model} has the table "{name}", which does not collide: name the geom that does')
    tables[0].priority, tables[0].friction[0] = 1, TABLE_FRICTION
    for camera, place, turn in (("top", (0, 0, 0.9), (1, 0, 0, 0)), ("front", (0, -0.75, 0.55), (0.88, 0.47, 0, 0))):
        if all(own.name != camera for own in spec.cameras):
            spec.worldbody.add_camera(name=camera, pos=np.add(robot.centre, place), quat=turn, fovy=50)
    return name


def workcell_spec(robot: Robot, props: Sequence[Mapping[str, Any]], frame: float) -> tuple[mujoco.MjSpec, Robot]:
    """Its timestep is shortened to divide the frame. The robot comes back with the names that it has there."""
    spec, robot = _floating(robot) if robot.floating else (spec_of(robot.model), robot)
    _clear_table(spec, robot)
    table = _furnish(spec, robot)
    for prop in props:
        _add_prop(spec, prop, robot.centre)
    spec.option.timestep = frame / np.ceil(frame / spec.option.timestep - 1e-9)
    for mesh in spec.meshes:
        mesh.maxhullvert = _HULL_POINTS if mesh.maxhullvert < 0 else mesh.maxhullvert
    return spec, replace(robot, table=table)


def compiled(spec: mujoco.MjSpec, robot: Robot) -> Workcell:
    try:
        model = spec.compile()
    except ValueError as error:
        raise Error(f"{robot.model}: {str(error).strip()}") from None
    return Workcell(robot, model, model.geom(robot.table).id)

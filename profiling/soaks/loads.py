"""Drops, presses and grips, each drawn from a seed."""

from collections.abc import Callable

import mujoco
import numpy as np
from numpy.random import Generator

import sateen
from examples.variant import Json, Variant
from sateen.mujoco import Coupling
from soaks.case import Case

PRESETS = ["cotton", "polyester", "denim", "interlock", "rib_knit"]
TERRY = {"density": 0.45, "stretch": 1500, "shear": 60, "bending": 3e-5, "thickness": 0.003, "compression": 3e4}
TABLE = {"shape": "box", "size": [0.8, 0.04, 0.8], "translate": [0, -0.02, 0]}

# Two fingers that close along y, each pushed by a motor.
HAND = """<mujoco><option integrator="implicitfast"/>
<default><joint type="slide" range="0 .02" armature=".1" damping="{damping}"/>
<geom type="box" size="{half} .004 {half}" mass=".015"/></default>
<worldbody><body pos="{x} -.014 {z}"><joint name="a" axis="0 1 0"/><geom/></body>
<body pos="{x} .014 {z}"><joint name="b" axis="0 -1 0"/><geom/></body></worldbody>
<equality><joint joint1="a" joint2="b"/></equality>
<actuator><motor joint="a"/><motor joint="b"/></actuator></mujoco>"""


def between(random: Generator, low: float, high: float) -> float:
    """Each decade is as likely as another."""
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def any_fabric(random: Generator) -> Json:
    fabrics: list[Json] = [TERRY, *({"base": name} for name in PRESETS)]
    return fabrics[random.integers(len(fabrics))]


def _sheet(random: Generator, side: float) -> Json:
    mesh = Variant(seed=int(random.integers(2**31))).sheet(side, side, side / random.integers(7, 13))["mesh"]
    return {"mesh": (mesh.points, mesh.triangles), "fabric": "own"}


def _solid(random: Generator, radius: float) -> Json:
    shapes: list[Json] = [
        {"shape": "sphere", "radius": radius},
        {"shape": "capsule", "radius": 0.6 * radius, "length": 0.8 * radius},
        {"shape": "cylinder", "radius": 0.7 * radius, "length": 1.4 * radius},
        {"shape": "box", "size": [1.15 * radius] * 3},
    ]
    return shapes[random.integers(len(shapes))] | {"rotate": random.uniform(-90, 90, 3)}


def drop(random: Generator) -> Case:
    """A body of 20 g to 10 kg, fallen by 2 cm to 1 m, strikes one or two layers on a table or a floor."""
    radius, speed = random.uniform(0.015, 0.05), np.sqrt(2 * 9.81 * between(random, 0.02, 1))
    place = [random.uniform(-0.02, 0.02), radius + 0.015, random.uniform(-0.02, 0.02)]
    body = _solid(random, radius) | {"mass": between(random, 0.02, 10), "translate": place, "velocity": [0, -speed, 0]}
    cloths = [
        _sheet(random, 0.2) | {"rotate": [0, random.uniform(0, 90), 0], "translate": [0, 0.002 + 0.004 * layer, 0]}
        for layer in range(random.integers(1, 3))
    ]
    ground = TABLE if random.random() < 0.7 else {"shape": "plane"}
    time = {"fps": 240, "frames": 36}
    return Case({"time": time, "fabrics": {"own": any_fabric(random)}, "cloths": cloths, "colliders": [ground, body]})


def press(random: Generator) -> Case:
    """A sheet falls on its corner into a heap. A plate of up to 50 kg lands on it, or one is driven down and up."""
    cloth = _sheet(random, 0.15) | {"rotate": [random.uniform(70, 85), random.uniform(-30, 30), 0]}
    plate: Json = {"shape": "box", "size": [0.4, 0.04, 0.4], "translate": [0, 0.26, 0]}
    if random.random() < 0.5:
        plate |= {"mass": between(random, 0.5, 50), "velocity": [0, 0.5, 0]}
    else:
        down = [0, random.uniform(0.004, 0.012) - 0.24, 0]
        keys = [{"time": 0.3, "translate": down}, {"time": 0.35, "translate": down}, {"time": 0.5}]
        plate |= {"motion": keys}
    scene = {"time": {"frames": 30}, "fabrics": {"own": any_fabric(random)}, "colliders": [TABLE, plate]}
    return Case(scene | {"cloths": [cloth | {"translate": [0, 0.115, 0]}]})


def grip(random: Generator) -> Case:
    """Pads of 4 to 20 mm close on one or two hanging layers with 1 to 100 N, hold them alone, and open."""
    newtons, half = between(random, 1, 100), random.uniform(0.002, 0.01)
    x, z = random.uniform(-0.01, 0.01, 2)
    model = mujoco.MjModel.from_xml_string(HAND.format(damping=newtons / 0.05, half=half, x=x, z=z))
    cloths = []
    for side in [[0.0], [-0.002, 0.002]][random.integers(2)]:
        cloth = _sheet(random, 0.12)
        top = np.flatnonzero(cloth["mesh"][0][:, 2] > 0.0599)
        placement = {"translate": [0, side, -0.02]}
        cloths.append(cloth | placement | {"pins": [{"vertices": top, "release": 0.3}]})

    def driver(sim: sateen.Simulation) -> Callable[[], None]:
        data = mujoco.MjData(model)
        coupling = Coupling(sim, model, data)

        def step() -> None:
            data.ctrl[:] = newtons if data.time < 0.45 else -newtons
            coupling.step()

        return step

    scene = {"up": "z", "time": {"fps": 62.5, "frames": 40}, "fabrics": {"own": any_fabric(random)}, "cloths": cloths}
    return Case(scene, driver, [{"shape": "box", "size": [2 * half, 0.008, 2 * half]}] * 2)

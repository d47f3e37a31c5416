"""A Franka hand pinches a towel that lies on the floor, lifts it, and drops it.

Usage: pinch.py HAND.xml, the hand of MuJoCo Menagerie's franka_emika_panda.
"""

import sys
from collections.abc import Iterator

import mujoco
import numpy as np

import sateen
from sateen.mujoco import Coupling

FPS = 125
FINGERTIPS = 0.1124  # m below the hand's origin
OPEN, CLOSED = 0.015, -0.002  # m for each finger; past 0, the servo squeezes
SPEED = 0.5  # m/s


def hand_on_a_lift(file: str) -> mujoco.MjModel:
    spec = mujoco.MjSpec.from_file(file)
    spec.worldbody.add_geom(
        name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[1, 1, 1], friction=[0.3, 0, 0], priority=1
    )
    hand = spec.body("hand")
    hand.pos, hand.quat = [0, 0, FINGERTIPS + 0.01], [0, 1, 0, 0]
    hand.add_joint(name="lift", type=mujoco.mjtJoint.mjJNT_SLIDE, axis=[0, 0, -1], range=[-1, 1])
    for body in spec.bodies:
        body.gravcomp = 1
    spec.add_actuator(target="lift", trntype=mujoco.mjtTrn.mjTRN_JOINT).set_to_position(kp=2000, kv=80)
    # The file's servo presses with 0.05 N on a millimetre of cloth, and the real hand with up to 70 N.
    spec.actuators[0].set_to_position(kp=2000, kv=50)
    spec.actuators[0].ctrlrange = [CLOSED, 0.04]
    return spec.compile()


def towel() -> dict[str, object]:
    return {
        "up": "z",
        "time": {"fps": FPS},
        "fabrics": {"terry": {"density": 0.3, "thickness": 0.002, "compression": 2e5, "friction": 0.8}},
        "cloths": [{"sheet": {"size": [0.2, 0.2], "spacing": 0.008}, "fabric": "terry", "translate": [0, 0, 0.001]}],
    }


def pinch(file: str) -> Iterator[tuple[sateen.Simulation, mujoco.MjData]]:
    """Yields after each frame."""
    model = hand_on_a_lift(file)
    data = mujoco.MjData(model)
    data.qpos[1:] = OPEN
    sim = sateen.Simulation(towel())
    coupling = Coupling(sim, model, [data])
    while data.time < 1.8:
        data.ctrl[0] = np.interp(data.time, [0.15, 0.45, 1.3, 1.35], [OPEN, CLOSED, CLOSED, OPEN])
        data.ctrl[1] = np.interp(data.time, [0, 0.1, 0.45, 0.55, 0.55 + 0.25 / SPEED], [0, -0.012, -0.012, 0, 0.25])
        coupling.step()
        yield sim, data


if __name__ == "__main__":
    for frame, (sim, data) in enumerate(pinch(sys.argv[1])):
        if frame % 10 == 0:
            heights = sateen.to_numpy(sim.positions)[:, 2]
            print(f"{data.time:.2f} s: hand {data.qpos[0]:.3f} m, towel {heights.min():.3f} to {heights.max():.3f} m")

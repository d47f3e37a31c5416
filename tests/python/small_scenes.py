"""Scenes that take milliseconds a frame."""

import numpy as np

import sateen

SIDE = 0.1
VERTICES = 36
GRAVITY = 9.81
# Of the default fabric, 0.2 kg/m^2.
WEIGHT = 0.2 * SIDE**2 * GRAVITY
FLOOR = {"name": "floor", "shape": "plane"}


def patch(height=0.05, colliders=(), **cloth):
    sheet = {"sheet": {"size": SIDE, "spacing": 0.02}, "translate": [0, 0, height]}
    return {"up": "z", "cloths": [sheet | cloth], "colliders": list(colliders)}


def lying(*colliders):
    return patch(0.0005, [FLOOR, *colliders])


def picker(name, at):
    return {"name": name, "shape": "sphere", "radius": 0.005, "solid": False, "translate": at}


def simulate(*scenes):
    return sateen.Simulation(scenes, device="cpu", threads=1)


def world(sim, index, array=None):
    return np.array((sim.positions if array is None else array)[sim.offsets[index] : sim.offsets[index + 1]])


class Foreign:
    """An array of another library, which offers DLPack and nothing else."""

    def __init__(self, array):
        self._array = array

    def __dlpack__(self, **options):
        return self._array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()

"""A cloth engine for GPUs and CPUs. Everything is SI, and quaternions are w, x, y, z."""

from sateen import _native, fabric
from sateen._arguments import to_numpy
from sateen._native import Error
from sateen.cameras import Camera
from sateen.looks import DepthSensor, Shadows, Texture
from sateen.particles import Nominated, Particles
from sateen.pickers import Pickers
from sateen.results import Result, drape, export, pattern
from sateen.sensors import Images, KeyPoints, Moment, Sensors
from sateen.simulation import Findings, Simulation, State

Error.__module__ = "sateen"
__version__ = _native.version
__all__ = [
    "Camera",
    "DepthSensor",
    "Error",
    "Findings",
    "Images",
    "KeyPoints",
    "Moment",
    "Nominated",
    "Particles",
    "Pickers",
    "Result",
    "Sensors",
    "Shadows",
    "Simulation",
    "State",
    "Texture",
    "drape",
    "export",
    "fabric",
    "pattern",
    "to_numpy",
]

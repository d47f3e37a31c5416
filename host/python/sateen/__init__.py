"""A cloth engine for GPUs and CPUs. Everything is SI, and quaternions are w, x, y, z."""

from sateen import _native, fabric
from sateen._arguments import to_numpy
from sateen._native import Error
from sateen.cameras import Camera, Images, KeyPoints, Sensors
from sateen.particles import Nominated, Particles
from sateen.pickers import Pickers
from sateen.results import Result, drape, export, pattern
from sateen.simulation import Findings, Simulation, State

Error.__module__ = "sateen"
__version__ = _native.version
__all__ = [
    "Camera",
    "Error",
    "Findings",
    "Images",
    "KeyPoints",
    "Nominated",
    "Particles",
    "Pickers",
    "Result",
    "Sensors",
    "Simulation",
    "State",
    "drape",
    "export",
    "fabric",
    "pattern",
    "to_numpy",
]

"""Two-way coupling of cloth with MuJoCo's bodies."""

try:
    import mujoco as _mujoco  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("sateen.mujoco needs MuJoCo: pip install 'sateen[mujoco]'") from error

from sateen.mujoco._cameras import Cameras
from sateen.mujoco._coupling import CoupledState, Coupling

__all__ = ["Cameras", "CoupledState", "Coupling"]

"""MuJoCo arms with grippers, for the tasks: how they are described, and what their grippers report."""

import sateen.mujoco  # noqa: F401 (it says how to install MuJoCo)
from sateen.robots._description import Arm, Robot, read
from sateen.robots._grips import Grip

__all__ = ["Arm", "Grip", "Robot", "read"]

"""Tasks with cloth, for robots and for pickers. Importing this registers them as Gymnasium environments."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("sateen.tasks needs Gymnasium: pip install 'sateen[gymnasium]'") from error

from sateen.tasks import measures
from sateen.tasks._catalogue import TASKS
from sateen.tasks._environments import ClothEnv, ClothVectorEnv
from sateen.tasks._expert import Expert
from sateen.tasks._hands import Hands
from sateen.tasks._policy import FoldingPolicy
from sateen.tasks._recorder import record
from sateen.tasks._settings import Settings
from sateen.tasks._task import Cloths, Draw, Layout, Score, Steps, Task

__all__ = [
    "ClothEnv",
    "ClothVectorEnv",
    "Cloths",
    "Draw",
    "Expert",
    "FoldingPolicy",
    "Hands",
    "Layout",
    "Score",
    "Settings",
    "Steps",
    "Task",
    "measures",
    "record",
    "register",
]


def register(name: str, task: type[Task]) -> str:
    """Makes "fold_towel" known as "Sateen/FoldTowel-v0", and returns that."""
    TASKS[name] = task
    identifier = f"Sateen/{name.title().replace('_', '')}-v0"
    gymnasium.register(
        identifier,
        entry_point="sateen.tasks:ClothEnv",
        vector_entry_point="sateen.tasks:ClothVectorEnv",
        # With a robot the steps follow the setting fps, and so the environment counts them itself.
        max_episode_steps=round(task.seconds * Settings.fps) if task.robot == "pickers" else None,
        kwargs={"task": name},
    )
    return identifier


for _name, _task in list(TASKS.items()):
    register(_name, _task)

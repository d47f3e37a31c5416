"""Gymnasium environments for flattening, folding and hanging cloth. Importing this registers them."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("sateen.tasks needs Gymnasium: pip install 'sateen[gymnasium]'") from error

from sateen.tasks._environments import ClothEnv, ClothVectorEnv
from sateen.tasks._policy import FoldingPolicy
from sateen.tasks._recorder import record

__all__ = ["ClothEnv", "ClothVectorEnv", "FoldingPolicy", "record"]

for _task, _steps in (("flatten", 150), ("fold", 60), ("hang", 100)):
    gymnasium.register(
        f"Sateen/{_task.title()}-v0",
        entry_point="sateen.tasks:ClothEnv",
        vector_entry_point="sateen.tasks:ClothVectorEnv",
        max_episode_steps=_steps,
        kwargs={"task": _task},
    )

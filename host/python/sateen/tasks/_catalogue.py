"""Tasks by name: Sateen's own, and those in users' files."""

import dataclasses
import importlib
import importlib.util
import sys
from pathlib import Path

from sateen._native import Error
from sateen.tasks._picker_tasks import Flatten, Fold, Hang
from sateen.tasks._settings import Settings
from sateen.tasks._task import Task
from sateen.tasks.flattening import FlattenTowel
from sateen.tasks.garments import FoldTrousers, FoldTshirt
from sateen.tasks.towels import FoldTowel, HangTowel, TakeFromPile

TASKS: dict[str, type[Task]] = {
    "flatten": Flatten,
    "fold": Fold,
    "hang": Hang,
    "flatten_towel": FlattenTowel,
    "fold_towel": FoldTowel,
    "hang_towel": HangTowel,
    "fold_tshirt": FoldTshirt,
    "fold_trousers": FoldTrousers,
    "take_from_pile": TakeFromPile,
}


def _module_in(file: Path) -> object:
    name = f"sateen_task_{file.stem}"
    spec = importlib.util.spec_from_file_location(name, file)
    if not file.is_file() or spec is None or spec.loader is None:
        raise Error(f"{file}: no such file")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def task_class(task: str | type[Task]) -> type[Task]:
    """From a class, a name, FILE.py:CLASS or MODULE:CLASS."""
    found: object = TASKS.get(task, task) if isinstance(task, str) else task
    if isinstance(found, str) and ":" in found:
        place, name = found.rsplit(":", 1)
        try:
            module = _module_in(Path(place)) if place.endswith(".py") else importlib.import_module(place)
        except ModuleNotFoundError as error:
            raise Error(f"task is {task!r}: {error}") from None
        found = getattr(module, name, None)
    if not isinstance(found, type) or not issubclass(found, Task):
        raise Error(f"task is {task!r}: choose from {list(TASKS)}, or give a subclass of Task as FILE.py:CLASS")
    return found


def make_task(task: str | type[Task], settings: Settings) -> Task:
    kind = task_class(task)
    robot = kind.robot if settings.robot is None else settings.robot
    # A robot moves slowly, and folds came out alike with half the substeps.
    quality = settings.quality or ("default" if robot == "pickers" else "draft")
    return kind(dataclasses.replace(settings, robot=robot, quality=quality))

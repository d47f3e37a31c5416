"""Records a task's expert as a LeRobot data set: the work of `sateen collect`."""

try:
    import av as _av  # noqa: F401
    import pyarrow as _pyarrow  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"collecting needs {error.name}: pip install 'sateen[collect]'") from error

from sateen.collect._collector import Tally, collect, redraw
from sateen.collect._replay import read_episode, replay
from sateen.collect._spread import Spread

__all__ = ["Spread", "Tally", "collect", "read_episode", "redraw", "replay"]

import os
import signal
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def ctrl_c_raises():
    """A shell ignores SIGINT for its background jobs, and Python then installs no handler."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.fixture(scope="session")
def towel(tmp_path_factory):
    """Settings of an environment whose cloth has 48 vertices."""
    x, y = np.meshgrid(np.linspace(0, 0.2, 6), np.linspace(0, 0.3, 8), indexing="ij")
    first = np.arange(48).reshape(6, 8)[:-1, :-1].reshape(-1, 1)
    triangles = np.vstack([first + np.array([0, 8, 9]), first + np.array([0, 9, 1])])
    return {
        "mesh": (np.column_stack([x.ravel(), np.zeros(48), y.ravel()]), triangles),
        "cache": tmp_path_factory.mktemp("starts"),
        "crumpled_starts": 2,
        "key_points": 8,
        "quality": "draft",
        "device": "cpu",
        "threads": 1,
    }


@pytest.fixture(scope="session")
def shared():
    """Gives the path of a file among the real data, or skips."""

    def find(name):
        file = Path(os.environ.get("SATEEN_DATA", ""), name)
        if not file.exists():
            pytest.skip(f"SATEEN_DATA does not lead to {name}")
        return file.absolute()

    return find


@pytest.fixture(scope="session")
def local(tmp_path_factory):
    """Settings that keep a task to one core and to a cache of its own."""
    return {"cache": tmp_path_factory.mktemp("laundry"), "device": "cpu", "threads": 1}


@pytest.fixture(scope="session")
def drag_task(pytestconfig):
    return f"{pytestconfig.rootpath}/host/python/examples/drag_task.py:DragCloth"

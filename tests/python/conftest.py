import signal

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

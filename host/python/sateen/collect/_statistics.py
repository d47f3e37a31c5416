"""The statistics with which LeRobot normalises a feature."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

QUANTILES = {"q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99}

Statistics: TypeAlias = Mapping[str, Any]


def statistics_of(column: NDArray[Any]) -> Statistics:
    rows = column.astype(np.float64).reshape(len(column), -1)
    values = {"min": rows.min(axis=0), "max": rows.max(axis=0), "mean": rows.mean(axis=0), "std": rows.std(axis=0)}
    values |= {name: np.quantile(rows, share, axis=0) for name, share in QUANTILES.items()}
    return {name: each.tolist() for name, each in values.items()} | {"count": [len(rows)]}


def merged(first: Statistics | None, second: Statistics) -> Statistics:
    """As in LeRobot, a quantile is the mean of the episodes' own."""
    if first is None:
        return second
    a, b = ({name: np.array(values) for name, values in each.items()} for each in (first, second))
    share = b["count"][0] / (a["count"][0] + b["count"][0])
    values = {name: a[name] + share * (b[name] - a[name]) for name in ("mean", *QUANTILES)}
    variance = (1 - share) * a["std"] ** 2 + share * b["std"] ** 2 + share * (1 - share) * (a["mean"] - b["mean"]) ** 2
    values |= {"min": np.minimum(a["min"], b["min"]), "max": np.maximum(a["max"], b["max"]), "std": np.sqrt(variance)}
    return {name: each.tolist() for name, each in (values | {"count": a["count"] + b["count"]}).items()}

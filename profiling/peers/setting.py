"""One way to run an engine."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Setting:
    engine: str  # Sateen, Newton or MuJoCo
    method: str = ""  # the solver or mode; each has its own error-time front
    substeps: int = 0  # in a frame; 0 leaves it to the engine
    iterations: int = 0  # in a substep; 0 leaves it to the engine
    options: dict[str, Any] = field(default_factory=dict)  # see the engine's file

    def family(self) -> str:
        return f"{self.engine} {self.method}".strip()

    def label(self) -> str:
        counts = " x ".join(str(count) for count in (self.substeps, self.iterations) if count)
        words = [counts, *(f"{name}={value}" for name, value in self.options.items())]
        return " ".join(words).strip() or "default"

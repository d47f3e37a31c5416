"""What is swept. The short lists hold each engine's front and its examples' settings; `--full` adds the rest."""

from collections.abc import Iterable
from itertools import product

from peers.setting import Setting

Counts = Iterable[tuple[int, int]]  # substeps and iterations
CONVERGED_SUBSTEPS = 128  # the run with half as many shows how far this one is from the limit


def _each(engine: str, method: str, counts: Counts, **options: object) -> list[Setting]:
    return [Setting(engine, method, substeps, iterations, options) for substeps, iterations in counts]


def _steps(*substeps: int) -> Counts:
    return [(count, 0) for count in substeps]


def _sateen(counts: Counts) -> list[Setting]:
    qualities = [Setting("Sateen", options={"quality": quality}) for quality in ("draft", "fine")]
    return [Setting("Sateen"), *qualities, *_each("Sateen", "", counts)]


def _hang(full: bool) -> list[Setting]:
    return [
        Setting("Sateen"),
        Setting("Newton", "VBD", 10, 10),
        Setting("Newton", "XPBD", 50, 2),
        Setting("Newton", "semi-implicit", 50),
        Setting("Newton", "Style3D", 2, 10, {"linear": 10}),
        Setting("MuJoCo", "flex", 1),
    ]


def _flap(full: bool) -> list[Setting]:
    settings = [
        *_sateen(
            [
                *product((1, 2, 3, 4, 6, 8, 12), (1, 2)),
                (4, 4),
                (8, 4),
                (6, 3),
                (10, 2),
                (16, 1),
                (32, 1),
                (64, 1),
                (128, 1),
            ]
        ),
        *_each("Newton", "VBD", [(20, 1), (10, 10), (100, 1), (200, 1)]),
        *_each("Newton", "XPBD", [(90, 1), (100, 1)]),
        *_each("Newton", "semi-implicit", _steps(110, 120)),
        *_each("Newton", "Style3D", [(2, 10)], linear=10),
        *_each("MuJoCo", "flex", _steps(1, 2, 4, 7), solver="CG", tolerance=1e-4),
        *_each("MuJoCo", "flex", _steps(1, 2)),
        *_each("MuJoCo", "explicit flex", _steps(80, 90, 100)),
    ]
    if full:
        settings += [
            *_each("Sateen", "", [(16, 4), (256, 1), (512, 1), (1024, 1)]),
            *_each(
                "Newton", "VBD", [(5, 1), (50, 1), (50, 2), (20, 20), (100, 4), (140, 2), (200, 2), (225, 1), (400, 1)]
            ),
            *_each("Newton", "XPBD", [(10, 10), (50, 1), (50, 2), (80, 1), (200, 1)]),
            *_each("Newton", "semi-implicit", _steps(32, 100, 150)),
            *_each("Newton", "Style3D", [(4, 1), (10, 4), (10, 10), (4, 100), (4, 1000)], linear=10),
            *_each("MuJoCo", "flex", _steps(4, 8, 16)),
            *_each("MuJoCo", "flex", _steps(2, 8, 16), solver="CG"),
            *_each("MuJoCo", "edges", _steps(1, 2, 8)),
            *_each("MuJoCo", "edges", _steps(1, 8), solver="CG"),
        ]
    return settings


def _contact(full: bool, vbd: Iterable[tuple[int, int, float, float]], ipc: Iterable[int]) -> list[Setting]:
    """`vbd` has substeps, iterations, gap and contact stiffness. Fewer substeps need a wider gap, to move as fast."""
    settings = [
        *_sateen([(2, 1), (4, 1), (4, 2), (8, 2), (CONVERGED_SUBSTEPS // 2, 2)]),
        *(Setting("Newton", "VBD", n, m, {"gap": gap, "contact": contact}) for n, m, gap, contact in vbd),
        *_each("MuJoCo", "ipc", _steps(*ipc), solver="CG", tolerance=1e-4),
    ]
    if full:
        settings.append(Setting("Sateen", "without self-contact", options={"self_contact": "off"}))
        for gap, detections in product((0.002, 0.005), (1, 2)):
            settings += _each("Newton", "VBD", [(10, 10), (20, 2), (40, 2), (100, 2)], gap=gap, detections=detections)
        if ipc:
            settings += _each("MuJoCo", "ipc", _steps(1, 4, 8)) + _each("MuJoCo", "flex", _steps(8), solver="CG")
    return settings


def _twist(full: bool) -> list[Setting]:
    return _contact(full, [(20, 1, 0.002, 100), (50, 1, 0.001, 100)], [1, 4])


def _sphere_drape(full: bool) -> list[Setting]:
    return _contact(full, [(20, 1, 0.006, 100), (50, 1, 0.003, 100)], [1, 4])


def _dress(full: bool) -> list[Setting]:
    """MuJoCo collides with a mesh's convex hull, so it cannot take part."""
    return _contact(full, [(10, 1, 0.004, 1000), (30, 1, 0.002, 1000)], [])


SETTINGS = {"hang": _hang, "flap": _flap, "twist": _twist, "sphere_drape": _sphere_drape, "dress": _dress}

"""Drafts the example shirt for the mannequin, in three sizes, as an ASTM D6673 file. Lengths are millimetres."""

import cmath
from dataclasses import dataclass, field
from itertools import pairwise

SIZES = {"S": -1, "M": 0, "L": 1}
LAP = 15  # from the centre front to the edge
STAND = 28
CURVE_STEPS = 10

Line = list[complex]


@dataclass
class Piece:
    name: str
    outline: Line  # counter-clockwise; the first and last points of a half lie on its fold
    is_half: bool = False
    grain: complex = 1j
    drill_holes: Line = field(default_factory=list)


def curve(start: complex, first: complex, second: complex, end: complex) -> Line:
    steps = [k / CURVE_STEPS for k in range(CURVE_STEPS + 1)]
    return [(1 - t) ** 3 * start + 3 * (1 - t) * t * ((1 - t) * first + t * second) + t**3 * end for t in steps]


def length(line: Line) -> float:
    return sum(abs(b - a) for a, b in pairwise(line))


def sleeve(armhole: float, step: int) -> Piece:
    def cap(half: float) -> Line:
        return curve(half, 0.55 * half + 5j, 0.5 * half + 115j, 115j)

    half = min(range(120, 300), key=lambda width: abs(2 * length(cap(width)) - 1.02 * armhole))
    hem = half - 32 - (125 + 5 * step) * 1j
    right = cap(half)
    return Piece("sleeve", [-hem.conjugate(), hem, *right, *(-point.conjugate() for point in right[-2::-1])])


def collar(neckline: float) -> list[Piece]:
    """The stand rises to the front, to lie close to the neck; the fall flares, to cover the stand."""
    lower = curve(0, 0.5 * neckline, 0.7 * neckline + 3j, neckline + 14j)
    tip = lower[-1] + STAND * cmath.rect(1, 1.75)
    upper = curve(tip, tip - 0.3 * neckline - 11j, 0.5 * neckline + STAND * 1j, STAND * 1j)
    sewn = length(upper) - LAP - 2
    top = curve(sewn - 3 + 28j, 0.7 * sewn + 8j, 0.4 * sewn, 0)
    edge = curve(-42j, 0.5 * sewn - 42j, 0.8 * sewn - 40j, sewn + 22 - 30j)
    return [Piece("stand", lower + upper, is_half=True, grain=1), Piece("collar", edge + top, is_half=True, grain=1)]


def draft(step: int) -> list[Piece]:
    """The body's left half, down from the side of the neck. Each step adds 6 cm at the chest."""
    chest, neck, hem = 262 + 15 * step, 70 + 2 * step, -(640 + 15 * step) * 1j
    shoulder, armpit = 195 + 6 * step - 42j, chest - (235 + 7 * step) * 1j
    across = shoulder.real - 10 - 105j
    front_arm = curve(armpit, armpit - 85, shoulder - 28 - 130j, shoulder)
    back_arm = curve(armpit, armpit - 60 + 2j, across - 4 - 80j, across)
    front_neck = curve(neck, neck - 2 - 45j, 40 - 78j, -LAP - 78j)
    back_neck = curve(neck, neck - 12 - 20j, 30 - 22j, -22j)
    tail = curve(hem, hem + 0.6 * chest, hem + 0.75 * chest + 35j, hem + chest + 40j)
    buttons = [-(112 + 92 * k) * 1j for k in range(6)]
    return [
        Piece("front", [hem - LAP, *tail[1:], *front_arm, *front_neck], drill_holes=[*buttons, 105 + 5 * step - 255j]),
        Piece("back", [*tail, *back_arm, across.imag * 1j], is_half=True),
        Piece("yoke", [across.imag * 1j, across, shoulder, *back_neck], is_half=True, grain=1),
        sleeve(length(front_arm) + length(back_arm) + abs(shoulder - across), step),
        *collar(length(front_neck) + length(back_neck)),
        Piece("pocket", [18j, 50, 100 + 18j, 100 + 120j, 120j]),
    ]


def _entity(kind: str, layer: int, *points: complex) -> list[object]:
    groups: list[object] = [0, kind, 8, layer]
    for k, point in enumerate(points):
        groups += [10 + k, f"{point.real + 0.0:.2f}", 20 + k, f"{point.imag + 0.0:.2f}"]
    return groups


def _text(words: str) -> list[object]:
    return [*_entity("TEXT", 1, 0), 40, 5, 1, words]


def _block(piece: Piece, size: str) -> list[object]:
    middle = sum(piece.outline) / len(piece.outline)
    groups = [*_entity("BLOCK", 1, 0), 2, f"{piece.name}_{size}", 70, 0]
    groups += [*_text(f"Piece Name: {piece.name}"), *_text(f"Size: {size}"), *_entity("POLYLINE", 1), 66, 1, 70, 1]
    for point in piece.outline:
        groups += _entity("VERTEX", 1, point)
    groups += [0, "SEQEND", *_entity("LINE", 7, middle, middle + 10 * piece.grain)]
    if piece.is_half:
        groups += _entity("LINE", 6, piece.outline[0], piece.outline[-1])
    for hole in piece.drill_holes:
        groups += _entity("POINT", 13, hole)
    return [*groups, 0, "ENDBLK"]


def shirt_dxf() -> str:
    blocks: list[object] = []
    entities = [*_text("Style Name: shirt"), *_text("Sample Size: M"), *_text("Units: METRIC")]
    for size, step in SIZES.items():
        for piece in draft(step):
            blocks += _block(piece, size)
            entities += [*_entity("INSERT", 1, 0), 2, f"{piece.name}_{size}"]
    groups = [0, "SECTION", 2, "BLOCKS", *blocks, 0, "ENDSEC", 0, "SECTION", 2, "ENTITIES", *entities, 0, "ENDSEC"]
    return "".join(f"{group}\n" for group in [*groups, 0, "EOF"])

"""Textures for an episode's cloths and table."""

import colorsys
import functools

import numpy as np

from sateen._arguments import Reals
from sateen.looks import Texture
from sateen.tasks._settings import Settings

_PRINTS = {"gingham": 0.05, "stripes": 0.04, "hoops": 0.05, "plaid": 0.12, "dots": 0.05, "twill": 0.02}  # m a repeat
_WOOD_SIDE, _WOOD_WIDTH = 256, 0.6  # texels, m


def _hex(hue: float, saturation: float, value: float) -> str:
    return "#" + bytes(round(255 * part) for part in colorsys.hsv_to_rgb(hue % 1, saturation, value)).hex()


def cloth_texture(generator: np.random.Generator, settings: Settings, cloth: int) -> Texture:
    name, shares = list(_PRINTS)[generator.integers(len(_PRINTS))], generator.random(6)
    hue, saturation, value, ground_hue, ground = (
        shares[:5] if settings.randomises("colours") else (0.6 + 0.38 * cloth, 0.7, 0.6, 0, 0)
    )
    colours = _hex(hue, 0.4 + 0.55 * saturation, 0.35 + 0.55 * value), _hex(ground_hue, 0.25 * ground, 0.95)
    name = name if settings.randomises("textures") else "plaid"
    return Texture(f"{name},{colours[0]},{colours[1]}@{_PRINTS[name] * settings.drawn('textures', 'scale', shares[5])}")


@functools.cache
def _grain(kind: int) -> Reals:
    """Noise that is drawn out along the boards and repeats seamlessly, with a deviation of 1."""
    across, along = np.meshgrid(*2 * [np.fft.fftfreq(_WOOD_SIDE, 1 / _WOOD_SIDE)], indexing="ij")
    waves = np.fft.fft2(np.random.default_rng(kind).standard_normal((_WOOD_SIDE, _WOOD_SIDE)))
    grain = np.fft.ifft2(waves / (1 + (across / 30) ** 2 + (along / 1.5) ** 2)).real
    return np.asarray(grain / grain.std())


def table_texture(generator: np.random.Generator, settings: Settings) -> Texture:
    """Wood, from pale to dark and from grey to red."""
    kind, shares = int(generator.integers(8)), generator.random(5)
    hue, saturation, value = shares[:3] if settings.randomises("colours") else (0.6, 0.5, 0.8)
    kind, contrast = (kind, 0.02 + 0.08 * shares[3]) if settings.randomises("textures") else (0, 0.05)
    colour = colorsys.hsv_to_rgb(0.04 + 0.08 * hue, 0.6 * saturation, 0.35 + 0.55 * value)
    pixels = 255 * np.array(colour) * (1 + contrast * _grain(kind)[..., None])
    return Texture(pixels.clip(0, 255).astype(np.uint8), _WOOD_WIDTH * settings.drawn("textures", "scale", shares[4]))

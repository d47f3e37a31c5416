// Colours, in linear light.

// Madder, indigo, saffron, teal and plum.
const DYES = [[0.5, 0.055, 0.05], [0.05, 0.15, 0.48], [0.75, 0.42, 0.04], [0.03, 0.36, 0.32], [0.28, 0.08, 0.34]];

export const COLLIDER = [0.56, 0.55, 0.54];
export const FREE_BODY = [0.04, 0.13, 0.36];
export const BACKDROP = [0.8, 0.785, 0.76];
export const PIN = [0.9, 0.6, 0.08];
export const CROSSING = [0, 0.9, 0.1];
export const NO_VALUE = [0.3, 0.3, 0.3];
export const STRAIN_RAMP = [[0.02, 0.09, 0.42], [0.03, 0.45, 0.5], [0.85, 0.75, 0.15], [0.7, 0.03, 0.02]];

export const dye = (index) => DYES[index % DYES.length];

// Hues a golden angle apart, in three shades, so that neighbours in a list differ most.
export function distinct(index) {
  const angle = 2.39996 * index;
  const lightness = [0.58, 0.7, 0.42][index % 3];
  return [0, 1, 2].map((channel) => (lightness + 0.28 * Math.cos(angle - (2 * Math.PI * channel) / 3)) ** 2.2);
}

export const onScreen = (colour) => colour.map((value) => value ** (1 / 2.2));
export const css = (colour) => `rgb(${onScreen(colour).map((value) => Math.round(255 * value))})`;

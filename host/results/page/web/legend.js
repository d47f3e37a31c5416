// Says what the colours of the overlays mean.
import { byId, element } from "dom.js";
import { CROSSING, STRAIN_RAMP, css, distinct } from "palette.js";

const RANGES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5];
const MOST_NAMES = 200;

const percent = (strain) => `${Number((100 * strain).toPrecision(3))}%`;

// The least round strain that is above that of 98% of the vertices.
export function strainRangeOf(strains) {
  const above = (range) => strains.reduce((count, strain) => count + Number(strain > range), 0);
  return RANGES.find((range) => above(range) <= 0.02 * strains.length) || RANGES[RANGES.length - 1];
}

function painted(className, background) {
  const made = element("div", { className });
  made.style.background = background;
  return made;
}

const entry = (colour, text) => element("div", {}, painted("swatch", css(colour)), text);

const scale = (title, ramp, ticks) => [
  element("div", {}, title),
  painted("ramp", `linear-gradient(to right, ${ramp.map(css)})`),
  element("div", { className: "ticks" }, ...ticks.map((text) => element("span", {}, text))),
];

function strainScale(range, strains) {
  const most = strains.reduce((a, b) => Math.max(a, b), 0);
  return scale(`Strain, up to ${(100 * most).toFixed(1)}%`, STRAIN_RAMP, [0, range / 2, range].map(percent));
}

function chartScale({ title, unit, low, high, ramp, remarks }) {
  const ticks = [low, (low + high) / 2, high].map((value) => String(Number(value.toPrecision(3))));
  return [...scale(`${title} (${unit})`, ramp, ticks), ...remarks.map((text) => element("div", {}, text))];
}

export function showLegend({ mesh, cloth }, frame, look) {
  const parts = look.colouring === "strain" ? strainScale(look.strainRange, cloth.strains) : [];
  if (look.hasChart) parts.push(...chartScale(look.chart));
  else if (look.map && frame.fit) parts.push("This page has fit maps in its last frame only. `sateen view` has all.");
  if (look.colouring === "panels") {
    parts.push(...mesh.panelNames.slice(0, MOST_NAMES).map((name, index) => entry(distinct(index), name)));
  }
  if (look.solverColours) {
    parts.push(element("div", {}, `Solver colours: ${mesh.colours.reduce((a, b) => Math.max(a, b), 0) + 1}`));
  }
  if (look.crossings && frame.crossings) parts.push(entry(CROSSING, `Crossing edges: ${frame.crossings.length / 6}`));
  byId("legend").replaceChildren(...parts);
  byId("legend").hidden = parts.length === 0;
}

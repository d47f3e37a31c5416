// Shows report.json beside the picture.
import { byId, element } from "dom.js";

const isTree = (value) => typeof value === "object" && value !== null;
const isFraction = (value) => typeof value === "number" && !Number.isInteger(value);
const inWords = (value) => (isFraction(value) ? Number(value.toPrecision(4)) : value);

function row(name, value) {
  return element("div", { className: "row" }, element("span", {}, name), element("span", {}, String(inWords(value))));
}

function branch(name, value) {
  if (!isTree(value)) return row(name, value);
  if (Array.isArray(value) && !value.some(isTree)) return row(name, value.map(inWords).join(", ") || "none");
  const children = Object.entries(value).map(([key, child]) => branch(key.replace(/_/g, " "), child));
  return element("details", {}, element("summary", {}, name), ...children);
}

const warningsOf = (warnings) => warnings.map((text) => element("p", { className: "warning" }, text));

export function showWarnings(warnings) {
  byId("report").replaceChildren(...warningsOf(warnings));
}

export function showReport(report) {
  const { status, crossings, strain, device, warnings = [] } = report;
  byId("report").replaceChildren(
    element("h2", {}, "Report"),
    row("Status", status),
    ...(crossings ? [row("Crossings at the end", crossings.self + crossings.colliders)] : []),
    ...(strain ? [row("Most stretched edge", `${(100 * strain.max).toFixed(1)}%`)] : []),
    row("Device", device),
    ...warningsOf(warnings),
    branch("All of report.json", report));
}

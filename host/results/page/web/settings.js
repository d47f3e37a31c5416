// The controls of a live scene.
import { byId, element, on } from "dom.js";
import { showWarnings } from "report.js";

const option = (value, text) => element("option", { value }, text);

function labelWind() {
  byId("wind-speed-text").textContent = `${byId("wind-speed").value} m/s`;
  byId("wind-heading-text").textContent = `${byId("wind-heading").value}°`;
}

// `ask` takes part of a request (see request.h).
export function bindSettings(ask) {
  on("scene", "change", (event) => ask({ scene: Number(event.target.value) }));
  on("fabric", "change", (event) => ask({ fabric: event.target.value }));
  on("reset", "click", () => ask({ reset: true }));
  for (const id of ["wind-speed", "wind-heading"]) {
    on(id, "input", labelWind);
    on(id, "change", () => {
      ask({ wind: { speed: byId("wind-speed").valueAsNumber, heading: byId("wind-heading").valueAsNumber } });
    });
  }
}

export function showSettings({ scenes, scene, fabrics, warnings }, { fabric, wind }) {
  byId("scene").replaceChildren(...scenes.map((name, index) => option(index, name)));
  byId("scene").value = scene;
  byId("fabric").replaceChildren(option("", "The scene's own"), ...fabrics.map((name) => option(name, name)));
  byId("fabric").value = fabric;
  byId("wind-speed").max = Math.max(12, Math.ceil(wind.speed));
  byId("wind-speed").value = wind.speed;
  byId("wind-heading").value = wind.heading;
  labelWind();
  showWarnings(warnings);
}

export function showPace({ live, fps }, { stepSeconds, substeps }) {
  const lag = stepSeconds * fps > 1.05 ? `, ${(stepSeconds * fps).toFixed(1)} times slower than life` : "";
  const time = `${(1000 * stepSeconds).toFixed(0)} ms`;
  byId("pace").textContent = `${time} a frame in ${substeps} substeps${lag}, on ${live.device}`;
}

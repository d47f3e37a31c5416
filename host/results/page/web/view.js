// The picture: a mesh and a frame, seen through the camera with the chosen look. It is drawn only when it changes.
import { Camera } from "camera.js";
import { chartOf } from "chart.js";
import { byId, element, on, say } from "dom.js";
import { pointsToSee } from "framing.js";
import { showLegend, strainRangeOf } from "legend.js";
import { Renderer } from "renderer.js";
import { Stage } from "stage.js";

const SWITCHES = {
  wireframe: "wireframe", solverColours: "solver-colours", pins: "pins",
  crossings: "crossings", colliders: "colliders", shadows: "shadows",
};
const MOST_PIXEL_RATIO = 2;

export class View {
  constructor(canvas) {
    this.canvas = canvas;
    this.renderer = new Renderer(canvas);
    this.look = {};
    this.maps = {};
    for (const id of ["colouring", ...Object.values(SWITCHES)]) on(id, "change", () => this.readLook());
    on("colouring", "change", () => Object.assign(this.look, { strainRange: 0, chart: null }));
    on("choose-image", "click", () => byId("image").click());
    on("image", "change", (event) => this.loadPicture(event.target.files[0]));
    on("fit", "click", () => this.fit());
    new ResizeObserver(() => this.redraw()).observe(canvas);
    canvas.addEventListener("webglcontextlost", () => say("The browser took its graphics away. Reload this page."));
    this.readLook();
  }

  readLook() {
    this.look.colouring = byId("colouring").value;
    this.look.map = this.look.colouring in this.maps ? this.look.colouring : null;
    for (const [key, id] of Object.entries(SWITCHES)) this.look[key] = byId(id).checked;
    this.isStale = true;
    this.redraw();
  }

  // A drape has fit maps, and may have looks of its own.
  offerColourings({ maps, looks }) {
    const option = ([value, text]) => element("option", { value }, text);
    this.maps = maps;
    byId("colouring").append(...Object.entries(maps).map(option));
    if (looks.length === 0) return;
    byId("colouring").prepend(option(["looks", "As chosen"]));
    byId("colouring").value = "looks";
    this.readLook();
  }

  async loadPicture(file) {
    if (!file) return;
    try {
      this.renderer.setPicture(await createImageBitmap(file));
    } catch (error) {
      say(`${file.name} cannot be shown: ${error.message}. Choose a PNG or JPEG picture, of up to 4096 pixels a side.`);
      return;
    }
    say(this.stage.mesh.uvs.some(Boolean) ? "" : "This cloth has no UVs to carry a picture.");
    byId("colouring").querySelector("[value=image]").disabled = false;
    byId("colouring").value = "image";
    this.readLook();
  }

  // A new epoch of the same scene keeps the camera.
  setMesh(mesh, frame, isNewScene) {
    if (this.stage) this.stage.dispose();
    this.stage = new Stage(this.renderer.gl, mesh);
    const count = (number) => number.toLocaleString("en");
    document.title = `${mesh.title} – Sateen`;
    byId("title").textContent = mesh.title;
    byId("size").textContent = `${count(mesh.radii.length)} vertices, ${count(mesh.owners.length)} triangles`;
    this.setFrame(frame);
    if (!isNewScene) return;
    this.camera = new Camera(mesh.up);
    this.look.strainRange = 0;
    this.fit();
  }

  setFrame(frame) {
    this.frame = frame;
    this.isStale = true;
    this.redraw();
  }

  // `later` may have the positions of other frames to leave room for.
  fit(later = []) {
    if (!this.stage) return;
    this.prepare();
    const aspect = this.canvas.clientWidth / this.canvas.clientHeight || 1;
    this.camera.fit(pointsToSee(this.stage, this.frame.positions, later), this.stage.thickest, aspect);
    this.redraw();
  }

  prepare() {
    const { stage, frame, look } = this;
    if (!this.isStale) return;
    this.isStale = false;
    stage.move(frame, look);
    look.hasChart = Boolean(frame.fit && frame.fit[look.map]);
    if (look.hasChart) {
      look.chart = chartOf(frame.fit[look.map], look.chart);
      stage.cloth.showChart(frame[look.map], look.chart);
    }
    // The scale only grows, so that a colour keeps its meaning from frame to frame.
    if (look.colouring === "strain") look.strainRange = Math.max(look.strainRange, strainRangeOf(stage.cloth.strains));
    showLegend(stage, frame, look);
  }

  redraw() {
    if (this.request || !this.stage) return;
    this.request = requestAnimationFrame(() => {
      this.request = 0;
      this.prepare();
      this.resize();
      this.renderer.draw(this.stage, this.camera, this.look);
      byId("clock").textContent = `frame ${this.frame.index}, ${this.frame.time.toFixed(2)} s`;
    });
  }

  resize() {
    const { canvas } = this;
    const pixels = (length) => Math.max(Math.round(length * Math.min(devicePixelRatio, MOST_PIXEL_RATIO)), 1);
    const [width, height] = [pixels(canvas.clientWidth), pixels(canvas.clientHeight)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }
}

// Plays a result by the clock. Frames that would come too late are skipped.
import { bindKeys, byId, nextPaint, on, say } from "dom.js";
import { Frames } from "frames.js";
import { followPointers } from "pointer.js";
import { showReport } from "report.js";
import { clamp } from "vectors.js";

const REST = 0.7; // s on the last frame, before it starts again

class Player {
  constructor(view, mesh, frames) {
    Object.assign(this, { view, mesh, frames, wanted: mesh.first, playing: false, isBusy: false });
    Object.assign(byId("scrub"), { min: mesh.first, max: mesh.last, value: mesh.first });
    for (const id of ["play", "back", "forward", "scrub"]) byId(id).disabled = mesh.first === mesh.last;
    on("play", "click", () => this.setPlaying(!this.playing));
    on("back", "click", () => this.seek(this.wanted - 1));
    on("forward", "click", () => this.seek(this.wanted + 1));
    on("scrub", "input", (event) => this.seek(event.target.valueAsNumber));
    for (const id of ["crossings", "colouring"]) on(id, "change", () => this.run());
    bindKeys({ " ": "play", ArrowLeft: "back", ArrowRight: "forward", f: "fit" });
  }

  setPlaying(playing) {
    const { first, last, fps } = this.mesh;
    this.playing = playing;
    this.start = performance.now() / 1000 - (this.wanted === last ? 0 : (this.wanted - first) / fps);
    byId("play").textContent = playing ? "Pause" : "Play";
    this.run();
  }

  seek(index) {
    this.wanted = clamp(index, this.mesh.first, this.mesh.last);
    this.setPlaying(false);
  }

  followClock() {
    const { first, last, fps } = this.mesh;
    const time = (performance.now() / 1000 - this.start) % ((last - first) / fps + REST);
    this.wanted = Math.min(first + Math.round(time * fps), last);
  }

  get extras() {
    const { look } = this.view;
    return [...(look.crossings ? ["crossings"] : []), ...(look.map ? ["fit"] : [])];
  }

  get isBehind() {
    const { frame } = this.view;
    return frame.index !== this.wanted || this.extras.some((name) => !frame[name]);
  }

  // One frame is on its way at a time, so scrubbing builds no queue.
  async run() {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      while (this.playing || this.isBehind) {
        if (this.playing) this.followClock();
        byId("scrub").value = this.wanted;
        await Promise.all([this.isBehind && this.fetch(), nextPaint()]);
      }
    } catch (error) {
      this.setPlaying(false);
      say(error.message);
    }
    this.isBusy = false;
  }

  async fetch() {
    this.view.setFrame(await this.frames.get(this.wanted, this.extras));
    say("");
  }
}

export async function play(view, mesh) {
  document.body.classList.add("is-result");
  showReport(mesh.report);
  const frames = new Frames();
  const first = await frames.get(mesh.first);
  // A bad frame is reported when it is to be shown.
  const others = [0.25, 0.5, 1].map((share) =>
    frames.get(mesh.first + Math.round(share * (mesh.last - mesh.first))).catch(() => first));
  const later = (await Promise.all(others)).map((frame) => frame.positions);
  view.offerColourings(mesh);
  view.setMesh(mesh, first, true);
  view.fit(later);
  followPointers(view.canvas, view, null);
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  new Player(view, mesh, frames).setPlaying(mesh.last > mesh.first && !isCalm);
}

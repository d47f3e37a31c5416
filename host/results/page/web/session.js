// Runs a live scene: asks the server for the frames that are due, with what the user has done meanwhile.
import { bindKeys, byId, nextPaint, on, say } from "dom.js";
import { pick } from "picking.js";
import { followPointers } from "pointer.js";
import { bindSettings, showPace, showSettings } from "settings.js";
import { source } from "source.js";
import { add, clamp, pointAt, scale, subtract } from "vectors.js";

const MOST_DEBT = 0.1; // s: a simulation that falls further behind the clock does not catch up
const PACE_INTERVAL = 0.5; // s

const now = () => performance.now() / 1000;

class Session {
  constructor(view) {
    Object.assign(this, { view, pending: null, playing: false, isBusy: false, paceShown: -Infinity });
    bindSettings((change) => this.ask(change));
    on("play", "click", () => this.setPlaying(!this.playing));
    on("forward", "click", () => {
      this.setPlaying(false);
      this.ask({ frames: 1 });
    });
    on("crossings", "change", () => this.ask({}));
    bindKeys({ " ": "play", ArrowRight: "forward", r: "reset", f: "fit" });
  }

  ask(change) {
    this.pending = "scene" in change ? change : { ...this.pending, ...change };
    this.run();
  }

  setPlaying(playing) {
    this.playing = playing;
    this.reached = now();
    byId("play").textContent = playing ? "Pause" : "Play";
    this.run();
  }

  // The vertex keeps its depth and its offset from the pointer.
  grab(place) {
    const { camera, stage, frame } = this.view;
    const hit = pick(stage.mesh, frame.positions, camera.eye, camera.ray(place));
    if (!hit) return false;
    const origin = subtract(pointAt(frame.positions, hit.vertex), scale(camera.ray(place), hit.depth));
    this.hold = { ...hit, origin };
    this.move(place);
    this.setPlaying(true);
    return true;
  }

  move(place) {
    const { vertex, origin, depth } = this.hold;
    this.drag = { vertex, target: add(origin, scale(this.view.camera.ray(place), depth)) };
  }

  release() {
    this.drag = undefined;
  }

  framesDue() {
    if (!this.playing) return 0;
    const { fps } = this.view.stage.mesh;
    this.reached = Math.max(this.reached, now() - Math.max(MOST_DEBT, 1 / fps));
    return Math.round((now() - this.reached) * fps);
  }

  async run() {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      while (this.playing || this.pending) {
        // A hidden tab is not painted, which stops the simulation.
        const painted = nextPaint();
        if (this.pending || this.framesDue() > 0) await this.exchange();
        await painted;
      }
    } catch (error) {
      this.pending = null;
      this.setPlaying(false);
      say(error.message);
    }
    this.isBusy = false;
  }

  async exchange() {
    const change = this.pending || {};
    const restarts = "scene" in change || "reset" in change;
    const before = this.view.frame.index;
    this.pending = null;
    if ("scene" in change) say("Preparing the scene…");
    const step = restarts ? {} : { frames: this.framesDue(), drag: this.drag };
    const frame = await source.live({ ...step, crossings: this.view.look.crossings, ...change });
    await this.show(frame, "scene" in change);
    const { fps } = this.view.stage.mesh;
    // Another tab may have stepped it too, or reset it.
    this.reached = restarts ? now() : this.reached + clamp(frame.index - before, 0, step.frames) / fps;
    if (restarts) say("");
    if (frame.stopped) throw new Error(`The solver stopped, with the status ${frame.status}. Reset the scene.`);
  }

  async show(frame, isNewScene) {
    const shown = this.view.stage && this.view.stage.mesh;
    if (shown && shown.epoch === frame.epoch) {
      this.view.setFrame(frame);
    } else {
      const mesh = await source.mesh();
      // Another tab has moved on in between.
      if (mesh.epoch !== frame.epoch) return this.show(await source.live({}), isNewScene);
      const isOther = isNewScene || !shown || shown.live.scene !== mesh.live.scene;
      this.view.setMesh(mesh, frame, isOther);
      if (isOther) showSettings(mesh.live, frame);
    }
    if (frame.substeps > 0 && now() - this.paceShown > PACE_INTERVAL) {
      showPace(this.view.stage.mesh, frame);
      this.paceShown = now();
    }
  }
}

export async function simulate(view) {
  document.body.classList.add("is-live");
  const session = new Session(view);
  await session.show(await source.live({}), true);
  followPointers(view.canvas, view, session);
  session.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}

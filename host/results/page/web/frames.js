// Keeps the frames that were last used, up to a fixed size, so that a result may be larger than memory.
import { source } from "source.js";

const MOST_BYTES = 256e6;

export class Frames {
  constructor() {
    this.kept = new Map();
    this.bytes = 0;
  }

  // `extras` names what is sent only when it is asked for: "crossings" and "fit".
  async get(index, extras = []) {
    let frame = this.take(index);
    if (!frame || extras.some((name) => !frame[name])) frame = await source.frame(index, extras);
    this.take(index);
    this.kept.set(index, frame);
    this.bytes += frame.byteLength;
    while (this.bytes > MOST_BYTES) this.take(this.kept.keys().next().value);
    return frame;
  }

  take(index) {
    const frame = this.kept.get(index);
    if (this.kept.delete(index)) this.bytes -= frame.byteLength;
    return frame;
  }
}

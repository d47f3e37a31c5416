// A fit map as colours. Each frame brings its own legend (see frame_packet.cpp).
import { NO_VALUE } from "palette.js";
import { clamp } from "vectors.js";

// The scale only grows, so that a colour keeps its meaning from frame to frame.
export const chartOf = (legend, earlier) =>
  (earlier && earlier.high > legend.high ? { ...legend, low: earlier.low, high: earlier.high } : legend);

export function findChartColours(colours, values, { perUnit, low, high, ramp }) {
  values.forEach((value, vertex) => {
    const place = (ramp.length - 1) * clamp((perUnit * value - low) / (high - low), 0, 0.9999);
    const below = Math.floor(place);
    for (let k = 0; k < 3; k++) {
      colours[3 * vertex + k] =
        Number.isNaN(value) ? NO_VALUE[k] : ramp[below][k] + (place - below) * (ramp[below + 1][k] - ramp[below][k]);
    }
  });
  return colours;
}

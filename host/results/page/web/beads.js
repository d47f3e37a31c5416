// Capsules between pairs of points: strands, particles and markers. One whose ends are the same is a sphere.
import { Arrays } from "gl.js";

export class Beads {
  constructor(gl) {
    this.arrays = new Arrays(gl);
    this.define([], () => 0, () => 0);
  }

  // `pairs` is flat. The functions take the first index of a pair.
  define(pairs, radiusOf, colourOf) {
    this.pairs = pairs;
    this.count = pairs.length / 2;
    this.starts = new Float32Array(4 * this.count);
    this.ends = new Float32Array(3 * this.count);
    const colours = new Float32Array(3 * this.count);
    for (let bead = 0; bead < this.count; bead++) {
      this.starts[4 * bead + 3] = radiusOf(pairs[2 * bead]);
      colours.set(colourOf(pairs[2 * bead]), 3 * bead);
    }
    this.arrays.setAttribute(2, 3, colours, 1);
    return this;
  }

  move(points) {
    const { pairs, starts, ends } = this;
    for (let bead = 0; bead < this.count; bead++) {
      for (let axis = 0; axis < 3; axis++) {
        starts[4 * bead + axis] = points[3 * pairs[2 * bead] + axis];
        ends[3 * bead + axis] = points[3 * pairs[2 * bead + 1] + axis];
      }
    }
    this.arrays.setAttribute(0, 4, starts, 1);
    this.arrays.setAttribute(1, 3, ends, 1);
  }

  draw() {
    const { gl, array } = this.arrays;
    gl.bindVertexArray(array);
    if (this.count > 0) gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, this.count);
  }
}

export const spheresAt = (vertices) => vertices.flatMap((vertex) => [vertex, vertex]);

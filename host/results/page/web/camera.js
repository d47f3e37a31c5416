// A camera that orbits a target. Places on the screen count in half heights from its middle, rightwards and upwards.
import { add, boundsOf, clamp, cross, dot, matrixOfRows, pointAt, scale, subtract, unit } from "vectors.js";

const SLOPE = Math.tan((15 * Math.PI) / 180); // of half the field of view
const FILL = 0.86; // of the screen, by what is fitted
const MOST_ELEVATION = 1.55; // radians

export class Camera {
  constructor(upAxis) {
    this.up = upAxis === "z" ? [0, 0, 1] : [0, 1, 0];
    this.front = upAxis === "z" ? [0, -1, 0] : [0, 0, 1];
    this.azimuth = 0.5;
    this.elevation = 0.33;
    this.target = [0, 0, 0];
    this.distance = 1;
  }

  // `back` points from the target to where one looks from.
  axes(azimuth = this.azimuth, elevation = this.elevation) {
    const level = add(scale(this.front, Math.cos(azimuth)), [Math.sin(azimuth), 0, 0]);
    const back = add(scale(level, Math.cos(elevation)), scale(this.up, Math.sin(elevation)));
    const right = unit(cross(this.up, back));
    return { right, up: cross(back, right), back };
  }

  get eye() {
    return add(this.target, scale(this.axes().back, this.distance));
  }

  orbit(x, y) {
    this.azimuth -= 2 * x;
    this.elevation = clamp(this.elevation - 2 * y, -MOST_ELEVATION, MOST_ELEVATION);
  }

  pan(x, y) {
    const { right, up } = this.axes();
    this.target = subtract(this.target, scale(add(scale(right, x), scale(up, y)), SLOPE * this.distance));
  }

  zoom(factor) {
    this.distance = clamp(this.distance / factor, 1e-3, 1e6);
  }

  // Each point is a ball of radius `margin`.
  fit(points, margin, aspect) {
    const { right, up, back } = this.axes();
    const turned = new Float64Array(points.length);
    for (let index = 0; index < points.length / 3; index++) {
      const point = pointAt(points, index);
      turned.set([dot(point, right), dot(point, up), dot(point, back)], 3 * index);
    }
    const { centre, radius } = boundsOf(turned);
    this.target = add(add(scale(right, centre[0]), scale(up, centre[1])), scale(back, centre[2]));
    this.distance = 2 * radius;
    for (let index = 0; index < points.length / 3; index++) {
      const [x, y, z] = subtract(pointAt(turned, index), centre);
      const offset = Math.max((Math.abs(x) + margin) / aspect, Math.abs(y) + margin);
      this.distance = Math.max(this.distance, z + offset / (SLOPE * FILL));
    }
  }

  // From the eye, and one metre deep.
  ray([x, y]) {
    const { right, up, back } = this.axes();
    return subtract(scale(add(scale(right, x), scale(up, y)), SLOPE), back);
  }

  // Metres that a pixel covers at a depth of one metre.
  static pixelSize(height) {
    return (2 * SLOPE) / height;
  }

  // `reach` is the distance of the furthest thing that must be seen.
  matrix(aspect, reach) {
    const { right, up, back } = this.axes();
    const near = this.distance / 30;
    const far = 30 * Math.max(this.distance, reach);
    return matrixOfRows(this.eye, [
      [scale(right, 1 / (SLOPE * aspect)), 0],
      [scale(up, 1 / SLOPE), 0],
      [scale(back, (far + near) / (near - far)), (2 * far * near) / (near - far)],
      [scale(back, -1), 0],
    ]);
  }

  // Over the viewer's left shoulder. Its matrix takes the ball into the shadow map.
  lamp({ centre, radius }) {
    const { right, up, back } = this.axes(this.azimuth - 0.85, this.elevation < -0.4 ? -0.6 : 0.9);
    const rows = [[scale(right, 1 / radius), 0], [scale(up, 1 / radius), 0], [scale(back, -0.25 / radius), 0]];
    return { direction: back, matrix: matrixOfRows(centre, [...rows, [[0, 0, 0], 1]]) };
  }
}

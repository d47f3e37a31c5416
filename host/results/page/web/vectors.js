// Vectors of three numbers, and matrices by columns as WebGL has them.

export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const norm = (a) => Math.sqrt(dot(a, a));
export const unit = (a) => scale(a, 1 / (norm(a) || 1));
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const pointAt = (points, index) => [points[3 * index], points[3 * index + 1], points[3 * index + 2]];

export const NO_POSE = [0, 0, 0, 1, 0, 0, 0];

// A pose is a position, and then a quaternion's w, x, y, z.
export function turned(pose, vector) {
  const axis = pose.slice(4);
  const twice = scale(cross(axis, vector), 2);
  return add(add(vector, scale(twice, pose[3])), cross(axis, twice));
}

export const posed = (pose, point) => add(turned(pose, point), pose);

export function poseMatrix(pose) {
  const [x, y, z] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((axis) => turned(pose, axis));
  return [...x, 0, ...y, 0, ...z, 0, pose[0], pose[1], pose[2], 1];
}

// Each row is [direction, constant], and gives direction . (point - origin) + constant.
export function matrixOfRows(origin, rows) {
  const matrix = new Float32Array(16);
  rows.forEach(([direction, constant], row) => {
    [...direction, constant - dot(direction, origin)].forEach((value, column) => (matrix[4 * column + row] = value));
  });
  return matrix;
}

// A ball around a flat list of coordinates, centred on their box.
export function boundsOf(points) {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (let axis = 0; axis < 3; axis++) {
    for (let at = axis; at < points.length; at += 3) {
      if (points[at] < low[axis]) low[axis] = points[at];
      if (points[at] > high[axis]) high[axis] = points[at];
    }
  }
  return { centre: scale(add(low, high), 0.5), radius: Math.max(norm(subtract(high, low)) / 2, 1e-3) };
}

// How far a ball reaches from a point.
export const reachOf = ({ centre, radius }, point) => norm(subtract(centre, point)) + radius;

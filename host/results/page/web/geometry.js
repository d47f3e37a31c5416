// Measures of meshes in flat arrays. Those that run for every frame allocate nothing.
import { add, cross, dot, pointAt, scale, subtract, unit } from "vectors.js";

const CREASE = Math.cos((55 * Math.PI) / 180);

function addAt(values, at, x, y, z) {
  values[at] += x;
  values[at + 1] += y;
  values[at + 2] += z;
}

// By area, and not of unit length.
export function findNormals(normals, points, triangles) {
  normals.fill(0);
  for (let at = 0; at < triangles.length; at += 3) {
    const a = 3 * triangles[at], b = 3 * triangles[at + 1], c = 3 * triangles[at + 2];
    const ux = points[b] - points[a], uy = points[b + 1] - points[a + 1], uz = points[b + 2] - points[a + 2];
    const vx = points[c] - points[a], vy = points[c + 1] - points[a + 1], vz = points[c + 2] - points[a + 2];
    const x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
    addAt(normals, a, x, y, z);
    addAt(normals, b, x, y, z);
    addAt(normals, c, x, y, z);
  }
}

export const restArea = (rest, at) => Math.sqrt(Math.max(rest[at] * rest[at + 2] - rest[at + 1] ** 2, 0)) / 2;

// Per vertex: the mean, by area, of its triangles' stretch in the direction where that is largest, less one.
export function findStrains(strains, areas, points, { triangles, rest }) {
  strains.fill(0);
  areas.fill(0);
  for (let at = 0; at < triangles.length; at += 3) {
    const area = restArea(rest, at);
    if (area === 0) continue;
    let aa = 0, ab = 0, bb = 0;
    for (let axis = 0; axis < 3; axis++) {
      const a = points[3 * triangles[at + 1] + axis] - points[3 * triangles[at] + axis];
      const b = points[3 * triangles[at + 2] + axis] - points[3 * triangles[at] + axis];
      aa += a * a;
      ab += a * b;
      bb += b * b;
    }
    const determinant = 4 * area * area;
    const mean = (rest[at + 2] * aa - 2 * rest[at + 1] * ab + rest[at] * bb) / (2 * determinant);
    const stretch = Math.sqrt(mean + Math.sqrt(Math.max(mean * mean - (aa * bb - ab * ab) / determinant, 0)));
    for (let corner = at; corner < at + 3; corner++) {
      strains[triangles[corner]] += area * (stretch - 1);
      areas[triangles[corner]] += area;
    }
  }
  for (let vertex = 0; vertex < strains.length; vertex++) strains[vertex] /= areas[vertex] || 1;
}

// A normal for each corner, which rounds gentle bends and keeps creases. Winding may be inconsistent.
export function cornerNormals(points, triangles) {
  const faces = [];
  const fans = Array.from({ length: points.length / 3 }, () => []);
  for (let index = 0; index < triangles.length / 3; index++) {
    const vertices = pointAt(triangles, index);
    const [a, b, c] = vertices.map((vertex) => pointAt(points, vertex));
    faces.push(unit(cross(subtract(b, a), subtract(c, a))));
    for (const vertex of vertices) fans[vertex].push(faces[index]);
  }
  const normals = new Float32Array(3 * triangles.length);
  triangles.forEach((vertex, corner) => {
    let sum = [0, 0, 0];
    for (const other of fans[vertex]) {
      const cosine = dot(other, faces[Math.floor(corner / 3)]);
      if (Math.abs(cosine) > CREASE) sum = add(sum, scale(other, Math.sign(cosine)));
    }
    normals.set(sum, 3 * corner);
  });
  return normals;
}

// Merges the corners of a vertex that are alike. Gives a corner for each group, and the group of each corner.
export function groupCorners(triangles, vertexCount, areAlike) {
  const corners = [];
  const earlier = [];
  const latest = new Int32Array(vertexCount).fill(-1);
  const indices = Uint32Array.from(triangles, (vertex, corner) => {
    let group = latest[vertex];
    while (group >= 0 && !areAlike(corners[group], corner)) group = earlier[group];
    if (group >= 0) return group;
    earlier.push(latest[vertex]);
    latest[vertex] = corners.push(corner) - 1;
    return latest[vertex];
  });
  return { corners, indices };
}

// The rows of `values` that `sources` name.
export function gather(into, values, sources, width) {
  for (let k = 0; k < width; k++) {
    for (let row = 0; row < sources.length; row++) into[width * row + k] = values[width * sources[row] + k];
  }
  return into;
}

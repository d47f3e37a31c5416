// Finds the vertex under the pointer.
import { add, cross, dot, norm, pointAt, scale, subtract } from "vectors.js";

const NEAR_MISS = 0.008; // radians, by which the pointer may miss a strand, a particle or an edge

// How far along the ray it meets the triangle, or Infinity.
function depthOfHit(eye, ray, [a, b, c]) {
  const [ab, ac, from] = [subtract(b, a), subtract(c, a), subtract(eye, a)];
  const [p, q] = [cross(ray, ac), cross(from, ab)];
  const [u, v, depth] = [dot(from, p), dot(ray, q), dot(ac, q)].map((value) => value / dot(ab, p));
  return u >= 0 && v >= 0 && u + v <= 1 && depth > 0 ? depth : Infinity;
}

function pickTriangle(mesh, positions, eye, ray) {
  let best = { depth: Infinity };
  for (let index = 0; index < mesh.triangles.length / 3; index++) {
    const vertices = pointAt(mesh.triangles, index);
    const corners = vertices.map((vertex) => pointAt(positions, vertex));
    const depth = depthOfHit(eye, ray, corners);
    if (depth >= best.depth) continue;
    const distances = corners.map((corner) => norm(subtract(corner, add(eye, scale(ray, depth)))));
    best = { depth, vertex: vertices[distances.indexOf(Math.min(...distances))] };
  }
  return best;
}

// The vertex and its depth along the ray, or null.
export function pick(mesh, positions, eye, ray) {
  let best = pickTriangle(mesh, positions, eye, ray);
  const missed = best.depth === Infinity;
  mesh.radii.forEach((radius, vertex) => {
    if (radius === 0 && !missed) return;
    const way = subtract(pointAt(positions, vertex), eye);
    const depth = dot(way, ray) / dot(ray, ray);
    const isNear = norm(subtract(way, scale(ray, depth))) < radius + NEAR_MISS * depth;
    if (isNear && depth > 0 && depth < best.depth) best = { depth, vertex };
  });
  return best.depth < Infinity ? best : null;
}

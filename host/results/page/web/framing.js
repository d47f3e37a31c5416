// Chooses the points that the camera must see.
import { boundsOf, dot, pointAt, posed, reachOf, scale, subtract } from "vectors.js";

const MOST_SAMPLES = 2000; // of each list of points
const MOST_TRAVEL = 2; // radii of the cloth: beyond it, showing where the cloth goes would leave it too small

function samples(points) {
  const stride = Math.ceil(points.length / 3 / MOST_SAMPLES);
  return Array.from({ length: Math.ceil(points.length / 3 / stride) || 0 }, (_, at) => pointAt(points, at * stride));
}

// Where the cloth would land on a ground close below it.
function landing(stage) {
  const { centre, radius } = stage.bounds;
  return stage.grounds.flatMap(({ point, normal }) => {
    const height = dot(subtract(centre, point), normal);
    return Math.abs(height) < MOST_TRAVEL * radius ? [subtract(centre, scale(normal, height))] : [];
  });
}

// The cloth as it is, and the colliders near it. `later` may have the positions of other frames.
export function pointsToSee(stage, positions, later) {
  const { centre, radius } = stage.bounds;
  const isClose = (bounds) => reachOf(bounds, centre) < (MOST_TRAVEL + 1) * radius;
  const cloth = [positions, ...later.filter((points) => isClose(boundsOf(points)))].flatMap(samples);
  const colliders = stage.nearbyColliders().flatMap(({ points, pose }) => samples(points).map((at) => posed(pose, at)));
  return [...cloth, ...colliders, ...(stage.mesh.live ? landing(stage) : [])].flat();
}

// All that is drawn of one epoch's mesh, in one frame.
import { Beads, spheresAt } from "beads.js";
import { Cloth } from "cloth.js";
import { Collider } from "collider.js";
import { CROSSING, PIN, distinct, dye } from "palette.js";
import { boundsOf, reachOf, turned } from "vectors.js";

const NEARBY = 4; // radii of the cloth

const range = (count) => Array.from({ length: count }, (_, index) => index);

// The scene's vertices come cloth by cloth, and any others belong to none.
function vertexOwners({ cloths, radii }) {
  const owners = new Int32Array(radii.length).fill(cloths.length);
  let first = 0;
  cloths.forEach(({ vertices }, index) => owners.fill(index, first, (first += vertices)));
  return owners;
}

function strandsAndParticles({ segments, radii }) {
  const joined = new Uint8Array(radii.length);
  segments.forEach((vertex) => (joined[vertex] = 1));
  return [...segments, ...spheresAt(range(radii.length).filter((vertex) => radii[vertex] > 0 && !joined[vertex]))];
}

function pinnedAt(time, { cloths }) {
  let end = 0;
  return cloths.flatMap(({ vertices, pins }) => {
    end += vertices;
    const holding = pins.filter(({ release }) => release === null || release > time);
    return holding.flatMap((pin) => pin.vertices.map((vertex) => end - vertices + vertex));
  });
}

export class Stage {
  constructor(gl, mesh) {
    const owners = vertexOwners(mesh);
    this.mesh = mesh;
    this.thickest = mesh.radii.reduce((a, b) => Math.max(a, b), 0);
    this.cloth = new Cloth(gl, mesh);
    const solids = range(mesh.colliders.length).filter((index) => !mesh.colliders[index].normal);
    this.colliders = solids.map((index) => new Collider(gl, mesh, index));
    this.strands = new Beads(gl).define(strandsAndParticles(mesh), (at) => mesh.radii[at], (at) => dye(owners[at]));
    this.dots = new Beads(gl);
    this.pins = new Beads(gl);
    this.crossings = new Beads(gl);
  }

  // It prepares only the overlays that `look` has.
  move(frame, look) {
    const { mesh } = this;
    const { positions, crossings = [] } = frame;
    this.bounds = boundsOf(positions);
    this.bounds.radius += this.thickest;
    this.cloth.move(positions, look.colouring === "strain");
    this.strands.move(positions);
    for (const collider of this.colliders) collider.move(frame);
    this.grounds = mesh.colliders.flatMap(({ normal }, index) =>
      normal ? [{ point: frame.poses[index].slice(0, 3), normal: turned(frame.poses[index], normal) }] : []);
    const pinned = look.pins ? pinnedAt(frame.time, mesh) : [];
    this.pins.define(spheresAt(pinned), (at) => 1.3 * mesh.radii[at], () => PIN).move(positions);
    this.crossings.define(range(crossings.length / 3), () => 0, () => CROSSING).move(crossings);
    if (!look.solverColours) return;
    if (this.dots.count === 0) {
      const { radii, colours } = mesh;
      this.dots.define(spheresAt(range(radii.length)), (at) => 1.1 * radii[at], (at) => distinct(colours[at]));
    }
    this.dots.move(positions);
  }

  // Those that belong in a picture of the cloth, as a body does and a hall does not.
  nearbyColliders() {
    const { centre, radius } = this.bounds;
    return this.colliders.filter(({ bounds }) => reachOf(bounds, centre) < NEARBY * radius);
  }

  dispose() {
    const parts = [this.cloth, ...this.colliders, this.strands, this.dots, this.pins, this.crossings];
    for (const part of parts) part.arrays.dispose();
  }
}

// A collider other than a plane, on the GPU.
import { cornerNormals, findNormals, gather, groupCorners } from "geometry.js";
import { Arrays } from "gl.js";
import { COLLIDER, FREE_BODY } from "palette.js";
import { ATTRIBUTE, PAINT } from "shaders.js";
import { NO_POSE, boundsOf, posed } from "vectors.js";

export class Collider {
  constructor(gl, mesh, index) {
    const { deforms, free, ball } = mesh.colliders[index];
    this.index = index;
    this.deforms = deforms;
    this.look = { paint: free && ball ? PAINT.ball : PAINT.solid, colour: free ? FREE_BODY : COLLIDER };
    this.points = mesh[`points${index}`];
    this.triangles = mesh[`triangles${index}`];
    this.ownBounds = boundsOf(this.points);
    this.arrays = new Arrays(gl);
    if (deforms) this.normals = new Float32Array(this.points.length);
    this.draw = this.arrays.setIndices(gl.TRIANGLES, deforms ? Uint32Array.from(this.triangles) : this.sendRigid());
  }

  // Gives the indices.
  sendRigid() {
    const normals = cornerNormals(this.points, this.triangles);
    const areAlike = (a, b) => [0, 1, 2].every((axis) => normals[3 * a + axis] === normals[3 * b + axis]);
    const { corners, indices } = groupCorners(this.triangles, this.points.length / 3, areAlike);
    const vertices = corners.map((corner) => this.triangles[corner]);
    const scratch = new Float32Array(3 * corners.length);
    this.arrays.setAttribute(ATTRIBUTE.position, 3, gather(scratch, this.points, vertices, 3));
    this.arrays.setAttribute(ATTRIBUTE.normal, 3, gather(scratch, normals, corners, 3));
    return indices;
  }

  move(frame) {
    this.pose = this.deforms ? NO_POSE : frame.poses[this.index];
    if (!this.deforms) return;
    this.points = frame[`points${this.index}`];
    this.ownBounds = boundsOf(this.points);
    findNormals(this.normals, this.points, this.triangles);
    this.arrays.setAttribute(ATTRIBUTE.position, 3, this.points);
    this.arrays.setAttribute(ATTRIBUTE.normal, 3, this.normals);
  }

  get bounds() {
    return { centre: posed(this.pose, this.ownBounds.centre), radius: this.ownBounds.radius };
  }
}

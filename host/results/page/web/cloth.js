// The triangles of all cloths on the GPU. A vertex is there once for each of its panels and UVs.
import { findChartColours } from "chart.js";
import { findNormals, findStrains, gather, groupCorners, restArea } from "geometry.js";
import { Arrays } from "gl.js";
import { Looks } from "looks.js";
import { distinct, dye } from "palette.js";
import { ATTRIBUTE } from "shaders.js";

const triangleOf = (corner) => Math.floor(corner / 3);

// Per cloth: the metres in a unit of its UVs, or 0 if it has none.
function uvScales({ owners, rest, uvs, cloths }) {
  const sums = Array.from({ length: cloths.length + 1 }, () => ({ metres: 0, units: 0 }));
  owners.forEach((owner, triangle) => {
    const side = (k) => uvs[6 * triangle + k] - uvs[6 * triangle + (k % 2)];
    sums[owner].metres += restArea(rest, 3 * triangle);
    sums[owner].units += Math.abs(side(2) * side(5) - side(3) * side(4)) / 2;
  });
  return sums.map(({ metres, units }) => (units > 0 ? Math.sqrt(metres / units) : 0));
}

export class Cloth {
  constructor(gl, mesh) {
    const { triangles, uvs, panels, radii } = mesh;
    const areAlike = (a, b) =>
      uvs[2 * a] === uvs[2 * b] && uvs[2 * a + 1] === uvs[2 * b + 1] && panels[triangleOf(a)] === panels[triangleOf(b)];
    const { corners, indices } = groupCorners(triangles, radii.length, areAlike);
    this.mesh = mesh;
    this.indices = indices;
    this.sources = Int32Array.from(corners, (corner) => triangles[corner]);
    this.normals = new Float32Array(3 * radii.length);
    this.strains = new Float32Array(radii.length);
    this.areas = new Float32Array(radii.length);
    this.scratch = new Float32Array(3 * corners.length);
    this.arrays = new Arrays(gl);
    this.draw = this.arrays.setIndices(gl.TRIANGLES, indices);
    this.looks = new Looks(this.arrays, mesh, indices);
    this.paint(corners);
  }

  paint(corners) {
    const { uvs, owners, panels, panelNames } = this.mesh;
    const scales = uvScales(this.mesh);
    const panelColours = panelNames.map((_, index) => distinct(index));
    const fill = (location, valueOf) => {
      corners.forEach((corner, index) => this.scratch.set(valueOf(triangleOf(corner), corner), 3 * index));
      this.arrays.setAttribute(location, 3, this.scratch);
    };
    fill(ATTRIBUTE.uv, (triangle, corner) => [uvs[2 * corner], uvs[2 * corner + 1], scales[owners[triangle]]]);
    fill(ATTRIBUTE.dye, (triangle) => dye(owners[triangle]));
    fill(ATTRIBUTE.panel, (triangle) => panelColours[panels[triangle]]);
  }

  move(positions, withStrains) {
    const send = (location, width, values) =>
      this.arrays.setAttribute(location, width, gather(this.scratch, values, this.sources, width));
    findNormals(this.normals, positions, this.mesh.triangles);
    send(ATTRIBUTE.position, 3, positions);
    send(ATTRIBUTE.normal, 3, this.normals);
    if (!withStrains) return;
    findStrains(this.strains, this.areas, positions, this.mesh);
    send(ATTRIBUTE.strain, 1, this.strains);
  }

  showChart(values, chart) {
    this.chartColours = this.chartColours || new Float32Array(3 * values.length);
    const colours = findChartColours(this.chartColours, values, chart);
    this.arrays.setAttribute(ATTRIBUTE.chart, 3, gather(this.scratch, colours, this.sources, 3));
  }

  drawEdges() {
    if (!this.edges) {
      const ends = new Uint32Array(2 * this.indices.length);
      this.indices.forEach((index, corner) => {
        ends[2 * corner] = index;
        ends[2 * corner + 1] = this.indices[corner % 3 === 2 ? corner - 2 : corner + 1];
      });
      this.edges = this.arrays.setIndices(this.arrays.gl.LINES, ends);
    }
    this.edges();
  }
}

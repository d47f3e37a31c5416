// The colours and textures that a drape was given. The triangles of each are drawn together.
import { bindTexture, makeTexture } from "gl.js";
import { PAINT, UNITS } from "shaders.js";

function pictureOf(mesh, { picture, width }) {
  const texels = mesh[`picture${picture}`];
  return new ImageData(new Uint8ClampedArray(texels.buffer, texels.byteOffset, texels.byteLength), width);
}

export class Looks {
  constructor(arrays, mesh, indices) {
    const textures = new Map();
    this.gl = arrays.gl;
    this.groups = [...new Set(mesh.triangleLooks)].map((index) => {
      const own = indices.filter((_, corner) => mesh.triangleLooks[Math.floor(corner / 3)] === index);
      const draw = arrays.setIndices(this.gl.TRIANGLES, own, `look ${index}`);
      const look = mesh.looks[index];
      if (!look) return { draw, values: { paint: PAINT.plain } };
      if (!look.repeat) return { draw, values: { paint: PAINT.dyed, colour: look.colour } };
      if (!textures.has(look.picture)) {
        textures.set(look.picture, makeTexture(this.gl, UNITS.print, pictureOf(mesh, look)));
      }
      return { draw, values: { paint: PAINT.printed, repeat: look.repeat }, texture: textures.get(look.picture) };
    });
  }

  // `use` sets the program's values.
  draw(use) {
    for (const { draw, values, texture } of this.groups) {
      if (texture) bindTexture(this.gl, UNITS.print, texture);
      use(values);
      draw();
    }
  }
}

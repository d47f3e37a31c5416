// Draws a stage: first from the lamp into the shadow map, and then from the camera.
import { Camera } from "camera.js";
import { makeProgram, makeShadowMap, makeTexture } from "gl.js";
import { BACKDROP, STRAIN_RAMP, onScreen } from "palette.js";
import { PAINT, SHADERS, UNITS } from "shaders.js";
import { NO_POSE, add, dot, norm, poseMatrix, reachOf, scale, subtract } from "vectors.js";

const SHADOW_SIZE = 2048; // texels
const BLUR = 7; // texels
const LEAST_RADIUS = { strands: 0.8, dots: 2.5, pins: 4.5, crossings: 1.8 }; // CSS pixels
const STILL = poseMatrix(NO_POSE);

function shadowBounds(stage) {
  const { centre, radius } = stage.bounds;
  const reaches = stage.nearbyColliders().map(({ bounds }) => reachOf(bounds, centre));
  return { centre, radius: 1.1 * Math.max(radius, ...reaches) };
}

export class Renderer {
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl) {
      throw new Error("This viewer needs WebGL2, which this browser lacks or has turned off. Turn on graphics " +
        "acceleration, or use another browser. `sateen export OUT picture.png` draws a result without one.");
    }
    this.gl = gl;
    this.use = Object.fromEntries(Object.entries(SHADERS).map(([name, texts]) => [name, makeProgram(gl, texts)]));
    this.shadowMap = makeShadowMap(gl, UNITS.shadowMap, SHADOW_SIZE);
    const chosen = makeTexture(gl, UNITS.picture);
    this.setPicture = (picture) => makeTexture(gl, UNITS.picture, picture, chosen);
    makeTexture(gl, UNITS.print);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(...onScreen(BACKDROP), 1);
  }

  draw(stage, camera, look) {
    const { gl } = this;
    const bounds = shadowBounds(stage);
    const lamp = camera.lamp(bounds);
    if (look.shadows) this.drawShadows(stage, look, lamp, bounds);
    const shared = {
      ...UNITS,
      viewMatrix: camera.matrix(gl.canvas.width / gl.canvas.height, norm(subtract(camera.eye, bounds.centre))),
      eye: camera.eye,
      up: camera.up,
      lamp: lamp.direction,
      lampMatrix: lamp.matrix,
      shadowRadius: look.shadows ? bounds.radius : 0,
      blur: (2 * BLUR * bounds.radius) / SHADOW_SIZE,
    };
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.drawSurfaces(this.use.surface, stage, look, shared);
    if (look.colliders) this.drawGrounds(stage, camera, shared);
    this.drawOverlays(stage, look, shared);
  }

  drawShadows(stage, look, lamp, { centre, radius }) {
    const { gl } = this;
    const shared = { viewMatrix: lamp.matrix, eye: add(centre, scale(lamp.direction, 100 * radius)) };
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowMap);
    gl.viewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.drawSurfaces(this.use.surfaceDepth, stage, look, shared);
    this.use.beadsDepth({ ...shared, leastRadius: 0.01 / SHADOW_SIZE });
    stage.strands.draw();
  }

  // What lies closer than the depth buffer can tell goes in the order cloth, colliders, ground.
  drawSurfaces(use, stage, look, shared) {
    this.gl.polygonOffset(0, 0);
    const { colouring, strainRange, hasChart } = look;
    // Cloth is plain until its map has come.
    const paint = hasChart ? PAINT.chart : PAINT[colouring] || PAINT.plain;
    use({ ...shared, pose: STILL, paint, ramp: STRAIN_RAMP.flat(), strainRange });
    if (colouring === "looks") stage.cloth.looks.draw(use);
    else stage.cloth.draw();
    this.gl.polygonOffset(1, 2);
    for (const collider of look.colliders ? stage.colliders : []) {
      use({ ...collider.look, pose: poseMatrix(collider.pose) });
      collider.draw();
    }
  }

  drawGrounds(stage, camera, shared) {
    const { gl } = this;
    gl.polygonOffset(2, 8);
    gl.bindVertexArray(null);
    for (const { point, normal } of stage.grounds) {
      if (dot(subtract(camera.eye, point), normal) <= 0) continue;
      const centre = subtract(camera.target, scale(normal, dot(subtract(camera.target, point), normal)));
      const extent = 1.2 * Math.max(camera.distance, stage.bounds.radius);
      const pitch = 10 ** Math.round(Math.log10(extent / 25));
      this.use.ground({ ...shared, centre, normal, extent, pitch, backdrop: BACKDROP });
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
  }

  drawOverlays(stage, look, shared) {
    const { gl } = this;
    const drawBeads = (name, changes) => {
      const leastRadius = LEAST_RADIUS[name] * Camera.pixelSize(gl.canvas.clientHeight);
      this.use.beads({ ...shared, ...changes, leastRadius });
      stage[name].draw();
    };
    drawBeads("strands");
    if (look.wireframe) {
      gl.enable(gl.BLEND);
      this.use.wire({ ...shared, pose: STILL, lift: 1.5 * Camera.pixelSize(gl.canvas.height) });
      stage.cloth.drawEdges();
      gl.disable(gl.BLEND);
    }
    if (look.solverColours) drawBeads("dots", { shadowRadius: 0 });
    drawBeads("pins", { shadowRadius: 0 });
    if (!look.crossings) return;
    // Crossings hide inside folds, so they show through everything.
    gl.clear(gl.DEPTH_BUFFER_BIT);
    drawBeads("crossings", { shadowRadius: 0 });
  }
}

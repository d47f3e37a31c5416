// Programs, buffers and textures of WebGL2.

const SETTERS = {
  FLOAT: (gl, place, value) => gl.uniform1f(place, value),
  FLOAT_VEC2: (gl, place, value) => gl.uniform2fv(place, value),
  FLOAT_VEC3: (gl, place, value) => gl.uniform3fv(place, value),
  FLOAT_MAT4: (gl, place, value) => gl.uniformMatrix4fv(place, false, value),
};
const setInteger = (gl, place, value) => gl.uniform1i(place, value);

function link(gl, vertexText, fragmentText) {
  const program = gl.createProgram();
  const shaders = [[gl.VERTEX_SHADER, vertexText], [gl.FRAGMENT_SHADER, fragmentText]].map(([type, text]) => {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `#version 300 es\nprecision highp float;\nprecision highp int;\n${text}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
  throw new Error(`This browser's WebGL2 refuses a shader: ${logs.join(" ")}`);
}

// Gives a function that selects the program, and sets those of an object's values that it has uniforms for.
export function makeProgram(gl, [vertexText, fragmentText]) {
  const program = link(gl, vertexText, fragmentText);
  const uniforms = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, index) => {
    const { name, type } = gl.getActiveUniform(program, index);
    const set = SETTERS[Object.keys(SETTERS).find((key) => gl[key] === type)] || setInteger;
    return { name: name.replace("[0]", ""), place: gl.getUniformLocation(program, name), set };
  });
  return (values) => {
    gl.useProgram(program);
    for (const { name, place, set } of uniforms) if (name in values) set(gl, place, values[name]);
  };
}

// A vertex array with its buffers.
export class Arrays {
  constructor(gl) {
    this.gl = gl;
    this.array = gl.createVertexArray();
    this.buffers = new Map();
  }

  bind(target, key) {
    if (!this.buffers.has(key)) this.buffers.set(key, this.gl.createBuffer());
    this.gl.bindVertexArray(this.array);
    this.gl.bindBuffer(target, this.buffers.get(key));
  }

  setAttribute(location, width, values, divisor = 0) {
    const { gl } = this;
    this.bind(gl.ARRAY_BUFFER, location);
    gl.bufferData(gl.ARRAY_BUFFER, values, gl.DYNAMIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, width, gl.FLOAT, false, 0, 0);
    gl.vertexAttribDivisor(location, divisor);
  }

  // Gives a function that draws them.
  setIndices(mode, indices, key = `indices ${mode}`) {
    const { gl } = this;
    this.bind(gl.ELEMENT_ARRAY_BUFFER, key);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    return () => {
      this.bind(gl.ELEMENT_ARRAY_BUFFER, key);
      if (indices.length > 0) gl.drawElements(mode, indices.length, gl.UNSIGNED_INT, 0);
    };
  }

  dispose() {
    this.buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    this.gl.deleteVertexArray(this.array);
  }
}

// Gives its framebuffer. The texture stays bound to the unit.
export function makeShadowMap(gl, unit, size) {
  const texture = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}

export function bindTexture(gl, unit, texture) {
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, texture);
}

// It stays bound to the unit.
export function makeTexture(gl, unit, picture = new ImageData(1, 1), texture = gl.createTexture()) {
  if (Math.max(picture.width, picture.height) > gl.getParameter(gl.MAX_TEXTURE_SIZE)) throw new Error("too large");
  bindTexture(gl, unit, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, picture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  gl.generateMipmap(gl.TEXTURE_2D);
  return texture;
}

// The little of WebGL 2 that the renderer needs.

/** @typedef {WebGL2RenderingContext} GL */
/** @typedef {Record<string, number | number[]>} Uniforms */

export class Program {
  #gl;
  #program;
  /** @type {{name: string, type: number, location: WebGLUniformLocation | null}[]} */
  #uniforms = [];

  /**
   * @param {GL} gl
   * @param {[vertex: string, fragment: string]} sources
   */
  constructor(gl, sources) {
    const program = gl.createProgram();
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type, i) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, sources[i]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      throw new Error(shaders.map((shader) => gl.getShaderInfoLog(shader)).join("") + gl.getProgramInfoLog(program));
    }
    for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); i++) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
      this.#uniforms.push({ name, type, location: gl.getUniformLocation(program, name) });
    }
    this.#gl = gl;
    this.#program = program;
  }

  /** @param {Uniforms} values all that the program reads; a sampler is its texture unit */
  use(values) {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    for (const { name, type, location } of this.#uniforms) {
      const value = values[name];
      if (typeof value === "number") gl[type === gl.FLOAT ? "uniform1f" : "uniform1i"](location, value);
      else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, true, value);
      else gl[type === gl.FLOAT_VEC3 ? "uniform3fv" : "uniform4fv"](location, value);
    }
  }
}

/** @type {(layout: number[]) => number} */
const floatsIn = (layout) => layout.reduce((sum, floats) => sum + floats, 0);

/** Triangles, drawn once or for each of a list of instances. */
export class Mesh {
  /** @type {GL} */
  #gl;
  #array;
  #vertexCount;
  #instanceFloats;
  #instances;

  /**
   * @param {GL} gl
   * @param {Float32Array} vertices
   * @param {number[]} layout the floats in each attribute of a vertex
   * @param {number[]} [instanceLayout] and of an instance
   */
  constructor(gl, vertices, layout, instanceLayout = []) {
    this.#gl = gl;
    this.#vertexCount = vertices.length / floatsIn(layout);
    this.#instanceFloats = floatsIn(instanceLayout);
    gl.bindVertexArray((this.#array = gl.createVertexArray()));
    this.#addBuffer(layout, 0, 0);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    this.#instances = this.#addBuffer(instanceLayout, layout.length, 1);
  }

  /**
   * @param {number[]} layout
   * @param {number} firstLocation
   * @param {number} divisor
   */
  #addBuffer(layout, firstLocation, divisor) {
    const gl = this.#gl;
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    layout.forEach((floats, i) => {
      gl.enableVertexAttribArray(firstLocation + i);
      gl.vertexAttribPointer(
        firstLocation + i,
        floats,
        gl.FLOAT,
        false,
        4 * floatsIn(layout),
        4 * floatsIn(layout.slice(0, i)),
      );
      gl.vertexAttribDivisor(firstLocation + i, divisor);
    });
    return buffer;
  }

  /** @param {number[]} [instances] */
  draw(instances) {
    const gl = this.#gl;
    gl.bindVertexArray(this.#array);
    if (instances) {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#instances);
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(instances), gl.STREAM_DRAW);
    }
    gl.drawArraysInstanced(gl.TRIANGLES, 0, this.#vertexCount, instances ? instances.length / this.#instanceFloats : 1);
  }
}

/**
 * Makes a smoothly filtered texture, and leaves it bound to its unit.
 * @param {GL} gl
 * @param {number} unit
 * @param {number} target
 * @param {number} wrap
 * @returns {WebGLTexture}
 */
export function bindNewTexture(gl, unit, target, wrap) {
  const texture = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(target, texture);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(target, gl.TEXTURE_WRAP_S, wrap);
  gl.texParameteri(target, gl.TEXTURE_WRAP_T, wrap);
  return texture;
}

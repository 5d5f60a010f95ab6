// Draws a map in first person, with whatever moves in it.

import { BLOCK_LAYOUT, SPRITE_LAYOUT } from "./batch.js";
import { Mesh, Program, bindNewTexture } from "./gl.js";
import { Frame, centre, distance, dot, scale, sub, unit } from "./math.js";
import { PATTERNS, PATTERN_TEXELS, paintPatterns } from "./patterns.js";
import { RELIEF_TEXELS, SUN, VERTEX_LAYOUT, buildMarkings, buildRelief, buildSolids } from "./scenery.js";
import { BLOCKS, SHADOW, SKY, SOLIDS, SPRITES } from "./shaders.js";

/** @import { Batch } from "./batch.js" */
/** @import { Uniforms } from "./gl.js" */
/** @import { Vec } from "./math.js" */
/** @import { Scenery } from "./scenery.js" */
/** @import { Site } from "./timeline.js" */

/** The tangent of half of the vertical field of view, which is 68°. */
export const LENS = 0.675;
const NEAR_METRES = 0.05;
const SHADOW_TEXELS = 3072;
const UNITS = { patterns: 0, shadows: 1, relief: 2 };
const SQUARE = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];

/**
 * A row of a matrix, which measures along an axis from a point.
 * @type {(origin: Vec, axis: Vec, times: number, plus?: number) => number[]}
 */
const row = (origin, axis, times, plus = 0) => [...scale(axis, times), plus - dot(origin, axis) * times];

/** @type {(camera: Frame, shape: number) => number[]} */
const perspective = ({ origin, forward, up, right }, shape) => [
  ...row(origin, right, 1 / (LENS * shape)),
  ...row(origin, up, 1 / LENS),
  ...row(origin, forward, 1, -2 * NEAR_METRES),
  ...row(origin, forward, 1),
];

/** @type {(scenery: Scenery) => number[]} */
function fromTheSun({ bounds }) {
  const { origin, forward, up, right } = Frame.facing(centre(bounds), scale(SUN, -1));
  const zoom = 2 / distance(bounds.min, bounds.max);
  return [...row(origin, right, zoom), ...row(origin, up, zoom), ...row(origin, forward, zoom), 0, 0, 0, 1];
}

/** A cube whose faces are cut in nine. Each vertex has its nearest corner, and the way that it bulges from there. */
function roundedCube() {
  const [corners, bulges] = [
    [-1, -1, 1, 1],
    [-1, 0, 0, 1],
  ];
  const vertices = [];
  for (let face = 0; face < 6; face++) {
    const [axis, side] = [face % 3, face < 3 ? 1 : -1];
    /** @type {(values: number[], i: number, j: number) => Vec} */
    const place = (values, i, j) =>
      /** @type {Vec} */ ([0, 1, 2].map((k) => [side, values[i] * side, values[j]][(k - axis + 3) % 3]));
    for (let cell = 0; cell < 9; cell++) {
      for (const [x, y] of SQUARE) {
        const [i, j] = [(cell % 3) + (x + 1) / 2, Math.floor(cell / 3) + (y + 1) / 2];
        vertices.push(...place(corners, i, j), ...unit(place(bulges, i, j)));
      }
    }
  }
  return new Float32Array(vertices);
}

export class Renderer {
  #gl;
  #scenery;
  #programs;
  #meshes;
  /** @type {Uniforms} */
  #constants;
  /** @type {{sites: Site[], mesh: Mesh} | undefined} */
  #markings;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scenery} scenery
   */
  constructor(canvas, scenery) {
    const gl = canvas.getContext("webgl2", { alpha: false, powerPreference: "high-performance" });
    if (!gl) throw new Error("the first-person view needs WebGL 2, which this browser lacks or has turned off");
    this.#gl = gl;
    this.#scenery = scenery;
    this.#programs = {
      solids: new Program(gl, SOLIDS),
      blocks: new Program(gl, BLOCKS),
      sprites: new Program(gl, SPRITES),
      sky: new Program(gl, SKY),
    };
    const square = new Float32Array(SQUARE.flat());
    this.#meshes = {
      solids: new Mesh(gl, buildSolids(scenery), VERTEX_LAYOUT),
      blocks: new Mesh(gl, roundedCube(), [3, 3], BLOCK_LAYOUT),
      sprites: new Mesh(gl, square, [2], SPRITE_LAYOUT),
      sky: new Mesh(gl, square, [2]),
    };
    const { min, max } = scenery.bounds;
    this.#constants = { ...UNITS, sunCamera: fromTheSun(scenery), boundsMin: min, boundsSize: sub(max, min) };
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.#loadTextures();
    this.#castShadows();
  }

  #loadTextures() {
    const gl = this.#gl;
    const layered = gl.TEXTURE_2D_ARRAY;
    bindNewTexture(gl, UNITS.patterns, layered, gl.REPEAT);
    gl.texImage3D(
      layered,
      0,
      gl.RG8,
      PATTERN_TEXELS,
      PATTERN_TEXELS,
      PATTERNS.length,
      0,
      gl.RG,
      gl.UNSIGNED_BYTE,
      paintPatterns(),
    );
    gl.generateMipmap(layered);
    gl.texParameteri(layered, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
    if (anisotropy) gl.texParameterf(layered, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 4);

    bindNewTexture(gl, UNITS.relief, gl.TEXTURE_2D, gl.CLAMP_TO_EDGE);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RG8,
      RELIEF_TEXELS,
      RELIEF_TEXELS,
      0,
      gl.RG,
      gl.UNSIGNED_BYTE,
      buildRelief(this.#scenery),
    );
  }

  /** Neither the sun nor the map moves, so this is done once. */
  #castShadows() {
    const gl = this.#gl;
    const depths = bindNewTexture(gl, UNITS.shadows, gl.TEXTURE_2D, gl.CLAMP_TO_EDGE);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, SHADOW_TEXELS, SHADOW_TEXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depths, 0);
    gl.viewport(0, 0, SHADOW_TEXELS, SHADOW_TEXELS);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    new Program(gl, SHADOW).use({ ...this.#constants, camera: this.#constants.sunCamera });
    this.#meshes.solids.draw();
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }

  /**
   * @param {object} picture
   * @param {Batch} picture.world
   * @param {Batch} picture.hand drawn over the world, so that it never sinks into a wall
   * @param {Site[]} picture.sites
   * @param {number[]} picture.flash where a gun is lighting things, and how much
   * @param {number} picture.seconds which move the clouds
   */
  draw({ world, hand, sites, flash, seconds }) {
    const [gl, programs, meshes, { camera }] = [this.#gl, this.#programs, this.#meshes, world];
    const shape = gl.drawingBufferWidth / gl.drawingBufferHeight;
    const uniforms = { ...this.#constants, camera: perspective(camera, shape), eye: camera.origin, flash, seconds };
    if (this.#markings?.sites !== sites)
      this.#markings = { sites, mesh: new Mesh(gl, buildMarkings(this.#scenery, sites), VERTEX_LAYOUT) };

    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.CULL_FACE);
    programs.solids.use(uniforms);
    meshes.solids.draw();
    this.#markings.mesh.draw();
    programs.sky.use({
      ...uniforms,
      forward: camera.forward,
      right: scale(camera.right, LENS * shape),
      up: scale(camera.up, LENS),
    });
    meshes.sky.draw();
    this.#drawBatch(world, { ...uniforms, nearness: 0 });
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.#drawBatch(hand, { ...uniforms, nearness: 0.7 });
  }

  /**
   * @param {Batch} batch
   * @param {Uniforms} uniforms
   */
  #drawBatch(batch, uniforms) {
    const gl = this.#gl;
    gl.enable(gl.CULL_FACE);
    this.#programs.blocks.use(uniforms);
    this.#meshes.blocks.draw(batch.blocks);
    gl.disable(gl.CULL_FACE);
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.#programs.sprites.use(uniforms);
    this.#meshes.sprites.draw(batch.sprites);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }
}

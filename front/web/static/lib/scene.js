// The client's end of a Sprite v1 stream: see docs/reference/sprite-protocol.md.

import { make } from "./dom.js";
import { unsnappy } from "./snappy.js";

const [DEFINE_SPRITE, PLACE_OBJECT, DELETE_OBJECT, DELETE_OBJECTS, SET_VIEWPORT, DEFINE_LAYER] = [1, 2, 3, 4, 5, 6];
const [CHAT, MOUSE_POSITION, MOUSE_BUTTON, BUTTONS] = [0x81, 0x82, 0x83, 0x84];

/** A bot's debug sprites are strangers' data, so a huge one is not drawn. */
const MAX_PIXELS = 4096 * 4096;

const decoder = new TextDecoder();

/**
 * @typedef {{id: number, x: number, y: number, z: number, layer: number, sprite: number}} SceneObject
 * @typedef {{id: number, anchor: number, flags: number, width: number, height: number}} Layer
 */

/** A picture, which is decompressed only if it is drawn. */
class Sprite {
  /** @type {HTMLCanvasElement | undefined} */
  #canvas;
  /** @type {Uint8Array | null} */
  #block = null;
  #drawn = false;
  width = 0;
  height = 0;
  label = "";

  /**
   * @param {number} width
   * @param {number} height
   * @param {Uint8Array} block
   * @param {string} label
   */
  define(width, height, block, label) {
    Object.assign(this, { width, height, label });
    this.#block = width * height <= MAX_PIXELS ? block : null;
    this.#drawn = false;
  }

  /** @returns {ImageData | null} null if the sprite is too large */
  pixels() {
    if (!this.#block) return null;
    const pixels = new ImageData(this.width, this.height);
    unsnappy(this.#block, pixels.data);
    return pixels;
  }

  get image() {
    this.#canvas ??= make("canvas");
    const pixels = this.#drawn ? null : this.pixels();
    if (pixels) {
      Object.assign(this.#canvas, { width: this.width, height: this.height });
      this.#canvas.getContext("2d")?.putImageData(pixels, 0, 0);
      this.#drawn = true;
    }
    return this.#canvas;
  }
}

/** What the messages so far have defined and placed. */
export class Scene {
  /** @type {Map<number, Sprite>} */
  sprites = new Map();
  /** @type {Map<number, SceneObject>} */
  objects = new Map();
  /** @type {Map<number, Layer>} */
  layers = new Map();

  /** @param {Uint8Array} message */
  apply(message) {
    const view = new DataView(message.buffer, message.byteOffset, message.length);
    let at = 0;
    const u8 = () => view.getUint8(at++);
    const u16 = () => view.getUint16((at += 2) - 2, true);
    const i16 = () => view.getInt16((at += 2) - 2, true);
    const u32 = () => view.getUint32((at += 4) - 4, true);
    const bytes = (/** @type {number} */ count) => message.subarray(at, (at += count));

    while (at < message.length) {
      switch (u8()) {
        case DEFINE_SPRITE: {
          const id = u16();
          const sprite = this.sprites.get(id) ?? new Sprite();
          sprite.define(u16(), u16(), bytes(u32()), decoder.decode(bytes(u16())));
          this.sprites.set(id, sprite);
          break;
        }
        case PLACE_OBJECT: {
          const object = { id: u16(), x: i16(), y: i16(), z: i16(), layer: u8(), sprite: u16() };
          this.objects.set(object.id, object);
          break;
        }
        case DELETE_OBJECT:
          this.objects.delete(u16());
          break;
        case DELETE_OBJECTS:
          this.objects.clear();
          break;
        case SET_VIEWPORT:
          Object.assign(this.#layer(u8()), { width: u16(), height: u16() });
          break;
        case DEFINE_LAYER:
          Object.assign(this.#layer(u8()), { anchor: u8(), flags: u8() });
          break;
        default:
          return;
      }
    }
  }

  /**
   * The label of a placed object's sprite.
   * @param {number} id
   * @returns {string | undefined}
   */
  label(id) {
    const object = this.objects.get(id);
    return object && this.sprites.get(object.sprite)?.label;
  }

  /** @param {number} id */
  #layer(id) {
    const layer = this.layers.get(id) ?? { id, anchor: 0, flags: 0, width: 0, height: 0 };
    this.layers.set(id, layer);
    return layer;
  }
}

/** @param {number} value */
const twoBytes = (value) => [value & 0xff, (value >> 8) & 0xff];

/** What a client can say. */
export const packets = {
  /** @param {number} mask */
  buttons: (mask) => Uint8Array.of(BUTTONS, mask),
  /** @param {string} text */
  chat(text) {
    const bytes = new TextEncoder().encode(text);
    return Uint8Array.of(CHAT, ...twoBytes(bytes.length), ...bytes);
  },
  /** @param {{x: number, y: number, layer: number}} at */
  click: ({ x, y, layer }) =>
    Uint8Array.of(MOUSE_POSITION, ...twoBytes(x), ...twoBytes(y), layer, MOUSE_BUTTON, 1, 1, MOUSE_BUTTON, 1, 0),
};

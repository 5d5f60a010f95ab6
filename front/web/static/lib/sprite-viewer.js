// The viewer of every game that speaks Sprite v1.

import { make } from "./dom.js";
import { attachPad } from "./pad.js";
import { Scene, packets } from "./scene.js";

/** @import { Context, Viewer } from "./stage.js" */
/** @import { Layer, SceneObject } from "./scene.js" */
/** @import { Control } from "./pad.js" */

const FULL_SCREEN = 9;
/** For each anchor, the share of the spare width and height that lies before the layer. */
const ANCHORS = [[0, 0], [0, 0], [1, 0], [1, 1], [0, 1], [0.5, 0], [1, 0.5], [0, 0.5], [0.5, 1], [0.5, 0.5]];
const INTERFACE_FLAG = 2;
/** Interface layers are enlarged once for each this many pixels of a large screen's height. */
const INTERFACE_PIXELS = 300;

/** @typedef {{layer: Layer, objects: SceneObject[], x: number, y: number, scale: number}} Placement */

/**
 * A game may extend it, and override hides, drawOver and clicked.
 * @implements {Viewer}
 */
export class SpriteViewer {
  scene = new Scene();

  #root;
  #context;
  #canvas = make("canvas", { role: "img", ariaLabel: "The game" });
  /** @type {Placement[]} */
  #placed = [];
  #drawDue = false;
  #resendButtons = () => {};

  /**
   * @param {HTMLElement} root
   * @param {Context} context
   * @param {Control[]} controls for play
   */
  constructor(root, context, controls) {
    this.#root = root;
    this.#context = context;
    root.append(make("div", { className: "screen" }, this.#canvas));
    new ResizeObserver(() => this.#chooseScaling()).observe(this.#canvas);
    if (context.mode === "play") {
      this.#resendButtons = attachPad(root, context, controls, (mask) => context.send(packets.buttons(mask)));
    }
    this.#canvas.addEventListener("click", (event) => this.#click(event), { signal: context.signal });
  }

  /**
   * Sprites stay, since a replay does not send again those that the viewer holds.
   * @param {number} _seat
   */
  begin(_seat) {
    this.#resendButtons();
  }

  /** @param {Uint8Array} message */
  receive(message) {
    this.scene.apply(message);
    this.redraw();
  }

  /** @param {SceneObject} _object */
  hides(_object) {
    return false;
  }

  /** @param {CanvasRenderingContext2D} _pen on the finished picture */
  drawOver(_pen) {}

  /** @param {{x: number, y: number, layer: number}} at */
  clicked(at) {
    if (this.#context.mode !== "play") this.#context.send(packets.click(at));
  }

  redraw() {
    if (this.#drawDue) return;
    this.#drawDue = true;
    requestAnimationFrame(() => {
      this.#drawDue = false;
      this.#draw();
    });
  }

  #draw() {
    const layers = [...this.scene.layers.values()].sort((a, b) => a.id - b.id);
    const pen = this.#canvas.getContext("2d", { alpha: false });
    if (!layers[0]?.width || !pen) return;
    const { width, height } = layers[0];
    if (this.#canvas.width !== width || this.#canvas.height !== height) {
      Object.assign(this.#canvas, { width, height });
      this.#root.style.setProperty("--shape", String(width / height));
      this.#chooseScaling();
    }
    const objects = [...this.scene.objects.values()].filter((object) => !this.hides(object));
    objects.sort((a, b) => a.z - b.z || a.y - b.y || a.id - b.id);
    this.#placed = layers.map((layer) => place(layer, objects, width, height))
      .filter((placed) => placed.objects.length > 0);

    pen.imageSmoothingEnabled = false;
    pen.fillRect(0, 0, width, height);
    for (const { layer, objects, x, y, scale } of this.#placed) {
      pen.save();
      pen.setTransform(scale, 0, 0, scale, x, y);
      pen.beginPath();
      pen.rect(0, 0, layer.width, layer.height);
      pen.clip();
      for (const object of objects) {
        const sprite = this.scene.sprites.get(object.sprite);
        if (sprite) pen.drawImage(sprite.image, object.x, object.y);
      }
      pen.restore();
    }
    pen.save();
    this.drawOver(pen);
    pen.restore();
  }

  /** Hard edges suit an enlarged picture, and ruin a reduced one. */
  #chooseScaling() {
    this.#canvas.classList.toggle("enlarged", this.#canvas.clientWidth * devicePixelRatio >= 2 * this.#canvas.width);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const zoom = this.#canvas.width / this.#canvas.clientWidth;
    for (const { layer, x, y, scale } of this.#placed.toReversed()) {
      const at = {
        x: Math.floor((event.offsetX * zoom - x) / scale),
        y: Math.floor((event.offsetY * zoom - y) / scale),
        layer: layer.id,
      };
      if (at.x >= 0 && at.y >= 0 && at.x < layer.width && at.y < layer.height) {
        this.clicked(at);
        return;
      }
    }
  }
}

/**
 * @param {Layer} layer
 * @param {SceneObject[]} objects of all layers
 * @param {number} width of the screen
 * @param {number} height
 * @returns {Placement}
 */
function place(layer, objects, width, height) {
  const fits = Math.min(width / layer.width, height / layer.height);
  const wanted = layer.anchor === FULL_SCREEN ? fits : layer.flags & INTERFACE_FLAG ? height / INTERFACE_PIXELS : 1;
  const scale = Math.max(1, Math.floor(Math.min(wanted, fits)));
  const [before, above] = ANCHORS[layer.anchor] ?? ANCHORS[0];
  return {
    layer,
    scale,
    objects: objects.filter((object) => object.layer === layer.id),
    x: Math.floor(before * (width - scale * layer.width)),
    y: Math.floor(above * (height - scale * layer.height)),
  };
}

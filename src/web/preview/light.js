// A lamp that follows the pointer, and the shade that it gives to art with a normal map.

import { element, setVariables } from "../common/dom.js";
import { arrowOf } from "./panel.js";

/** @typedef {(context: CanvasRenderingContext2D, pages: CanvasImageSource[]) => void} DrawPicture */

/** The brightness of what faces away from the lamp. What faces it has its own colour. */
const AMBIENT = 0.2;
/** In screen pixels. Seen from far away the lamp rises, so that it never lights the art only from its edge. */
const LAMP_HEIGHT = 48;
const LEAST_SLOPE = 0.8;
const KEY_STEP = 24;

/**
 * A normal map is often opaque around its art, where it must not cover the normals of what is behind.
 * @param {HTMLImageElement} normals
 * @param {HTMLImageElement} art
 */
export function maskedNormals(normals, art) {
  const canvas = element("canvas", { width: `${art.naturalWidth}`, height: `${art.naturalHeight}` });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return canvas;
  context.drawImage(normals, 0, 0);
  context.globalCompositeOperation = "destination-in";
  context.drawImage(art, 0, 0);
  return canvas;
}

export class Lamp {
  node = element("div", { class: "lamp", tabindex: "0", role: "application", "aria-label": "Lamp", hidden: "" });
  /** In the window. */
  #at = { x: 0, y: 0 };
  #scratch = element("canvas").getContext("2d", { willReadFrequently: true });
  #request = 0;
  #onMove;

  /** @param {() => void} onMove Called when pictures must be lit again. */
  constructor(onMove) {
    this.#onMove = onMove;
    this.#moveTo(innerWidth / 4, innerHeight / 2);
    for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) {
      document.addEventListener(type, (event) => this.#follow(event));
    }
    this.node.addEventListener("keydown", (event) => {
      const arrow = arrowOf(event);
      if (arrow) this.#moveTo(this.#at.x + arrow[0] * KEY_STEP, this.#at.y + arrow[1] * KEY_STEP);
    });
    // These move the pictures under the lamp.
    for (const type of ["scroll", "resize"]) addEventListener(type, () => this.#moveTo(this.#at.x, this.#at.y), true);
  }

  /** A finger moves the lamp only from the lamp or a picture. @param {PointerEvent} event */
  #follow({ pointerType, target, clientX, clientY }) {
    const isTouch = pointerType === "touch";
    if (this.node.hidden || (isTouch && !(target instanceof Element && target.closest(".lamp, .checker")))) return;
    this.node.classList.toggle("on-pointer", !isTouch);
    this.#moveTo(clientX, clientY);
  }

  /** @param {number} x @param {number} y */
  #moveTo(x, y) {
    this.#at = { x: Math.max(0, Math.min(x, innerWidth)), y: Math.max(0, Math.min(y, innerHeight)) };
    setVariables(this.node, this.#at);
    cancelAnimationFrame(this.#request);
    if (!this.node.hidden) this.#request = requestAnimationFrame(this.#onMove);
  }

  /**
   * Darkens a picture where it faces away from the lamp. Only the part that is in the window is worked on.
   * @param {CanvasRenderingContext2D} context It holds the picture.
   * @param {DrawPicture} draw Draws the picture again.
   * @param {CanvasImageSource[]} normalPages
   */
  shade(context, draw, normalPages) {
    const [{ canvas }, scratch] = [context, this.#scratch];
    const place = canvas.getBoundingClientRect();
    const scale = place.width / canvas.width;
    const [left, top] = [place.left, place.top].map((side) => Math.max(0, Math.floor(-side / scale)));
    const width = Math.min(canvas.width, Math.ceil((innerWidth - place.left) / scale)) - left;
    const height = Math.min(canvas.height, Math.ceil((innerHeight - place.top) / scale)) - top;
    if (!scratch || !(scale > 0 && width > 0 && height > 0)) return;

    Object.assign(scratch.canvas, { width, height });
    scratch.translate(-left, -top);
    draw(scratch, normalPages);
    const image = scratch.getImageData(0, 0, width, height);
    normalsToShade(image, this.#at.x - place.left - left * scale, this.#at.y - place.top - top * scale, scale);
    scratch.putImageData(image, 0, 0);
    context.save();
    context.globalCompositeOperation = "source-atop";
    context.drawImage(scratch.canvas, left, top);
    context.restore();
  }
}

/**
 * Replaces each normal with black, which is as opaque as the pixel is dark. Red means right, and green means up.
 * @param {ImageData} image
 * @param {number} lampX In screen pixels from the image's corner.
 * @param {number} lampY
 * @param {number} scale Screen pixels for each of the image's.
 */
function normalsToShade({ data, width, height }, lampX, lampY, scale) {
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      if (data[at + 3] === 0) continue;
      // Plain variables, and no `Math.hypot`: this runs for a million pixels at each move.
      const right = lampX - (x + 0.5) * scale;
      const up = (y + 0.5) * scale - lampY;
      const far = right * right + up * up;
      const out = Math.sqrt(LAMP_HEIGHT ** 2 + far * LEAST_SLOPE ** 2);
      const red = data[at] - 127.5;
      const green = data[at + 1] - 127.5;
      const blue = data[at + 2] - 127.5;
      const lengths = Math.sqrt((far + out * out) * (red * red + green * green + blue * blue));
      const facing = Math.max(0, (right * red + up * green + out * blue) / lengths);
      data[at] = data[at + 1] = data[at + 2] = 0;
      data[at + 3] = 255 * (1 - AMBIENT) * (1 - facing);
    }
  }
}

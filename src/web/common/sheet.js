// The data and images in the page, and drawing a sheet's frames from them.

/**
 * @typedef {{ w: number, h: number }} Size
 * @typedef {{ x: number, y: number, w: number, h: number }} Rect
 * @typedef {{ page: number, rect: Rect, whole: Rect }} Frame `whole` has the trim's offset and the full size.
 * @typedef {{ frames: string[], fps: number, durations: number[] | null, loop: boolean }} Anim
 *
 * @typedef {object} SheetData What `web/mod.rs` writes. Frames are lists there, to keep the page small.
 * @property {[name: string, [page: number, rect: number[], whole: number[]]][]} frames
 * @property {[name: string, Anim][]} anims
 * @property {[name: string, images: (number | string)[]][]} variants
 */

/** The scripts treat teams and the base sheet as variants too. This is the name of the base sheet. */
export const BASE_VARIANT = "";

/** @param {string} id */
function embedded(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/** @returns {unknown} */
export function pageData() {
  return embedded("data");
}

/** @type {string[]} */
const imageUrls = embedded("images");
/** @type {Map<number, Promise<HTMLImageElement>>} */
const loadedImages = new Map();

/**
 * Loads an image when it is first asked for, so that teams that nobody opens cost no memory.
 * @param {number | string} source The number of an embedded image, or an address, which the browser's cache remembers.
 */
function loadImage(source) {
  if (typeof source === "string") return imageAt(source);
  const loading = loadedImages.get(source) ?? imageAt(imageUrls[source]);
  loadedImages.set(source, loading);
  return loading;
}

/**
 * @param {string} url
 * @returns {Promise<HTMLImageElement>}
 */
function imageAt(url) {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () => reject(new Error("The browser cannot read one of this page's images."));
    image.src = url;
  });
}

export class Sheet {
  /** @type {Map<string, HTMLImageElement[]>} */
  #pages = new Map();

  /** @param {SheetData} data */
  constructor(data) {
    const toRect = (/** @type {number[]} */ [x, y, w, h]) => ({ x, y, w, h });
    /** @type {Map<string, Frame>} */
    this.frames = new Map(
      data.frames.map(([name, [page, rect, whole]]) => [name, { page, rect: toRect(rect), whole: toRect(whole) }]),
    );
    this.anims = new Map(data.anims);
    this.variants = new Map(data.variants);
  }

  /**
   * Must finish before a variant is drawn. If the sheet lacks the variant, the base sheet is used.
   * @param {string} variant
   */
  async load(variant) {
    const images = this.variants.get(variant) ?? this.variants.get(BASE_VARIANT) ?? [];
    this.#pages.set(variant, await Promise.all(images.map(loadImage)));
  }

  /**
   * @param {number} page
   * @param {string} variant
   */
  imageOf(page, variant) {
    return this.#pages.get(variant)?.[page];
  }

  /**
   * The least size that holds each of the frames, untrimmed.
   * @param {string[]} names
   * @returns {Size}
   */
  sizeOf(names) {
    const size = { w: 0, h: 0 };
    for (const name of names) {
      const { w, h } = this.frames.get(name)?.whole ?? size;
      size.w = Math.max(size.w, w);
      size.h = Math.max(size.h, h);
    }
    return size;
  }

  /**
   * Replaces what the canvas shows with a frame, pixel for pixel. The class `pixels` enlarges it with hard edges.
   * @param {HTMLCanvasElement} canvas
   * @param {string} name
   * @param {string} variant
   */
  draw(canvas, name, variant) {
    const context = canvas.getContext("2d");
    if (!context) return;
    context.clearRect(0, 0, canvas.width, canvas.height);
    this.drawAt(context, name, variant, 0, 0);
  }

  /**
   * Draws a frame over what is there, with its untrimmed corner at `atX`, `atY`.
   * @param {CanvasRenderingContext2D} context
   * @param {string} name
   * @param {string} variant
   * @param {number} atX
   * @param {number} atY
   */
  drawAt(context, name, variant, atX, atY) {
    const frame = this.frames.get(name);
    const page = frame && this.imageOf(frame.page, variant);
    if (!page) return;
    const { x, y, w, h } = frame.rect;
    context.drawImage(page, x, y, w, h, atX + frame.whole.x, atY + frame.whole.y, w, h);
  }
}

// The data and images in the page, and drawing a sheet's frames from them.

/**
 * @typedef {{ w: number, h: number }} Size
 * @typedef {{ x: number, y: number, w: number, h: number }} Rect
 * @typedef {{ name: string, isPoint: boolean } & Rect} Shape A box or a point. A point is one pixel wide and high.
 * @typedef {{ step: number, name: string }} AnimEvent
 *
 * @typedef {object} Frame
 * @property {number} page
 * @property {Rect} rect
 * @property {Rect} whole The trim's offset, and the full size.
 * @property {Shape[]} shapes
 * @property {string} [data] As JSON.
 *
 * @typedef {object} Anim
 * @property {string[]} frames
 * @property {number} fps
 * @property {number[] | null} durations
 * @property {boolean} loop
 * @property {AnimEvent[]} [events]
 * @property {string} [data] As JSON.
 *
 * @typedef {[name: string, numbers: number[]]} ShapeData A box has four numbers, and a point has two.
 * @typedef {[page: number, rect: number[], whole: number[], shapes?: ShapeData[], data?: string]} FrameData
 *
 * @typedef {object} SheetData What `web/mod.rs` writes. Frames are lists there, to keep the page small.
 * @property {[name: string, FrameData][]} frames
 * @property {[name: string, Anim][]} anims
 * @property {[name: string, images: (number | string)[]][]} variants
 * @property {[name: string, images: (number | string)[]][]} companions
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

/**
 * @param {FrameData} data
 * @returns {Frame}
 */
function readFrame([page, rect, whole, shapes = [], data]) {
  const toRect = (/** @type {number[]} */ [x, y, w = 1, h = 1]) => ({ x, y, w, h });
  const toShape = (/** @type {ShapeData} */ [name, at]) => ({ name, isPoint: at.length === 2, ...toRect(at) });
  return { page, rect: toRect(rect), whole: toRect(whole), shapes: shapes.map(toShape), data };
}

export class Sheet {
  /** @type {Map<string, HTMLImageElement[]>} */
  #pages = new Map();

  /** @param {SheetData} data */
  constructor(data) {
    this.frames = new Map(data.frames.map(([name, frame]) => [name, readFrame(frame)]));
    this.anims = new Map(data.anims);
    this.variants = new Map(data.variants);
    this.companions = new Map(data.companions);
  }

  /**
   * Must finish before a variant is drawn. If the sheet lacks the variant, the base sheet is used.
   * @param {string} variant Or the name of a companion, which is loaded and drawn in the same way.
   */
  async load(variant) {
    const images = this.variants.get(variant) ?? this.companions.get(variant) ?? this.variants.get(BASE_VARIANT) ?? [];
    this.#pages.set(variant, await Promise.all(images.map(loadImage)));
  }

  /**
   * @param {number} page
   * @param {string} variant
   */
  imageOf(page, variant) {
    return this.#pages.get(variant)?.[page];
  }

  /** @param {string} variant */
  pagesOf(variant) {
    return this.#pages.get(variant) ?? [];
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
    this.drawFrom(this.pagesOf(variant), context, name, atX, atY);
  }

  /**
   * The same, from any images that have the sheet's layout.
   * @param {CanvasImageSource[]} pages
   * @param {CanvasRenderingContext2D} context
   * @param {string} name
   */
  drawFrom(pages, context, name, atX = 0, atY = 0) {
    const frame = this.frames.get(name);
    const page = frame && pages[frame.page];
    if (!page) return;
    const { x, y, w, h } = frame.rect;
    context.drawImage(page, x, y, w, h, atX + frame.whole.x, atY + frame.whole.y, w, h);
  }
}

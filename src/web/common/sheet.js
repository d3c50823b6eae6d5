// A sheet's frames, animations and looks, and drawing its frames.

/**
 * @typedef {{ w: number, h: number }} Size
 * @typedef {[x: number, y: number, w: number, h: number]} Sides
 * @typedef {[page: number, stored: Sides, whole: Sides]} Region `whole` is the trim's offset and the full size.
 * @typedef {{ frames: string[], fps: number, durations: number[] | null, loop: boolean }} Clip
 * @typedef {{ frames: [string, Region][], anims: [string, Clip][], looks: [string, (number | string)[]][] }} SheetData
 */

/** The look of the base sheet. Any other is named for its team or variant. */
export const BASE_LOOK = "";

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
 * Loads an image when it is first asked for, so that teams nobody looks at cost no memory.
 * @param {number | string} source The number of an embedded image, or an address, which the browser's cache remembers.
 */
export function loadImage(source) {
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
    this.frames = new Map(data.frames);
    this.anims = new Map(data.anims);
    this.looks = new Map(data.looks);
  }

  /**
   * Must finish before a look is drawn. For a look that the sheet lacks, the base sheet stands in.
   * @param {string} look
   */
  async load(look) {
    const images = this.looks.get(look) ?? this.looks.get(BASE_LOOK) ?? [];
    this.#pages.set(look, await Promise.all(images.map(loadImage)));
  }

  /**
   * @param {number} page
   * @param {string} look
   */
  imageOf(page, look) {
    return this.#pages.get(look)?.[page];
  }

  /**
   * The least size that holds each of the frames, untrimmed.
   * @param {string[]} names
   * @returns {Size}
   */
  sizeOf(names) {
    const size = { w: 0, h: 0 };
    for (const name of names) {
      const [, , w, h] = this.frames.get(name)?.[2] ?? [0, 0, 0, 0];
      size.w = Math.max(size.w, w);
      size.h = Math.max(size.h, h);
    }
    return size;
  }

  /**
   * Replaces what the canvas shows with a frame, pixel for pixel. The class `pixels` enlarges it with hard edges.
   * @param {HTMLCanvasElement} canvas
   * @param {string} name
   * @param {string} look
   */
  draw(canvas, name, look) {
    const context = canvas.getContext("2d");
    if (!context) return;
    context.clearRect(0, 0, canvas.width, canvas.height);
    this.stamp(context, name, look, 0, 0);
  }

  /**
   * Draws a frame over what is there, with its untrimmed corner at `atX`, `atY`.
   * @param {CanvasRenderingContext2D} context
   * @param {string} name
   * @param {string} look
   * @param {number} atX
   * @param {number} atY
   */
  stamp(context, name, look, atX, atY) {
    const region = this.frames.get(name);
    const page = region && this.imageOf(region[0], look);
    if (!page) return;
    const [, [x, y, w, h], [left, top]] = region;
    context.drawImage(page, x, y, w, h, atX + left, atY + top, w, h);
  }
}

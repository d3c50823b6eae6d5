// The data and images that are embedded in the page.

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

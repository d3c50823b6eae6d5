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
 * @param {number} index
 */
export function loadImage(index) {
  let loading = loadedImages.get(index);
  if (!loading) {
    loading = new Promise((resolve, reject) => {
      const image = new Image();
      image.onload = () => resolve(image);
      image.onerror = () => reject(new Error(`The browser cannot read image ${index} of this page.`));
      image.src = imageUrls[index];
    });
    loadedImages.set(index, loading);
  }
  return loading;
}

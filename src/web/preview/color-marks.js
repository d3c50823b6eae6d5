// Shows where a colour is on a page, by fading all its other pixels.

const COVER_ALPHA = 215;

/**
 * Fills `canvas` with a layer that has a hole at each pixel of `color`, and gives the number of holes.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLImageElement} page
 * @param {string} color `#rrggbb`
 */
export function markColor(canvas, page, color) {
  [canvas.width, canvas.height] = [page.naturalWidth, page.naturalHeight];
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return 0;
  context.drawImage(page, 0, 0);
  const image = context.getImageData(0, 0, canvas.width, canvas.height);
  const { data } = image;
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  // A dark colour shows best on white, and a light one on black.
  const cover = Math.max(red, green, blue) < 128 ? 255 : 0;
  let count = 0;
  for (let at = 0; at < data.length; at += 4) {
    const error = Math.max(Math.abs(data[at] - red), Math.abs(data[at + 1] - green), Math.abs(data[at + 2] - blue));
    // A canvas stores colours multiplied by alpha, so a faint pixel comes back slightly changed.
    const isColor = data[at + 3] > 0 && error * data[at + 3] < 255;
    if (isColor) count += 1;
    data[at] = data[at + 1] = data[at + 2] = cover;
    data[at + 3] = isColor ? 0 : COVER_ALPHA;
  }
  context.putImageData(image, 0, 0);
  return count;
}

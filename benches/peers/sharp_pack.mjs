// Packs the benchmark project in the current folder with sharp, into the folder that is named.
import { mkdir, readFile, readdir, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import process from "node:process";

// Unlike `import`, this honours NODE_PATH, so sharp can be installed anywhere.
const sharp = createRequire(import.meta.url)("sharp");

const target = process.argv[2];
const [spec, colors] = await Promise.all(
  ["bakesheet.json", "palette.json"].map(async (name) => JSON.parse(await readFile(name, "utf8"))),
);
const [w, h] = spec.cell;
const names = (await readdir("source")).sort();
const size = { width: spec.columns * w, height: Math.ceil(names.length / spec.columns) * h };
const canvas = new Uint32Array(size.width * size.height);

/** @type {(name: string, number: number) => Promise<[string, object]>} */
async function place(name, number) {
  const image = sharp(`source/${name}`, { ignoreIcc: true }).toColourspace("srgb").ensureAlpha();
  const bytes = await image.raw().toBuffer();
  const at = { x: (number % spec.columns) * w, y: Math.floor(number / spec.columns) * h, w, h };
  for (let pixel = 0; pixel < w * h; pixel++) {
    if (bytes[pixel * 4 + 3] === 0) continue;
    canvas[(at.y + Math.floor(pixel / w)) * size.width + at.x + (pixel % w)] = bytes.readUInt32LE(pixel * 4);
  }
  return [name.replace(/\.png$/, ""), at];
}
const frames = Object.fromEntries(await Promise.all(names.map(place)));

/** @type {(color: string) => number} */
const packedRgb = (color) => parseInt(color.slice(5, 7) + color.slice(3, 5) + color.slice(1, 3), 16);
/** @type {Map<number, number[]>} */
const indexes = new Map(Object.values(colors.neutral).map((grey) => [packedRgb(grey), []]));
canvas.forEach((pixel, index) => indexes.get(pixel & 0xffffff)?.push(index));

/** @type {(suffix: string, ramp: Record<string, string>) => Promise<unknown>} */
function save(suffix, ramp) {
  const copy = canvas.slice();
  for (const [slot, color] of Object.entries(ramp)) {
    const grey = packedRgb(colors.neutral[slot]);
    const change = grey ^ packedRgb(color);
    for (const index of indexes.get(grey)) copy[index] ^= change;
  }
  return sharp(new Uint8Array(copy.buffer), { raw: { ...size, channels: 4 } }).toFile(`${target}/sheet${suffix}.png`);
}
await mkdir(target, { recursive: true });
await Promise.all([save("", {}), ...Object.entries(colors.teams).map(([team, ramp]) => save(`.${team}`, ramp))]);
await writeFile(`${target}/sheet.json`, JSON.stringify({ frames }, null, 1));

// Real engines load the exports through the snippets of docs/engines, and must draw the source art.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { REPO, launchChromium } from "../support.mjs";
import { FRAMES, pack } from "./web-art.mjs";
import * as probes from "./web-probes.mjs";
import { Stage, importMap, pageWith, snippetFor } from "./web-stage.mjs";

const GRID = { name: "sheet" };
const PAGED = { name: "8bité", layout: "tight", trim: true, dedupe: true, padding: 1, extrude: 1, max_size: 40 };

const browser = await launchChromium(["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);

/** @param {string} place @param {string} sheet */
const code = (place, sheet) => `${snippetFor(place, sheet)}\nconst SHEET = "${sheet}";`;

/** @param {number[]} fallback @returns {(frame: import("./web-art.mjs").Frame) => number[]} */
const pivotOr = (fallback) => (frame) => frame.pivot ?? fallback;
const centre = () => [0.5, 0.5];

/** @param {import("node:test").TestContext} t @param {typeof GRID} layout @param {string | object} format */
function packed(t, layout, format) {
  const project = pack(t, { ...layout, exports: [format] });
  const atlas = JSON.parse(project.read(`sheets/${layout.name}.json`).toString());
  assert.equal(atlas.meta.pages.length > 1, "max_size" in layout);
  return { project, atlas };
}

/** @param {Stage} stage */
async function checkAll(stage) {
  for (const team of [null, "red", "blue"]) await stage.checkFrames(team);
  await stage.checkAnims("blue");
}

const pixiHead = importMap("pixi.js", "pixi.js/dist/pixi.min.mjs");

test("PixiJS draws one team under the plain names", async (t) => {
  const html = pageWith(pixiHead, `${code("pixi", GRID.name)} const PREFIXED = false;`, probes.pixi);
  const stage = await Stage.open(t, browser, packed(t, GRID, "pixi").project, html, pivotOr([0, 0]));
  await stage.checkSnippet();
  await stage.checkFrames("red");
  await stage.checkAnims("red");
});

test("PixiJS draws all teams at once from trimmed pages, with prefixed names", async (t) => {
  const { project } = packed(t, PAGED, { format: "pixi", prefix_variants: true });
  const prefixed = code("pixi", PAGED.name).replaceAll('(red, "', '(red, "red/');
  const html = pageWith(pixiHead, `${prefixed} const PREFIXED = true;`, probes.pixi);
  await checkAll(await Stage.open(t, browser, project, html, pivotOr([0, 0])));
});

for (const phaser of ["phaser", "phaser3"]) {
  const head = importMap("phaser", `${phaser}/dist/phaser.esm.min.js`);
  for (const [shape, layout] of Object.entries({ "a grid": GRID, "trimmed pages": PAGED })) {
    test(`${phaser} draws all teams from ${shape}`, async (t) => {
      const html = pageWith(head, code("phaser", layout.name), probes.phaser);
      const stage = await Stage.open(t, browser, packed(t, layout, "phaser").project, html, pivotOr(centre()));
      await stage.checkSnippet();
      await checkAll(stage);
    });
  }

  for (const array of [false, true]) {
    test(`${phaser} reads the Aseprite export as ${array ? "an array" : "a hash"}`, async (t) => {
      const { project } = packed(t, { ...GRID, layout: "tight", trim: true }, { format: "aseprite", array });
      const html = pageWith(head, code("aseprite", GRID.name), probes.phaser);
      // Only the array has a pivot on each frame.
      const stage = await Stage.open(t, browser, project, html, array ? pivotOr([0.5, 0.5]) : centre);
      await stage.checkSnippet();
      await checkAll(stage);
    });
  }
}

const babylonHead = '<canvas></canvas><script src="/node_modules/babylonjs/babylon.js"></script>';

test("Babylon.js draws all teams as packed sprites, and a sprite map", async (t) => {
  const html = pageWith(babylonHead, snippetFor("babylon"), probes.babylon);
  const stage = await Stage.open(t, browser, packed(t, GRID, "babylon").project, html, centre);
  await stage.checkSnippet();
  await checkAll(stage);
  await stage.call("cell");
  await stage.shows("floor", "red", "as the snippet's tile");
  for (const frame of Object.keys(FRAMES)) {
    await stage.call("cell", frame);
    await stage.shows(frame, "red", "as a tile");
  }
});

test("Babylon.js draws a later page", async (t) => {
  const { project, atlas } = packed(t, { name: PAGED.name, padding: 1, extrude: 1, max_size: 56 }, "babylon");
  const { page } = atlas.frames["10"];
  assert.ok(page > 0);
  const here = Object.keys(FRAMES).filter((frame) => atlas.frames[frame].page === page);
  const moved = snippetFor("babylon", `${PAGED.name}.page${page}`)
    .replace(/"(nest|floor)"/g, '"10"')
    .replace('"soldier_walk_s"', '"7"');
  const stage = await Stage.open(t, browser, project, pageWith(babylonHead, moved, probes.babylon), centre);
  await stage.checkFrames("red", here);
  await stage.checkAnims("red", ["7"]);
});

for (const [shape, layout] of Object.entries({ "a grid": GRID, "trimmed pages": PAGED })) {
  test(`CSS draws all teams from ${shape}`, async (t) => {
    const html = pageWith(snippetFor("css", layout.name), `const SHEET = "${layout.name}";`, probes.css);
    const stage = await Stage.open(t, browser, packed(t, layout, "css").project, html, pivotOr(centre()));
    await stage.checkSnippet(null);
    await checkAll(stage);
  });
}

test("the docs name the engine versions that are installed", () => {
  /** @param {string} file */
  const read = (file) => fs.readFileSync(path.join(REPO, file), "utf8");
  const [pixi, phaser, phaser3, babylon] = ["pixi.js", "phaser", "phaser3", "babylonjs"].map(
    (name) => JSON.parse(read(`node_modules/${name}/package.json`)).version,
  );
  const claims = {
    pixi: `PixiJS ${pixi}`,
    phaser: `Phaser ${phaser} and ${phaser3}`,
    babylon: `Babylon.js ${babylon}`,
  };
  for (const [page, claim] of Object.entries(claims)) {
    assert.ok(read(`docs/engines/${page}.md`).replaceAll("\n", " ").includes(claim), claim);
  }
});

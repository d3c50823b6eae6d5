// Real engines stretch nine-slices, and read the TexturePacker and Sparrow exports, through the manual's snippets.

import { test } from "node:test";
import { assertSamePicture, launchChromium, snippet } from "../support.mjs";
import { PANELS, packPanels, stretched } from "./panel-art.mjs";
import { ANIMS, pack } from "./web-art.mjs";
import { Stage, importMap, pageWith } from "./web-stage.mjs";
import * as probes from "./web-still-probes.mjs";

const TRIMMED = { layout: "tight", trim: true };
const [corner, centre] = [() => [0, 0], () => [0.5, 0.5]];

const browser = await launchChromium(["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);

/**
 * Looks at the snippet's own panel, and then at each of the others, in the red team and as drawn.
 * @param {string} engine @param {string} format @param {string} html A page for the red team.
 */
function testPanels(engine, format, html) {
  for (const team of ["red", null]) {
    test(`${engine} stretches the panels of the ${format} export (${team ?? "base"})`, async (t) => {
      const page = team ? html : html.replaceAll("sheet.red.", "sheet.").replace(" sheet--red", "");
      const stage = await Stage.open(t, browser, packPanels(t, format), page, corner);
      assertSamePicture(await stage.picture(), stretched("panel", team), `${engine}'s own panel`);
      for (const [name, { drawn }] of Object.entries(PANELS)) {
        await stage.call("panel", name, drawn);
        assertSamePicture(await stage.picture(), stretched(name, team), `${name} in ${engine}`);
      }
    });
  }
}

testPanels("Chromium", "css", pageWith(snippet("css#Nine-slices"), "", probes.css));

const pixi = pageWith(importMap("pixi.js", "pixi.js/dist/pixi.min.mjs"), snippet("pixi#Nine-slices"), probes.pixi);
const pixiGeneric = pixi.replace(".pixi.json", ".texturepacker.json");
testPanels("PixiJS", "pixi", pixi);
testPanels("PixiJS", "texturepacker", pixiGeneric);

test("PixiJS reads the texturepacker export", async (t) => {
  const project = pack(t, { ...TRIMMED, exports: ["texturepacker"] });
  const stage = await Stage.open(t, browser, project, pixiGeneric.replace("textures.panel", "textures.floor"), corner);
  await stage.checkFrames("red");
});

for (const phaser of ["phaser", "phaser3"]) {
  const page = (code) => pageWith(importMap("phaser", `${phaser}/dist/phaser.esm.min.js`), code, probes.phaser);
  const [panels, generic] = [snippet("phaser#Nine-slices"), snippet("texturepacker")];
  const loading = /this\.load\..*/;
  testPanels(phaser, "phaser", page(panels));
  testPanels(phaser, "texturepacker", page(panels.replace(loading, generic.match(loading)[0])));

  for (const array of [false, true]) {
    test(`${phaser} reads the texturepacker export as ${array ? "an array" : "a hash"}`, async (t) => {
      const project = pack(t, { ...TRIMMED, exports: [{ format: "texturepacker", array }] });
      const stage = await Stage.open(t, browser, project, page(generic), (frame) => frame.pivot ?? centre());
      await stage.checkFrames("red");
    });
  }

  test(`${phaser} reads the sparrow export`, async (t) => {
    // Phaser 3 exchanges a trimmed frame's two sizes, as the manual warns.
    const project = pack(t, { ...TRIMMED, trim: phaser !== "phaser3", exports: ["sparrow"] });
    const stage = await Stage.open(t, browser, project, page(snippet("sparrow")), centre);
    await stage.checkFrames("red");
    for (const [name, { frames }] of Object.entries(ANIMS)) {
      for (const [step, frame] of frames.entries()) {
        await stage.call("still", "red", `${name}@000${step}`);
        await stage.shows(frame, "red", `as step ${step} of ${name}`);
      }
    }
  });
}

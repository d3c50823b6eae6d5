// PixiJS and Phaser hand boxes, points, events and data to the manual's snippets, and Phaser lights with a normal map.
/* global STAGE, hero, data, game, fired */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Project, launchChromium, paint, snippet } from "../support.mjs";
import { ATTACK, FIRED, packHero } from "./game-art.mjs";
import { Stage, importMap, pageWith } from "./web-stage.mjs";

const browser = await launchChromium(["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);

const RECORDER = `const fired = [];
  const emit = (name, { boxes, points, data }) => fired.push({ name, frame: { boxes, points, data } });`;
const SECTION = "Boxes, points, events and data";

// These probes run in the browser. They answer in JSON text, which keeps a key called `__proto__`.

async function pixiEvents() {
  hero.autoUpdate = false;
  return {
    play(ms) {
      for (let tick = 0; tick < ms / 10; tick++) hero.update({ deltaTime: 0.6 });
      return JSON.stringify([fired, data.meta.anims.attack.data]);
    },
  };
}

async function phaserEvents() {
  while (!game.scene.scenes[0]?.children?.length) await new Promise(requestAnimationFrame);
  game.loop.stop();
  const [sprite] = game.scene.scenes[0].children.list;
  return {
    play(ms) {
      fired.length = 0;
      sprite.play("sheet.red/attack");
      for (let tick = 0; tick < ms / 10; tick++) sprite.anims.update(0, 10);
      return JSON.stringify([fired, sprite.texture.customData.anims["sheet.red/attack"].data]);
    },
  };
}

/** Plays two rounds. @param {Stage} stage */
async function checkEvents(stage) {
  const round = FIRED.map(({ name, frame }) => ({ name, frame }));
  assert.deepEqual(JSON.parse(await stage.call("play", 950)), [[...round, ...round], ATTACK.data]);
}

test("PixiJS fires each event with its frame's boxes, points and data", async (t) => {
  const head = importMap("pixi.js", "pixi.js/dist/pixi.min.mjs");
  const html = pageWith(head, RECORDER + snippet(`pixi#${SECTION}`), pixiEvents);
  const project = packHero(t, { layout: "tight", trim: true, exports: ["pixi"] });
  await checkEvents(await Stage.open(t, browser, project, html, () => [0, 0]));
});

async function phaserLights() {
  while (!game.scene.scenes[0]?.children?.length) await new Promise(requestAnimationFrame);
  const [stage] = game.scene.scenes;
  game.loop.stop();
  game.scale.resize(STAGE.side, STAGE.side);
  return {
    light(frame, isFlipped, [x, y]) {
      stage.children.list[0].setFrame(frame).setFlipX(isFlipped).setScale(2);
      stage.lights.lights[0].setPosition(x, y);
    },
    picture() {
      game.renderer.preRender();
      game.scene.render(game.renderer);
      game.renderer.postRender();
      return game.canvas.toDataURL();
    },
  };
}

/** A white dome and its copies, each on a page of its own. Red means right, and green means up. */
function packDomes(t) {
  const project = new Project(t);
  const normal = (x, y) => {
    const [right, up] = [(x - 7.5) / 11, (7.5 - y) / 11];
    const channels = [right, up, Math.sqrt(1 - right ** 2 - up ** 2)].map((part) => Math.round(127.5 + 127.5 * part));
    return `#${Buffer.from(channels).toString("hex")}`;
  };
  project.png("source/hero_e.png", paint(16, 16, () => "#ffffff"));
  project.png("source/hero_e_normal.png", paint(16, 16, normal));
  const copies = { hero_w: { flip: "x" }, upside_down: { flip: "y" }, right: { rotate: 90 }, left: { rotate: 270 } };
  const frames = ["hero_e", ...Object.entries(copies).map(([name, how]) => ({ name, copy: "hero_e", ...how }))];
  const companions = { normal: { suffix: "_normal" } };
  project.json("palette.json", { teams: { red: { body_mid: "#a83228" } } });
  project.json("bakesheet.json", { out: "sheets", max_size: 16, frames, companions, exports: ["phaser"] });
  project.run("pack");
  return { project, names: ["hero_e", ...Object.keys(copies)] };
}

/** The dome's brightest side. */
function brightSide({ width, data }) {
  const red = (x, y) => data[(y * width + x) * 4];
  const [across, down] = [red(60, 48) - red(35, 48), red(48, 60) - red(48, 35)];
  if (Math.max(Math.abs(across), Math.abs(down)) < 40) return "none";
  if (Math.abs(across) > Math.abs(down)) return across > 0 ? "right" : "left";
  return down > 0 ? "bottom" : "top";
}

const LIGHTS = { left: [-20, 48], right: [116, 48], top: [48, -20], bottom: [48, 116] };

for (const phaser of ["phaser", "phaser3"]) {
  const head = importMap("phaser", `${phaser}/dist/phaser.esm.min.js`);

  test(`${phaser} fires each event with its frame's boxes, points and data, from a later page`, async (t) => {
    const project = packHero(t, { max_size: 32, exports: ["phaser"] });
    assert.ok(project.atlas.frames.hero_1.page > 0);
    const html = pageWith(head, RECORDER + snippet(`phaser#${SECTION}`), phaserEvents);
    await checkEvents(await Stage.open(t, browser, project, html, () => [0, 0]));
  });

  test(`${phaser} lights a sprite and its mirrored and turned copies from the same side`, async (t) => {
    const { project, names } = packDomes(t);
    const html = pageWith(head, snippet("phaser#Lights"), phaserLights);
    const stage = await Stage.open(t, browser, project, html, () => [0, 0]);
    for (const [side, place] of Object.entries(LIGHTS)) {
      for (const name of names) {
        await stage.call("light", name, false, place);
        assert.equal(brightSide(await stage.picture()), side, name);
      }
    }
    // Mirrored pixels alone are not enough, as the manual warns.
    await stage.call("light", "hero_e", true, LIGHTS.left);
    assert.equal(brightSide(await stage.picture()), "right");
  });
}

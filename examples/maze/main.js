// Draws the game with PixiJS, and reads the keys.

import { Application, Assets, Sprite } from "pixi.js";
import { Game, MAZE, placesOf, wallMask } from "./game.js";

/** @import { Facing, Place } from "./game.js" */

const CELL = 16;
const ZOOM = 2;
const STEP_MS = 140;
/** @type {Record<string, Facing>} */
const KEYS = {
  ArrowUp: "n",
  ArrowRight: "e",
  ArrowDown: "s",
  ArrowLeft: "w",
  KeyW: "n",
  KeyD: "e",
  KeyS: "s",
  KeyA: "w",
};

/** @param {string} src @returns {Promise<import("pixi.js").Spritesheet>} */
function loadSheet(src) {
  return Assets.load({ src, data: { textureOptions: { scaleMode: "nearest" } } });
}

async function main() {
  const app = new Application();
  const [width, height] = [MAZE[0].length * CELL, MAZE.length * CELL];
  await app.init({ width, height, resolution: ZOOM, roundPixels: true, preference: "webgl", autoStart: false });
  document.querySelector("main")?.append(app.canvas);
  const status = /** @type {Element} */ (document.querySelector("[role=status]"));

  // The autotile map is in the atlas. The textures come from the `pixi` export, which has a file for each team.
  /** @type {import("bakesheet").Atlas<"walls">} */
  const atlas = await (await fetch("sheet.json")).json();
  const [plain, red, blue] = await Promise.all(
    ["sheet.pixi.json", "sheet.red.pixi.json", "sheet.blue.pixi.json"].map(loadSheet),
  );

  /** @param {import("pixi.js").Texture} texture @param {Place} place */
  const put = (texture, { x, y }) => app.stage.addChild(new Sprite({ texture, x: x * CELL, y: y * CELL }));
  for (const place of placesOf("#.*RB")) put(plain.textures.floor, place);
  for (const place of placesOf("#")) put(plain.textures[atlas.walls[wallMask(place)]], place);
  put(red.textures["red/base"], placesOf("R")[0]);
  put(blue.textures["blue/base"], placesOf("B")[0]);

  const game = new Game();
  const gems = game.gems.map((gem) => ({ gem, sprite: put(plain.textures.gem, gem) }));
  const walkers = [
    { walker: game.blue, sheet: blue },
    { walker: game.red, sheet: red },
  ].map(({ walker, sheet }) => ({ walker, sheet, sprite: app.stage.addChild(new Sprite()), from: { ...walker } }));

  /** @param {number} progress Through a step, from 0 to 1. */
  function draw(progress) {
    for (const { walker, sheet, sprite, from } of walkers) {
      const walk = `walk_${walker.facing}`;
      const textures = sheet.animations[`${walker.team}/${walk}`];
      const pose = progress < 1 ? Math.floor((performance.now() / 1000) * atlas.anims[walk].fps) : 0;
      sprite.texture = textures[pose % textures.length];
      sprite.x = (from.x + (walker.x - from.x) * progress) * CELL;
      sprite.y = (from.y + (walker.y - from.y) * progress) * CELL;
    }
    if (progress === 1) {
      for (const { gem, sprite } of gems) sprite.visible = game.gems.includes(gem);
      status.textContent = game.status;
    }
    app.render();
  }

  /** The steps that are asked for. The first is being walked. @type {Facing[]} */
  const steps = [];
  async function walk() {
    for (; steps.length > 0; steps.shift()) {
      for (const each of walkers) each.from = { ...each.walker };
      const end = performance.now() + (game.play(steps[0]) ? STEP_MS : 0);
      while (performance.now() < end) {
        draw(Math.min(1, 1 - (end - performance.now()) / STEP_MS));
        await new Promise(requestAnimationFrame);
      }
      draw(1);
    }
  }

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code === "KeyR") location.reload();
    const facing = KEYS[event.code];
    if (!facing) return;
    event.preventDefault();
    // A held key repeats faster than a walker walks.
    if (event.repeat && steps.length > 0) return;
    steps.push(facing);
    if (steps.length === 1) walk();
  });
  draw(1);
}

// Not a top-level `await`: in a bundle, PixiJS loads its renderer from a file that waits for this one.
main();

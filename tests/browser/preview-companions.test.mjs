// The preview's companions and its lamp.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CLEAR, GREEN, GREY, NEEDS_TOUCH, REDUCED_MOTION, colorAt, launchBrowser, paint, screenshot, shows, solid,
} from "../support.mjs";
import { picture, previewOpener } from "./preview-support.mjs";

const openPreview = previewOpener(await launchBrowser());

const WHITE = "#ffffff";

/** A white roof, with a ridge down its middle, and one whose ridge runs across. */
const ROOFS = {
  art: {
    roof: solid(WHITE),
    roof_n: paint(16, 16, (x) => (x < 8 ? "#2580da" : "#da80da")),
    shed: solid(WHITE),
    shed_n: paint(16, 16, (_, y) => (y < 8 ? "#80dada" : "#8025da")),
    roof_glow: solid(GREEN),
  },
  frames: ["roof", "shed"],
  companions: { normal: { suffix: "_n" }, glow: { suffix: "_glow" } },
  anims: { roof: { frames: "roof" }, shed: { frames: "shed" } },
  columns: 2,
};

/** Waits for the first of two places to be much brighter than the second. */
async function isBrighter(locator, bright, dark) {
  const lead = async () => {
    const shot = await screenshot(locator);
    const [first, second] = [bright, dark].map(([x, y]) => parseInt(colorAt(shot, x, y).slice(1, 3), 16));
    return first - second;
  };
  for (let tries = 0; tries < 30 && (await lead()) < 60; tries++);
  assert.ok((await lead()) >= 60, `${bright} is not brighter than ${dark}`);
}
const [LEFT, RIGHT, TOP, BOTTOM] = [[16, 32], [48, 32], [32, 16], [32, 48]];

test("the lamp follows the pointer and the arrow keys, and green means up", async (t) => {
  const page = await openPreview(t, ROOFS);
  const [roof, shed] = [picture(page, "roof, Base"), picture(page, "shed, Base")];
  await shows(roof, WHITE);
  await page.keyboard.press("l");
  await page.getByRole("application", { name: "Lamp" }).waitFor();
  const { x, y } = await shed.boundingBox();
  await page.mouse.move(x + 32, y - 60);
  await isBrighter(shed, TOP, BOTTOM);
  await page.mouse.move(x + 32, y + 124);
  await isBrighter(shed, BOTTOM, TOP);
  await page.mouse.move(x + 32, y + 32);
  await isBrighter(roof, RIGHT, LEFT);
  await isBrighter(page.locator(".sheet-scroller .surface"), [224, 96], [224, 32]);
  for (let presses = 0; presses < 12; presses++) await page.keyboard.press("ArrowLeft");
  await isBrighter(roof, LEFT, RIGHT);
  await page.keyboard.press("l");
  await shows(roof, WHITE, ...RIGHT);
});

test("a sheet stays lit when it is zoomed and scrolled", async (t) => {
  const page = await openPreview(t, ROOFS);
  await page.keyboard.press("l");
  await page.getByRole("application", { name: "Lamp" }).waitFor();
  await page.keyboard.type("++++");
  const sheet = page.locator(".sheet-scroller");
  await sheet.evaluate((node) => node.scrollTo(1000, 0));
  await sheet.hover({ position: { x: 400, y: 2 } });
  await isBrighter(sheet, [400, 240], [400, 272]);
  await page.keyboard.type("----");
  await isBrighter(sheet, [100, 32], [28, 32]);
});

test("a touch on a picture moves the lamp there", NEEDS_TOUCH, async (t) => {
  const page = await openPreview(t, ROOFS, { ...REDUCED_MOTION, hasTouch: true });
  await page.getByRole("radio", { name: "Lit" }).tap();
  await page.getByRole("application", { name: "Lamp" }).waitFor();
  await picture(page, "shed, Base").tap();
  await isBrighter(picture(page, "roof, Base"), RIGHT, LEFT);
  await page.locator(".sheet-scroller .surface").tap({ position: { x: 2, y: 120 } });
  await isBrighter(page.locator(".sheet-scroller .surface"), [48, 100], [80, 100]);
});

test("a normal map's background does not shade the floor behind a tile", async (t) => {
  const post = paint(16, 16, (x) => (x < 4 ? GREY : CLEAR));
  const page = await openPreview(t, {
    art: { post, post_n: solid("#8080ff"), floor: solid(WHITE), floor_n: ROOFS.art.roof_n },
    frames: ["post", "floor"],
    companions: { normal: { suffix: "_n" } },
    autotiles: { fence: { tiles: { post: "post" } } },
  });
  await page.getByRole("radio", { name: "Lit" }).check();
  await page.getByRole("application", { name: "Lamp" }).waitFor();
  const board = page.getByRole("application", { name: "fence" });
  const { x, y, width } = await board.boundingBox();
  await page.mouse.move(x - 200, y + 40);
  const side = width / 19;
  await isBrighter(board, [side * 1.375, side * 1.5], [side * 1.75, side * 1.5]);
});

test("each companion can be shown in place of the art", async (t) => {
  const page = await openPreview(t, ROOFS);
  await page.getByRole("radio", { name: "glow" }).check();
  await shows(page.locator(".sheet-scroller .surface"), GREEN);
  await shows(picture(page, "roof, glow"), GREEN);
  await page.getByRole("radio", { name: "normal" }).check();
  await shows(picture(page, "roof, normal"), "#2580da");
});

// Follows docs/guide.md as its reader does: types its one command, presses what it names, and plays its game.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openEditor } from "../browser/open-support.mjs";
import { GREY, Project, REPO, launchChromium, shows, solid } from "../support.mjs";

const browser = await launchChromium();
const GUIDE = fs.readFileSync(path.join(REPO, "docs/guide.md"), "utf8");

function matches(pattern) {
  return [...GUIDE.matchAll(pattern)].map((found) => found[1]);
}

test("each step of the guide works", async (t) => {
  assert.deepEqual(matches(/^```sh\n(.*?)\n```/gms), ["bakesheet open"]);
  const game = new Project(t);
  const editor = await openEditor(t, browser, game);
  const named = matches(/\*\*(.+?)\*\*/g);
  /** The next control that the guide names. */
  const next = () => editor.dock.getByText(named.shift(), { exact: true }).locator("visible=true");
  const pressNext = () => editor.saves(() => next().click());
  const files = ["sheets/sheet.json", "sheets/sheet.png"];

  await pressNext();
  const listed = matches(/^\| `([a-z].+?)`/gm);
  assert.deepEqual([listed.length, listed.filter((file) => !fs.existsSync(game.path(file)))], [5, []]);

  await editor.saves(async () => editor.drop(await editor.placeOf("hero_s_0", files), ["Hero.png", solid(GREY)]));
  assert.ok(fs.existsSync(game.path("source/hero_s_0.png")));

  await next().click();
  await editor.input("Name of the new team").fill("green");
  await pressNext();

  await editor.page.getByRole("heading", { name: "hero_walk_s" }).click();
  await editor.saves(() => editor.input(named.shift()).fill("12"));

  await next().click();
  for (let presses = 0; presses < 3; presses++) await pressNext();
  const { frames, anims } = editor.json(files[0]);
  assert.deepEqual([frames.hero_s_3.pivot, frames.hero_s_3.boxes, anims.hero_walk_s.fps], [[0.5, 1], undefined, 12]);

  await next().click();
  await pressNext();
  assert.deepEqual(named, []);
  game.write("game.html", matches(/^```html\n(.*?)^```/gms)[0]);
  const page = await browser.newPage();
  await page.goto(`file://${game.path("game.html")}`);
  const hero = page.locator("#hero");
  await shows(hero, "#48b048");
  const before = await hero.boundingBox();
  await page.keyboard.press("ArrowRight");
  assert.equal((await hero.boundingBox()).x, before.x + 8);
  assert.equal(await hero.evaluate((element) => element.getAnimations().length), 1);
  game.run("check");
});

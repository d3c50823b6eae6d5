import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Game } from "../../examples/maze/game.js";
import { GREEN, REPO, colorAt, openPage, screenshot, solid } from "../support.mjs";
import { NpmProject, VITE, browser, until } from "./installed.mjs";

const CELL = 32;
const [TEAM_RED, TEAM_BLUE] = ["#d8453a", "#3f86e8"];
const QUIET = { mayLog: /^\[vite\] (connect|server connection lost)|GL Driver Message/ };

function maze(t) {
  const project = new NpmProject(t);
  const filter = (file) => !["node_modules", "dist", "sheets"].includes(path.basename(file));
  fs.cpSync(path.join(REPO, "examples/maze"), project.folder, { recursive: true, filter });
  return project;
}

async function cellHas(page, column, row, color) {
  const picture = await screenshot(page.locator("canvas"));
  const pixel = (_, at) => colorAt(picture, column * CELL + (at % CELL), row * CELL + Math.floor(at / CELL));
  return Array.from({ length: CELL * CELL }, pixel).includes(color);
}

async function hasStatus(page, text) {
  await page.getByRole("status").getByText(text).waitFor({ timeout: 60_000 });
}

test("the built maze can be played", async (t) => {
  const project = maze(t);
  project.exec(["node", VITE, "build"]);
  const page = await openPage(t, browser, (await project.startVite("preview")).url, QUIET);
  await hasStatus(page, "Red 0, blue 0.");
  assert.ok(!(await cellHas(page, 4, 1, TEAM_RED)) && !(await cellHas(page, 14, 9, TEAM_BLUE)));
  // The first two steps are into walls.
  for (const key of ["ArrowUp", "a", "ArrowRight", "d", "ArrowRight"]) await page.keyboard.press(key);
  await hasStatus(page, "Red 1, blue 1.");
  assert.ok(await cellHas(page, 4, 1, TEAM_RED));
  assert.ok(await cellHas(page, 14, 9, TEAM_BLUE));
});

test("blue wins the maze if red takes no gem", () => {
  const game = new Game();
  for (let step = 0; step < 200; step++) game.play(step % 2 ? "w" : "e");
  assert.equal(game.status, "Red 0, blue 11. Blue wins!");
});

test("a saved PNG shows up in the running maze", async (t) => {
  const project = maze(t);
  const page = await openPage(t, browser, (await project.startVite()).url, QUIET);
  await hasStatus(page, "Red 0, blue 0.");
  assert.ok(!(await cellHas(page, 4, 1, GREEN)));
  project.png("source/gem.png", solid(GREEN));
  // A screenshot fails while the page reloads.
  await until(() => cellHas(page, 4, 1, GREEN).catch(() => false));
});

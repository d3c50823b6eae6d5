// The page of `check --report`: what is stale, why, and the command that mends it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { GREEN, Project, RED, launchBrowser, openPage, solid } from "../support.mjs";

const browser = await launchBrowser();

/** Packs a project in `game`, lets `spoil` change it, and opens its report. */
function openReport(t, spoil, flags, options = {}) {
  const project = new Project(t);
  project.json("game/bakesheet.json", {});
  project.png("game/source/hero.png", solid(RED));
  project.run("pack game");
  spoil(project);
  project.run(`check game --report report ${flags}`.trim(), 1);
  return openPage(t, browser, project.path("report/sheet-diff.html"), options);
}

const staleFiles = (page) => page.getByRole("region", { name: "Stale files" });

test("a missing export is named, and one click selects the command", async (t) => {
  const page = await openReport(t, () => {}, "--export pixi");
  assert.match(await staleFiles(page).innerText(), /game\/sheet\.pixi\.json\s+is missing/);
  assert.doesNotMatch(await page.locator("main").innerText(), /no difference/);
  await page.locator("pre").click();
  assert.equal((await page.evaluate(() => String(getSelection()))).trim(), "bakesheet pack game --export pixi");
});

test("the frames of a missing image are not called added", async (t) => {
  const page = await openReport(t, (project) => fs.rmSync(project.path("game/sheet.png")), "");
  assert.match(await staleFiles(page).innerText(), /game\/sheet\.png\s+is missing[^]*cannot be compared/);
  assert.doesNotMatch(await page.locator("main").innerText(), /added/i);
});

test("the stale files stay above a repaint, whatever the filter", async (t) => {
  const page = await openReport(t, (project) => project.png("game/source/hero.png", solid(GREEN)), "");
  await page.getByRole("searchbox").fill("hero");
  assert.deepEqual(await page.locator("h2").allInnerTexts(), ["Stale files", "Repainted 1"]);
});

test("a long command stays text, and fits a phone", async (t) => {
  const out = `<img/src=x>${"o".repeat(120)}`;
  const page = await openReport(t, () => {}, `--out ${out}`, { viewport: { width: 390, height: 800 } });
  assert.equal(await page.locator("pre").innerText(), `bakesheet pack game --out '${out}'`);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("a team whose image is missing is called not compared", async (t) => {
  const page = await openReport(t, (project) => {
    project.json("game/palette.json", { teams: { rebels: GREEN } });
    project.run("pack game");
    fs.rmSync(project.path("game/sheet.rebels.png"));
  }, "");
  assert.match(await staleFiles(page).innerText(), /Not compared, .*: rebels\./);
  assert.doesNotMatch(await staleFiles(page).innerText(), /No frame or animation has changed/);
});

// The preview's switch between sheets.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BLUE, GREEN, GREY, Project, RED, REDUCED_MOTION, launchBrowser, openPage, shows, solid,
} from "../support.mjs";

const browser = await launchBrowser();

function openPreview(t, project) {
  project.run("preview --html page.html");
  return openPage(t, browser, project.path("page.html"), REDUCED_MOTION);
}

const surface = (page) => page.locator(".sheet-scroller .surface");
/** A screenshot of a surface that does not fit would scroll it in Firefox. */
const visiblePart = (page) => page.locator(".sheet-scroller");
const section = (page, name) => page.getByRole("region", { name, exact: true });

test("each sheet has its own picture, zoom, panels and lints, and the team stays chosen", async (t) => {
  const project = new Project(t);
  const sheets = {
    "big units": { frames: ["ant", "bee"], cell: 256, lints: { placeholder: "warn" } },
    ui: { frames: [{ name: "box", nine_slice: 4 }], variants: [], columns: 1 },
  };
  project.json("bakesheet.json", { sheets });
  project.json("palette.json", { teams: { blue: { body_mid: BLUE } } });
  project.png("source/ant.png", solid(GREY, 256));
  project.png("source/box.png", solid(GREEN));
  const page = await openPreview(t, project);
  await page.getByRole("radio", { name: "blue" }).check();
  await shows(visiblePart(page), BLUE);
  assert.match(await section(page, "Lints").innerText(), /bee has no art/);
  const { width } = await surface(page).boundingBox();

  await page.getByRole("radio", { name: "ui" }).check();
  await shows(visiblePart(page), GREEN);
  assert.equal((await surface(page).boundingBox()).width, 16 * 8);
  assert.doesNotMatch(await section(page, "Lints").innerText(), /bee/);
  assert.ok(await section(page, "Nine-slices").isVisible());

  await page.keyboard.press("s");
  await shows(visiblePart(page), BLUE);
  assert.equal((await surface(page).boundingBox()).width, width);
  assert.ok(await page.getByRole("radio", { name: "blue" }).isChecked());
  assert.ok(await section(page, "Nine-slices").isHidden());
});

test("200 sheets are in a menu, and a reload keeps the choice", async (t) => {
  const project = new Project(t);
  project.json("bakesheet.json", { sheets: { "{*x}": { source: "art/{*x}" } } });
  const colors = { 136: BLUE, 137: GREEN };
  for (let map = 1; map <= 200; map++) project.png(`art/map ${map}/a.png`, solid(colors[map] ?? RED));
  const page = await openPreview(t, project);
  await shows(visiblePart(page), RED);
  const menu = page.getByRole("combobox", { name: "Sheet" });
  assert.equal(await menu.locator("option").count(), 200);
  await menu.selectOption("map 137");
  await shows(visiblePart(page), GREEN);
  await page.reload();
  await shows(visiblePart(page), GREEN);
  assert.equal(await menu.inputValue(), "map 137");
  await page.keyboard.press("S");
  await shows(visiblePart(page), BLUE);
  assert.equal(await page.title(), "Preview of map 136");
});

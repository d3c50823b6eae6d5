// The page of `watch --serve`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import {
  BINARY, BLUE, GREEN, GREY, Project, RED, REDUCED_MOTION, launchBrowser, openPage, paint, shows, solid,
} from "../support.mjs";

const browser = await launchBrowser();

/** Stopped last of all, since a page that outlives its server logs an error. */
const servers = [];
after(() => Promise.all(servers.map((stop) => stop())));

async function serve(project, port = 0) {
  const options = { cwd: project.folder, stdio: ["ignore", "pipe", "ignore"] };
  const child = spawn(BINARY, ["watch", "--serve", "--port", `${port}`], options);
  const exited = once(child, "exit");
  const stop = () => (child.kill(), exited);
  servers.push(stop);
  const [line] = await once(createInterface(child.stdout), "line");
  return { url: new URL(line.match(/http:\S+/)[0]), stop };
}

function withHero(t, spec = {}) {
  const project = new Project(t);
  project.json("bakesheet.json", { frames: ["hero"], anims: { idle: { frames: "hero" } }, ...spec });
  project.png("source/hero.png", solid(RED));
  return project;
}

const hero = (page, variant = "Base") => page.getByRole("img", { name: `idle, ${variant}` });

test("a save shows up, and the zoom, the scroll, the team and the painted board stay", async (t) => {
  const spec = { columns: 4, autotiles: { walls: { kind: "edge16", frames: "wall_{mask}" } } };
  const project = withHero(t, spec);
  project.json("palette.json", { teams: { blue: { body_mid: BLUE } } });
  const small = { ...REDUCED_MOTION, viewport: { width: 1100, height: 600 } };
  const page = await openPage(t, browser, (await serve(project)).url, small);
  await shows(hero(page), RED);
  await page.getByRole("radio", { name: "blue" }).check();
  await page.getByRole("button", { name: "Clear" }).click();
  const board = page.getByRole("application", { name: "walls" });
  await board.click({ position: { x: 8, y: 8 } });
  await page.getByRole("button", { name: "Zoom the sheet in" }).click({ clickCount: 4 });
  const scroller = page.locator(".sheet-scroller");
  await scroller.evaluate((sheet) => sheet.scrollTo(120, 340));
  await page.evaluate(() => scrollTo(0, 90));
  const place = () => scroller.evaluate((sheet) => [sheet.scrollWidth, sheet.scrollLeft, sheet.scrollTop, scrollY]);
  assert.deepEqual(await place(), [64 * 24, 120, 340, 90]);

  project.png("source/wall_0.png", solid(GREEN));
  project.png("source/hero.png", solid(GREY));
  project.json("bakesheet.json", { ...spec, frames: ["hero", "more"], anims: { idle: { frames: "hero", fps: 3 } } });
  await page.getByText("3 fps").waitFor();
  assert.deepEqual(await place(), [64 * 24, 120, 340, 90]);
  await shows(board, GREEN, 8, 8);
  await shows(hero(page, "blue"), BLUE);
  await scroller.evaluate((sheet) => sheet.scrollTo(0, 0));
  await shows(scroller, BLUE);
});

test("an error is shown with the last good sheet until a save mends it", async (t) => {
  const project = withHero(t);
  const page = await openPage(t, browser, (await serve(project)).url, REDUCED_MOTION);
  await shows(hero(page), RED);
  project.write("source/hero.png", "half a save");
  assert.match(await page.getByRole("alert").innerText(), /last good sheet[^]*source\/hero.png/);
  await shows(hero(page), RED);
  project.png("source/hero.png", solid(GREEN));
  await page.getByRole("alert").waitFor({ state: "hidden" });
  await shows(hero(page), GREEN);
});

test("the errors can be folded, and the last panel can be scrolled clear of them", async (t) => {
  const project = withHero(t);
  const small = { ...REDUCED_MOTION, viewport: { width: 800, height: 500 } };
  const page = await openPage(t, browser, (await serve(project)).url, small);
  await shows(hero(page), RED);
  project.write("source/hero.png", "half a save");
  const errors = page.getByRole("alert");
  await errors.waitFor();
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  const lints = await page.getByRole("region", { name: "Lints" }).boundingBox();
  assert.ok(lints.y + lints.height <= (await errors.boundingBox()).y, "the errors cover the last panel");

  await errors.getByText("1 error").click();
  project.json("bakesheet.json", { colums: 4, cel: 16 });
  await errors.getByText(/\d errors/).waitFor();
  assert.ok((await errors.boundingBox()).height < 60, "a later failure unfolds them");
});

test("if the first build fails, the page shows why", async (t) => {
  const project = withHero(t, { "<b>colums": 4 });
  const page = await openPage(t, browser, (await serve(project)).url, REDUCED_MOTION);
  assert.match(await page.getByRole("alert").innerText(), /no sheet to show yet[^]*bakesheet.json:1:\d+[^]*<b>colums/);
  project.json("bakesheet.json", { anims: { idle: { frames: "hero" } } });
  await shows(hero(page), RED);
});

test("the page says when the server has gone, and catches up when it is back", async (t) => {
  const project = withHero(t);
  const { url, stop } = await serve(project);
  const page = await openPage(t, browser, url, { ...REDUCED_MOTION, mayLog: /^Failed to load resource: net::ERR_/ });
  await shows(hero(page), RED);
  await stop();
  await page.getByText("Cannot reach bakesheet watch").waitFor();
  project.png("source/hero.png", solid(GREEN));
  await serve(project, url.port);
  await page.getByText("Live", { exact: true }).waitFor();
  await shows(hero(page), GREEN);
});

test("the chosen sheet and a stretched size stay while sheets change, come and go", async (t) => {
  const project = new Project(t);
  const frames = [{ name: "a", nine_slice: 4 }, "todo"];
  const sheets = { "{*x}": { source: "art/{*x}", frames } };
  project.json("bakesheet.json", { out: "out", lints: { placeholder: "warn" }, sheets });
  project.png("art/hats/a.png", solid(RED));
  project.png("art/tools/a.png", solid(GREEN));
  const page = await openPage(t, browser, (await serve(project)).url, REDUCED_MOTION);
  const stretched = page.getByRole("img", { name: "Stretched frame" });
  await page.getByRole("radio", { name: "tools" }).check();
  await shows(stretched, GREEN);
  await page.getByRole("application", { name: "Stretch the frame" }).press("ArrowRight");

  project.png("art/tools/a.png", solid(BLUE));
  await shows(stretched, BLUE);
  project.png("art/hats/a.png", solid(GREY));
  project.png("art/capes/a.png", solid(RED));
  await page.getByRole("radio", { name: "capes" }).waitFor();
  assert.ok(await page.getByRole("radio", { name: "tools" }).isChecked());
  assert.match(await page.getByRole("status", { name: "Stretched size" }).innerText(), /^49×32/);
  assert.match(await page.getByRole("region", { name: "Lints" }).innerText(), /draw art\/tools\/todo.png/);
  await page.getByRole("radio", { name: "hats" }).check();
  await shows(stretched, GREY);

  fs.renameSync(project.path("art/hats"), project.path("old"));
  await shows(stretched, RED);
  assert.ok(await page.getByRole("radio", { name: "capes" }).isChecked());
  project.write("art/tools/a.png", "half a save");
  assert.match(await page.getByRole("alert").innerText(), /in tools/);
});

test("a new sheet that sorts first does not take the place of the one that is shown", async (t) => {
  const project = new Project(t);
  project.json("bakesheet.json", { out: "out", sheets: { "{*x}": { source: "art/{*x}" } } });
  project.png("art/tools/a.png", solid(GREEN));
  const page = await openPage(t, browser, (await serve(project)).url, REDUCED_MOTION);
  const sheet = page.locator(".sheet-scroller");
  await shows(sheet, GREEN);
  for (const name of ["hats", "capes"]) {
    project.png(`art/${name}/a.png`, solid(RED));
    await page.getByRole("radio", { name }).waitFor();
    assert.ok(await page.getByRole("radio", { name: "tools" }).isChecked());
  }
  await page.reload();
  await shows(sheet, GREEN);
});

test("a colour that is pointed at is counted and shown again after each save", async (t) => {
  const project = withHero(t, { columns: 1 });
  project.png("source/hero.png", solid(GREY));
  project.json("palette.json", { teams: { blue: { body_mid: BLUE } } });
  const page = await openPage(t, browser, (await serve(project)).url, REDUCED_MOTION);
  const [sheet, note] = [page.locator(".sheet-scroller .surface"), page.getByRole("status", { name: "Colour" })];
  await page.getByRole("img", { name: `blue body_mid ${BLUE}` }).focus();
  await note.getByText("256 pixels").waitFor();
  project.png("source/hero.png", paint(16, 16, (x) => (x < 8 ? GREY : RED)));
  await note.getByText("128 pixels").waitFor();
  await shows(sheet, BLUE);
  project.json("palette.json", { teams: { blue: { body_mid: GREEN } } });
  await shows(sheet, GREEN);
  project.json("bakesheet.json", { frames: ["hero"], columns: 1, variants: [] });
  await shows(sheet, GREY);
  assert.match(await note.innerText(), /128 pixels/);
});

// What the preview keeps, and what it brings up to date, while the reader scrolls, zooms, points and switches sheets.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BLUE, GREEN, GREY, Project, RED, REDUCED_MOTION, colorAt, launchBrowser, openPage, paint, screenshot, shows, solid,
} from "../support.mjs";
import { assertInWindow, facts, picture, previewOpener, section } from "./preview-support.mjs";

const browser = await launchBrowser();
const openPreview = previewOpener(browser);

const TEAMS = { teams: { red: { body_mid: RED }, blue: { body_mid: BLUE } } };
const colorNote = (page) => page.getByRole("status", { name: "Colour" });

test("a board that was scrolled inside is drawn again when the page comes back to it", async (t) => {
  const page = await openPreview(t, {
    art: { a: solid(RED), floor: solid(GREEN) },
    autotiles: { fence: { tiles: { top: "a" } }, walls: { kind: "edge16", frames: "wall_{mask}" } },
    palette: { teams: Object.fromEntries(Array.from({ length: 32 }, (_, at) => [`t${at}`, `#${at + 10}4080`])) },
    variants: [],
  }, { ...REDUCED_MOTION, viewport: { width: 1100, height: 300 } });
  await page.getByRole("button", { name: "Zoom boards in" }).click({ clickCount: 3 });
  const board = page.locator(".board .scroller").first();
  await board.evaluate((node) => node.scrollTo(256, 64));
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await board.locator("canvas").waitFor({ state: "detached" });
  await board.scrollIntoViewIfNeeded();
  await board.locator("canvas").waitFor();
  await shows(board, GREEN, 30, 100);
  await board.click({ position: { x: 30, y: 100 } });
  await shows(board, RED, 30, 100);
});

test("each sheet keeps its page, its frame, its nine-slice and how far it is scrolled", async (t) => {
  const page = await openPreview(t, {
    frames: undefined,
    sheets: {
      ui: {
        frames: [{ name: "box_{0..7}", nine_slice: 4 }],
        cell: 128,
        max_size: 256,
        anims: { "a{0..40}": { frames: "box_0" } },
        autotiles: { fence: { tiles: { top: "box_1" } } },
      },
      units: { frames: [{ name: "other", nine_slice: 2 }] },
    },
  });
  await page.getByRole("button", { name: "Zoom the sheet in" }).click({ clickCount: 3 });
  await page.getByRole("radio", { name: "1", exact: true }).check();
  await page.getByRole("application", { name: "Frames" }).press("ArrowRight");
  const menu = page.getByRole("combobox", { name: "Frame" });
  await menu.selectOption("box_3");
  const scrollers = page.locator("html, .sheet-scroller, .board .scroller");
  await scrollers.evaluateAll((nodes) => nodes.forEach((node) => node.scrollTo(70, 90)));
  await page.evaluate(() => scrollTo(0, 700));
  const places = () => scrollers.evaluateAll((nodes) => nodes.map((node) => [node.scrollLeft, node.scrollTop]));
  const before = await places();
  assert.deepEqual(before.flat().slice(0, 5), [0, 700, 70, 90, 70]);

  for (const name of ["units", "ui"]) {
    await page.keyboard.press("s");
    await page.waitForFunction((name) => document.title === `Preview of ${name}`, name);
  }
  assert.deepEqual(await places(), before);
  assert.equal(await menu.inputValue(), "box_3");
  assert.ok(await page.getByRole("radio", { name: "1", exact: true }).isChecked());
  assert.match(await facts(page), /^box_4/);
});

test("a colour that is pointed at follows to the next sheet, and lets go of it", async (t) => {
  const sheets = { a: { frames: ["ant"] }, b: { frames: ["bee"] }, c: { frames: ["ant"], variants: [] } };
  const art = { ant: solid(GREY), bee: paint(16, 16, (x) => (x < 8 ? GREY : GREEN)) };
  const page = await openPreview(t, { art, frames: undefined, sheets, palette: TEAMS, columns: 1 });
  const [sheet, chip] = [page.locator(".sheet-scroller .surface"), picture(page, `red body_mid ${RED}`)];
  await chip.focus();
  await shows(sheet, RED);
  await page.keyboard.press("s");
  await colorNote(page).getByText("128 pixels").waitFor();
  await shows(sheet, RED);
  await page.keyboard.type("s");
  await shows(sheet, GREY);
  await page.keyboard.type("sv");
  await shows(sheet, RED);
  await page.keyboard.press("Tab");
  await colorNote(page).getByText("red body_light").waitFor();
  await page.getByRole("searchbox").focus();
  await shows(sheet, GREY);
});

test("a colour's pixels are those that a swap or a team would change", async (t) => {
  const ant = paint(16, 16, (x, y) => [GREY, RED, "#00000080", "#000000"][y >> 2]);
  const page = await openPreview(t, {
    art: { ant, rock: solid(GREY) },
    frames: ["ant", { name: "rock", team: false }],
    palette: { ...TEAMS, shared: { shadow: "#00000080", ink: "#000000" } },
    variants: ["red"],
    extrude: 1,
  });
  const notes = {
    [`red body_mid ${RED}`]: /: 64 pixels\s+Not counted: 256 /,
    [`blue body_mid ${BLUE}`]: /: 64 pixels\s+Not counted: 256 /,
    "shadow #00000080": /: 64 pixels$/,
    "ink #000000": /: 128 pixels$/,
  };
  for (const [name, note] of Object.entries(notes)) {
    await picture(page, name).hover();
    await colorNote(page).getByText(name).waitFor();
    assert.match(await colorNote(page).innerText(), note);
  }
});

test("with 40 teams, a colour's pixels are shown in the window, and clear of the colour", async (t) => {
  const teams = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`t${at}`, { body_mid: `#0000${at + 10}` }]));
  const small = { ...REDUCED_MOTION, viewport: { width: 800, height: 600 } };
  const page = await openPreview(t, { art: { ant: solid(GREY) }, palette: { teams }, columns: 1 }, small);
  for (const [at, block] of [[0, "start"], [5, "end"], [31, "center"]]) {
    const chip = picture(page, `t${at} body_mid #0000${at + 10}`);
    await chip.evaluate((node, block) => (node.scrollIntoView({ block }), node.focus()), block);
    await colorNote(page).getByText(`t${at} `).waitFor();
    await assertInWindow(colorNote(page));
    const [own, note] = [await chip.boundingBox(), await colorNote(page).boundingBox()];
    assert.ok(note.y > own.y + own.height || note.y + note.height < own.y, "the note covers its colour");
    assert.equal(colorAt(await screenshot(colorNote(page).locator("img")), 30, 30), `#0000${at + 10}`);
  }
});

test("after the browser's zoom changes, pixels are whole again and pointing names the right frame", async (t) => {
  const page = await openPreview(t, { frames: ["f{0..31}"], columns: 32 });
  const sheet = page.locator(".sheet-scroller .surface");
  // Playwright cannot zoom a page. This is all that its scripts see of a zoom.
  await page.evaluate(() => Object.defineProperty(window, "devicePixelRatio", { value: 1.1 }));
  await page.setViewportSize({ width: 1164, height: 818 });
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  const { width } = await sheet.boundingBox();
  await sheet.hover({ position: { x: (width * 28.5) / 32, y: 5 } });
  assert.match(await facts(page), /^f28\s/);
  assert.equal(Math.round(width * 1.1), 512);
});

test("the frame that was found comes back when the pointer has crossed the sheet", async (t) => {
  const page = await openPreview(t, { frames: ["f{0..8}"], columns: 3 }, { ...REDUCED_MOTION, fakeClock: true });
  const sheet = page.locator(".sheet-scroller .surface");
  const crossToInspector = async () => {
    await sheet.hover({ position: { x: 200, y: 300 } });
    assert.match(await facts(page), /^f7\s/);
    await page.getByRole("status", { name: "Frame" }).hover();
    return (await facts(page)).split(/\s/)[0];
  };
  await sheet.hover({ position: { x: 200, y: 20 } });
  await page.clock.runFor(500);
  assert.equal(await crossToInspector(), "f1");
  await sheet.click({ position: { x: 20, y: 200 } });
  assert.equal(await crossToInspector(), "f3");
  await page.keyboard.type("/f2\n");
  assert.equal(await crossToInspector(), "f2");
  await page.getByRole("application", { name: "Frames" }).press("Escape");
  assert.match(await facts(page), /^Point at a frame/);
});

for (const source of ["art/units", "."]) {
  test(`search puts a file's own name first, and takes pasted paths under ${source}`, async (t) => {
    const art = { unarmed_combat: solid(RED), bat_wing: solid(RED), big_bat: solid(RED), "animals/bat": solid(RED) };
    const page = await openPreview(t, { art, source });
    const find = async (text) => {
      await page.getByRole("searchbox").fill(text);
      return page.getByRole("group", { name: "Matches" }).getByRole("listitem").allTextContents();
    };
    assert.deepEqual(await find("bat.png"), ["animals/bat", "big_bat", "unarmed_combat"]);
    assert.deepEqual(await find("bat"), ["animals/bat", "bat_wing", "big_bat", "unarmed_combat"]);
    const file = `${source}/animals/bat.png`;
    const onWindows = `"C:/My game/${file}"`.replaceAll("/", "\\");
    for (const path of ["animals\\bat", "./animals/bat.png", `./${file}`, `/home/me/game/${file}`, onWindows]) {
      assert.deepEqual(await find(path), ["animals/bat"], path);
    }
  });
}

for (const [source, folder] of [["game/art/units", "art/units/"], ["art/units", "../art/units/"], ["game", ""]]) {
  test(`an absolute source at ${source} is named by the way from the spec`, async (t) => {
    const project = new Project(t);
    const spec = { source: project.path(source), frames: ["ant", "bee"], lints: { placeholder: "warn" } };
    project.json("game/bakesheet.json", spec);
    project.png(`${source}/ant.png`, solid(RED));
    project.run("preview game --html page.html");
    const page = await openPage(t, browser, project.path("page.html"), REDUCED_MOTION);
    await page.getByRole("button", { name: "Show", exact: true }).click();
    assert.ok((await facts(page)).endsWith(`draw ${folder}bee.png`), await facts(page));
    assert.ok((await section(page, "Lints").innerText()).includes(`draw ${folder || "./"}bee.png`));
    assert.ok(!project.read("page.html").includes(project.folder));
  });
}

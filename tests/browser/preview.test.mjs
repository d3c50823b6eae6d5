// The page of `preview --html`.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BLUE, CLEAR, GREEN, GREY, RED, REDUCED_MOTION,
  assertSamePicture, colorAt, launchBrowser, paint, screenshot, shows, solid,
} from "../support.mjs";
import { facts, middle, picture, previewOpener, section } from "./preview-support.mjs";

const TEAMS = { teams: { red: { body_mid: RED }, blue: { body_mid: BLUE } } };

const openPreview = previewOpener(await launchBrowser());

test("the sheet has hard pixels at whole zooms, and describes the frame under the pointer or the keys", async (t) => {
  const dotted = (by) => paint(16 * by, 16 * by, (x, y) => (Math.floor(x / by) + Math.floor(y / by)) % 2 ? RED : BLUE);
  const page = await openPreview(t, { art: { "bugs/ant": dotted(1) }, frames: ["bugs/ant", "bee"], columns: 1 });
  const sheet = page.locator(".sheet-scroller .surface");
  for (const by of [8, 6, 4, 3]) {
    const { width, data } = await screenshot(sheet);
    assertSamePicture({ width, height: width, data: data.subarray(0, 4 * width * width) }, dotted(by), `zoom ${by}`);
    await page.keyboard.press("-");
  }
  const corners = await screenshot(sheet);
  assert.deepEqual([colorAt(corners, 3, 3), colorAt(corners, 3, 35)], [BLUE, "#ff9d00"]);
  await sheet.hover({ position: { x: 31, y: 31 } });
  assert.match(await facts(page), /^bugs\/ant\s+0,0 16×16\s+source\/bugs\/ant.png$/);
  await page.getByRole("application", { name: "Frames" }).press("ArrowDown");
  assert.match(await facts(page), /^bee\s+0,16 16×16\s+Placeholder: draw source\/bee.png$/);
  const text = await page.locator("main").innerText();
  assert.match(text, /no animations[^]*no autotile maps[^]*no palette[^]*0 of 1 drawn/);
});

test("search dims the rest, and Enter finds a trimmed, shared frame on another page", async (t) => {
  const gem = paint(16, 16, (x, y) => (x >= 4 && x < 8 && y >= 2 && y < 8 ? GREEN : CLEAR));
  const frames = ["rock", { name: "{gem,twin}", pivot: [0.5, 1] }];
  const packing = { layout: "tight", trim: true, dedupe: true, max_size: 16 };
  const page = await openPreview(t, { art: { rock: solid(RED), gem, twin: gem }, frames, ...packing });
  const sheet = page.locator(".sheet-scroller .surface");
  assert.equal(await middle(sheet), RED);
  await page.keyboard.type("/GEM");
  await page.keyboard.press("Enter");
  assert.match(await facts(page), /0,0 4×6 · page 1 · trimmed from 16×16 at 4,2 · pivot 0.5, 1 · shared with twin/);
  assert.equal(colorAt(await screenshot(sheet), 16, 16), GREEN);
  await page.getByRole("radio", { name: "0", exact: true }).check();
  await page.getByRole("searchbox").fill("");
  await shows(sheet, RED);
  await page.getByRole("searchbox").fill("nothing");
  assert.notEqual(await middle(sheet), RED);
});

test("animations advance at their own timing, pause and step", async (t) => {
  const art = { w_0: solid(RED), w_1: solid(GREEN), w_2: solid(BLUE) };
  const anims = { even: { frames: "w_*", fps: 2 }, uneven: { frames: "w_*", durations: [200, 1000, 600] } };
  const page = await openPreview(t, { art, anims }, { fakeClock: true });
  const both = async () => [await middle(picture(page, "even, Base")), await middle(picture(page, "uneven, Base"))];
  assert.deepEqual(await both(), [RED, RED]);
  for (const expected of [[RED, GREEN], [GREEN, GREEN], [BLUE, GREEN], [BLUE, BLUE], [RED, BLUE]]) {
    await page.clock.runFor(350);
    assert.deepEqual(await both(), expected);
  }
  await page.getByRole("button", { name: "Pause" }).click();
  await page.clock.runFor(700);
  assert.deepEqual(await both(), [RED, BLUE]);
  await page.keyboard.press(".");
  assert.deepEqual(await both(), [GREEN, RED]);
});

test("frames of mixed sizes meet at their pivots, and onion skin shows the neighbour faintly", async (t) => {
  const page = await openPreview(t, {
    art: { small: solid(RED, 8), large: solid(BLUE) },
    frames: [{ name: "{small,large}", size: "auto", pivot: [0.5, 1] }],
    anims: { grow: { frames: ["small", "large"], loop: false } },
  });
  await page.getByLabel("Background colour").fill("#ffffff");
  const probes = async () => {
    const seen = await screenshot(picture(page, "grow, Base"));
    return [[16, 32], [47, 63], [15, 63], [16, 31]].map(([x, y]) => colorAt(seen, x, y));
  };
  assert.deepEqual(await probes(), [RED, RED, "#ffffff", "#ffffff"]);
  await page.keyboard.press("o");
  assert.deepEqual(await probes(), [RED, RED, "#ccccf4", "#ccccf4"]);
});

test("teams stand side by side, and the switch shows each one's baked pixels on every page", async (t) => {
  const page = await openPreview(t, {
    art: { ant: solid(GREY), rock: solid(GREY) },
    frames: ["ant", { name: "rock", team: false }],
    max_size: 16,
    anims: { idle: { frames: "ant" } },
    palette: TEAMS,
  });
  for (const [variant, color] of [["Base", GREY], ["red", RED], ["blue", BLUE]]) {
    assert.equal(await middle(picture(page, `idle, ${variant}`)), color);
    await page.getByRole("radio", { name: variant, exact: true }).check();
    await shows(page.locator(".sheet-scroller .surface"), color);
  }
  await page.getByRole("radio", { name: "1", exact: true }).check();
  await shows(page.locator(".sheet-scroller .surface"), GREY);
  await page.keyboard.press("a");
  await shows(page.locator(".anim canvas"), BLUE);
});

test("of a hundred teams, those around the chosen one stand side by side", async (t) => {
  const team = (_, at) => [`t${at}`, { body_mid: `#0000${at}`.padEnd(7, "0") }];
  const palette = { teams: Object.fromEntries(Array.from({ length: 100 }, team)) };
  const page = await openPreview(t, { art: { ant: solid(GREY) }, anims: { idle: { frames: "ant" } }, palette });
  await page.getByRole("combobox", { name: "Team" }).selectOption("t77");
  await shows(picture(page, "idle, t77"), "#000077");
  assert.equal(await page.locator(".anim canvas").count(), 32);
});

test("the vision switch changes the ramps, and never the art", async (t) => {
  const page = await openPreview(t, { art: { ant: solid(RED), spare: solid(RED) }, frames: ["ant"], palette: TEAMS });
  const chip = async () => colorAt(await screenshot(picture(page, `red body_mid ${RED}`)), 5, 5);
  assert.equal(await chip(), RED);
  await page.getByRole("radio", { name: "Deuteranopia" }).check();
  assert.equal(await chip(), "#7f7000");
  assert.equal(colorAt(await screenshot(page.locator(".sheet-scroller .surface")), 8, 8), RED);
  assert.match(await section(page, "Lints").innerText(), /unused-source\s+no frame uses source\/spare.png/);
});

/** Opens a board whose tile for each mask has that mask as its blue. */
async function openBoard(t, kind, masks) {
  const color = (mask) => `#8000${mask.toString(16).padStart(2, "0")}`;
  const art = Object.fromEntries(masks.map((mask) => [`t_${mask}`, solid(color(mask))]));
  const page = await openPreview(t, { art, autotiles: { walls: { kind, frames: "t_{mask}" } } });
  const board = page.getByRole("application", { name: "walls" });
  await board.locator("canvas").waitFor();
  const { x, y, width } = await board.boundingBox();
  const side = width / 19;
  const drag = async (...cells) => {
    for (const [index, [column, row]] of cells.entries()) {
      await page.mouse.move(x + (column + 0.5) * side, y + (row + 0.5) * side);
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
  };
  /** Reads just inside each cell's top left corner, where a corner autotile has the tile of the same column and row. */
  const masksAt = async (...cells) => {
    const seen = await screenshot(board);
    const colors = cells.map(([column, row]) => colorAt(seen, column * side + 6, row * side + 6));
    return colors.map((hex) => (hex.startsWith("#8000") ? parseInt(hex.slice(5), 16) : null));
  };
  return { page, board, drag, masksAt, clear: () => page.getByRole("button", { name: "Clear" }).click() };
}

const SIXTEEN = [...Array(16).keys()];

test("an edge board starts as a maze with every tile, and re-tiles under the mouse and the keys", async (t) => {
  const { board, drag, masksAt, clear } = await openBoard(t, "edge16", SIXTEEN);
  const everyCell = Array.from({ length: 19 * 11 }, (_, at) => [at % 19, Math.floor(at / 19)]);
  assert.deepEqual(new Set(await masksAt(...everyCell)), new Set([null, ...SIXTEEN]));
  await clear();
  await drag([2, 2], [6, 2], [6, 4]);
  assert.deepEqual(await masksAt([2, 2], [4, 2], [6, 2], [6, 3], [6, 4], [4, 3]), [2, 10, 12, 5, 1, null]);
  await drag([4, 2]);
  assert.deepEqual(await masksAt([3, 2], [4, 2], [5, 2]), [8, null, 2]);
  await board.press("ArrowLeft");
  await board.press("ArrowDown");
  await board.press("Space");
  assert.deepEqual(await masksAt([3, 2], [3, 3]), [12, 1]);
});

test("a blob's corner counts only with both its sides", async (t) => {
  const hasBit = (mask, bit) => (mask >> bit % 8) & 1;
  const isTile = (mask) =>
    [1, 3, 5, 7].every((at) => !hasBit(mask, at) || (hasBit(mask, at - 1) && hasBit(mask, at + 1)));
  const { drag, masksAt, clear } = await openBoard(t, "blob47", [...Array(256).keys()].filter(isTile));
  await clear();
  await drag([2, 2], [3, 2], [3, 3]);
  assert.deepEqual(await masksAt([2, 2], [3, 2], [3, 3]), [4, 80, 1]);
  await drag([2, 3]);
  assert.deepEqual(await masksAt([2, 2], [3, 2], [3, 3], [2, 3]), [28, 112, 193, 7]);
});

test("on a corner board a painted point is a corner of four tiles", async (t) => {
  const { drag, masksAt, clear } = await openBoard(t, "corner16", SIXTEEN);
  await clear();
  await drag([2, 2]);
  assert.deepEqual(await masksAt([2, 2], [3, 2], [2, 3], [3, 3], [4, 4]), [2, 4, 1, 8, 0]);
});

test("named tiles are stamped one by one, over a floor", async (t) => {
  const art = { a: solid(RED), b: solid(BLUE), floor: solid(GREEN) };
  const page = await openPreview(t, { art, autotiles: { fence: { tiles: { top: "a", mid: "b" } } } }, REDUCED_MOTION);
  const board = page.getByRole("application", { name: "fence" });
  await shows(board, GREEN, 8, 8);
  await page.getByRole("combobox", { name: "Tile" }).selectOption("mid");
  await board.click({ position: { x: 8, y: 8 } });
  await shows(board, BLUE, 8, 8);
});

test("names stay text", async (t) => {
  const names = ["x</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<!--<script>", "__proto__",
    "\"'&amp;`", "猫の歩き", "مشي", "x".repeat(200), "7"];
  const each = (value) => Object.fromEntries(names.map((name) => [name, value(name)]));
  const page = await openPreview(t, {
    frames: names,
    anims: each((name) => ({ frames: name })),
    autotiles: each(() => ({ tiles: each((name) => name) })),
    palette: { shared: each(() => RED) },
    lints: { placeholder: "warn" },
  });
  for (const list of [".anim > .name", ".board h3 .name", ".shared .name", "summary .name"]) {
    assert.deepEqual((await page.locator(list).allTextContents()).sort(), [...names].sort(), list);
  }
  assert.equal(await page.locator("img").count(), 1);
  await page.setViewportSize({ width: 400, height: 800 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "a name widens the page");
});

test("of 500 animations over 4,000 frames only those near the screen are drawn", async (t) => {
  const page = await openPreview(t, {
    art: { a499_0: solid(GREY) },
    frames: ["a{0..499}_{0..7}"],
    anims: { "{*who}": { frames: "{*who}_*" } },
    palette: TEAMS,
  });
  assert.equal(await page.locator(".anim").count(), 500);
  await page.locator(".anim").last().scrollIntoViewIfNeeded();
  await shows(picture(page, "a499, blue"), BLUE);
  assert.ok((await page.locator("canvas").count()) < 200);
  await page.getByRole("searchbox").fill("a234");
  assert.deepEqual(await page.locator(".anim > .name").allTextContents(), ["a234"]);
});

test("pointing at a colour of the palette lights up its pixels", async (t) => {
  const ant = paint(16, 16, (x, y) => (y < 8 ? GREY : x < 4 ? "#6a6a6a60" : GREEN));
  const page = await openPreview(t, { art: { ant }, palette: TEAMS, columns: 1 });
  const [sheet, count] = [section(page, "Sheet").locator(".surface"), page.getByRole("status", { name: "Colour" })];
  await shows(sheet, GREEN, 100, 100);
  await picture(page, `red body_mid ${RED}`).hover();
  await count.getByText("160 pixels").waitFor();
  await picture(page, `blue body_mid ${BLUE}`).focus();
  await count.getByText("blue body_mid").waitFor();
  await page.mouse.move(0, 0);
  await picture(page, `red body_mid ${RED}`).focus();
  await shows(sheet, RED, 100, 30);
  assert.notEqual(colorAt(await screenshot(sheet), 100, 100), GREEN);
  await picture(page, `red body_mid ${RED}`).blur();
  await shows(sheet, GREEN, 100, 100);
});

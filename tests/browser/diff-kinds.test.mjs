// The page of `diff --html`: changes that are not a plain repaint, and keeping the reader's place.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BLUE, GREEN, GREY, Project, RED, REDUCED_MOTION,
  colorAt, launchBrowser, openPage, paint, screenshot, shows, solid,
} from "../support.mjs";
import { assertInWindow } from "./preview-support.mjs";

const [CHANGED, FIRST_SHAPE] = ["#ff2d95", "#00e5ff"];
const PHONE = { ...REDUCED_MOTION, viewport: { width: 390, height: 800 } };

const browser = await launchBrowser();

/** Packs two states of a project and opens their diff. Each has `art`, `teams` and keys of the spec. */
function openPacked(t, states, options = REDUCED_MOTION) {
  const project = new Project(t);
  states.forEach(({ art, teams = {}, ...spec }, index) => {
    project.json("bakesheet.json", { ...spec, source: `art${index}`, out: `out${index}` });
    project.json("palette.json", { teams });
    for (const [name, picture] of Object.entries(art)) project.png(`art${index}/${name}.png`, picture);
    project.run("pack");
  });
  project.run("diff out0/sheet.json out1/sheet.json --html diff.html", 1);
  return openPage(t, browser, project.path("diff.html"), options);
}

const section = (page, name) => page.getByRole("region", { name, exact: true });
const art = (page, name) => page.getByRole("img", { name, exact: true });
const pane = (within, index) => within.locator(".pane").nth(index);
const block = (width, height, color) => paint(width, height, () => color);
const numbered = (length, entry) => Object.fromEntries(Array.from({ length }, (_, at) => entry(at)));
const standing = (...names) => ({
  layout: "tight",
  frames: names.map((name) => ({ name, size: "auto", pivot: [0.5, 1] })),
});
const redToGreen = [{ art: { hero: solid(RED) } }, { art: { hero: solid(GREEN) } }];

/** The left, top, width and height of all that has a colour in an element, or null. */
async function extent(locator, color) {
  const picture = await screenshot(locator);
  const [xs, ys] = [new Set(), new Set()];
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      if (colorAt(picture, x, y) !== color) continue;
      xs.add(x);
      ys.add(y);
    }
  }
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return xs.size > 0 ? [x, y, Math.max(...xs) + 1 - x, Math.max(...ys) + 1 - y] : null;
}

test("a changed box is drawn on both sides, also outside its frame, and changed data is written out", async (t) => {
  const state = (width) => ({
    art: { hero: solid(BLUE) },
    frames: [{ name: "hero", boxes: { hit: [12, 2, width, 4], body: [0, 0, 9, 9] }, data: { damage: width } }],
  });
  const geometry = section(await openPacked(t, [state(3), state(8)]), "Geometry");
  await geometry.getByText("data.damage 3 → 8").waitFor();
  assert.deepEqual(await extent(pane(geometry, 0), FIRST_SHAPE), [71, 11, 20, 26]);
  assert.deepEqual(await extent(pane(geometry, 1), FIRST_SHAPE), [71, 11, 50, 26]);
});

test("an animation's steps are laid out, with its events, and those that differ are marked", async (t) => {
  const state = (frames, hit) => ({
    art: { a: solid(RED), b: solid(GREEN), c: solid(BLUE) },
    anims: { cut: { frames, events: { hit } } },
  });
  const page = await openPacked(t, [state(["a", "c"], 1), state(["a", "b", "c"], 2)]);
  await shows(art(page, "cut, after, step 1"), GREEN);
  await shows(art(page, "cut, before, step 1 hit"), BLUE);
  assert.deepEqual(await page.locator(".differs").allTextContents(), ["1"]);
  await page.keyboard.press(".");
  await section(page, "Animations").getByText("before, step 1 hit").waitFor();
});

test("a repainted companion and a new team have cards of their own", async (t) => {
  const state = (glow, teams) => ({
    art: { ant: solid(GREY), ant_glow: solid(glow) },
    companions: { glow: { suffix: "_glow" } },
    teams,
  });
  const page = await openPacked(t, [state(RED, {}), state(GREEN, { blue: { body_mid: BLUE } })]);
  await shows(art(section(page, "Colours of blue"), "ant, after"), BLUE);
  await shows(art(section(page, "Companion glow"), "ant, before"), RED);
  await shows(art(section(page, "Companion glow"), "ant, after"), GREEN);
});

test("frames meet at their pivots, alone and in an animation", async (t) => {
  const state = (slime) => ({
    ...standing("slime", "tall"),
    art: { slime, tall: block(16, 32, BLUE) },
    anims: { hop: { frames: ["slime", "tall"] } },
  });
  const page = await openPacked(t, [state(solid(RED)), state(block(16, 8, GREEN))]);
  assert.deepEqual(await extent(pane(section(page, "Repainted"), 1), GREEN), [0, 64, 128, 64]);
  assert.deepEqual(await extent(pane(section(page, "Animations"), 1), GREEN), [0, 96, 64, 32]);
});

test("a padded canvas is not called a repaint", async (t) => {
  const padded = paint(24, 20, (x, y) => (x >= 4 && x < 20 && y >= 4 ? RED : "#00000000"));
  const page = await openPacked(t, [solid(RED), padded].map((hero) => ({ ...standing("hero"), art: { hero } })));
  const canvas = section(page, "Canvas");
  assert.deepEqual(await extent(pane(canvas, 0), RED), await extent(pane(canvas, 1), RED));
  assert.equal(await section(page, "Repainted").count(), 0);
});

test("a changed pivot moves the art under a cross that stays", async (t) => {
  const state = (y) => ({ art: { hero: solid(RED) }, frames: [{ name: "hero", pivot: [0.5, y] }] });
  const page = await openPacked(t, [state(0.5), state(1)]);
  const [before, after] = [0, 1].map((side) => pane(section(page, "Pivots"), side));
  assert.deepEqual([await extent(before, RED), await extent(after, RED)], [[0, 40, 80, 80], [0, 0, 80, 80]]);
  const cross = await extent(before, FIRST_SHAPE);
  assert.ok(cross);
  assert.deepEqual(await extent(after, FIRST_SHAPE), cross);
});

test("a repainted tile is shown among its neighbours", async (t) => {
  const state = (color) => ({
    art: numbered(16, (mask) => [`w_${mask}`, solid(mask === 3 ? color : BLUE)]),
    autotiles: { wall: { kind: "edge16", frames: "w_{mask}" } },
  });
  const page = await openPacked(t, [state(RED), state(GREEN)]);
  const after = pane(section(page, "Tiles among their neighbours"), 1);
  assert.deepEqual([await extent(after, GREEN), await extent(after, BLUE)], [[0, 64, 64, 64], [0, 0, 128, 128]]);
});

test("all of 40 teams are kept, and the frames that are not among the examples are named", async (t) => {
  const old = numbered(200, (at) => [`f${at}`, solid(GREY)]);
  const teams = (red) => numbered(40, (at) => [`t${at}`, { body_mid: at ? BLUE : red }]);
  const states = [{ art: old, teams: teams(RED) }, { art: { ...old, z: solid(GREY) }, teams: teams(GREEN) }];
  const page = await openPacked(t, states);
  await page.getByRole("combobox", { name: "Team" }).selectOption("t39");
  await shows(art(page, "z, after"), BLUE);
  await section(page, "Colours of t0").getByText("176 not shown").waitFor();
  await page.getByRole("searchbox").fill("f199");
  await page.getByText("1 not shown: f199").waitFor();
});

test("zooming a large frame keeps its changed pixel in every panel, and the rest can be reached", async (t) => {
  const map = (dot) => paint(640, 360, (x, y) => (x === 500 && y === 300 ? dot : BLUE));
  const page = await openPacked(t, [RED, GREEN].map((dot) => ({ ...standing("map"), art: { map: map(dot) } })));
  for (const zoom of [2, 32, 8]) {
    await page.getByRole("combobox", { name: "Zoom" }).selectOption(`${zoom}×`);
    for (const [index, color] of [RED, GREEN, CHANGED].entries()) {
      assert.deepEqual((await extent(pane(page, index), color))?.slice(2), [zoom, zoom]);
    }
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
  const [x, y] = await extent(pane(page, 1), GREEN);
  const corner = await pane(page, 0).boundingBox();
  await page.mouse.move(corner.x + 100, corner.y + 100);
  await page.mouse.down();
  await page.mouse.move(corner.x + 140, corner.y + 116);
  await page.mouse.up();
  assert.deepEqual(await extent(pane(page, 1), GREEN), [x + 40, y + 16, 8, 8]);
  await page.keyboard.press("ArrowRight");
  assert.ok((await extent(pane(page, 1), GREEN))[0] < x);
});

test("switching view keeps a list open, and the same card on the screen", async (t) => {
  const art = numbered(24, (at) => [`f${at}`, solid(GREY)]);
  const page = await openPacked(t, [RED, GREEN].map((color) => ({ art, teams: { red: { body_mid: color } } })), PHONE);
  await page.getByRole("button", { name: "Show 18 more" }).click();
  const card = page.locator(".card").nth(12);
  await card.evaluate((node) => scrollBy(0, node.getBoundingClientRect().top - 20));
  await page.keyboard.press("2");
  await page.locator(".blink").first().waitFor();
  assert.equal(await page.locator(".card").count(), 24);
  assert.equal(Math.round((await card.boundingBox()).y), 20);
});

test("filtering by a frame keeps the animations that play it", async (t) => {
  const state = (color) => ({
    art: { ant: solid(color), bee: solid(color) },
    anims: { walk: { frames: ["ant"] }, fly: { frames: ["bee"] } },
  });
  const page = await openPacked(t, [state(RED), state(GREEN)]);
  await page.getByRole("searchbox").fill("bee");
  assert.deepEqual(await page.locator(".card .name").allTextContents(), ["bee", "fly"]);
});

test("on a phone every panel is whole and inside the window", async (t) => {
  const state = (color) => ({
    ...standing("a", "b", "c"),
    art: { a: solid(color), b: solid(color, 100), c: block(640, 90, color) },
  });
  const page = await openPacked(t, [state(RED), state(GREEN)], PHONE);
  for (const zoom of ["Fit", "16×"]) {
    await page.getByRole("combobox", { name: "Zoom" }).selectOption(zoom);
    for (const card of await page.locator(".card").all()) {
      await card.scrollIntoViewIfNeeded();
      const [changes, around] = [await card.locator(".changes").boundingBox(), await card.boundingBox()];
      assert.ok(changes.x + changes.width <= around.x + around.width && around.x + around.width <= 390, zoom);
      assert.ok(changes.y + changes.height <= around.y + around.height, zoom);
    }
  }
});

test("after a menu is used, shortcuts still go to the page", async (t) => {
  const page = await openPacked(t, redToGreen);
  const zoom = page.getByRole("combobox", { name: "Zoom" });
  await zoom.selectOption("4×");
  await zoom.press("3");
  assert.ok(await page.getByRole("radio", { name: "Swipe" }).isChecked());
  assert.equal(await zoom.inputValue(), "4×");
});

test("zooming a large frame keeps its changed pivot, point and edge of a box in sight", async (t) => {
  const state = (by) => ({
    layout: "tight",
    art: { boss: block(400, 300, BLUE) },
    frames: [
      { name: "a", from: "boss.png", size: "auto", pivot: [0.1, by ? 0.9 : 0.95] },
      { name: "b", from: "boss.png", size: "auto", boxes: { body: [10, 10, 380, 280 + by] } },
      { name: "c", from: "boss.png", size: "auto", points: { hand: [390 - by, 8] } },
    ],
  });
  const page = await openPacked(t, [state(0), state(3)]);
  for (const zoom of ["8×", "32×"]) {
    await page.getByRole("combobox", { name: "Zoom" }).selectOption(zoom);
    const seen = [];
    for (const card of await page.locator(".card").all()) {
      await card.scrollIntoViewIfNeeded();
      seen.push([await extent(pane(card, 0), FIRST_SHAPE), await extent(pane(card, 1), FIRST_SHAPE)]);
    }
    assert.ok(seen.length === 3 && seen.flat().every(Boolean), `${zoom}: ${JSON.stringify(seen)}`);
    assert.notDeepEqual(...seen[1], "the edge that moved is out of sight");
  }
});

test("an animation that a new pivot moves is named, and plays with its jump", async (t) => {
  const state = (x) => ({
    art: { a: solid(RED), b: solid(GREEN) },
    frames: [{ name: "a", pivot: [0.5, 1] }, { name: "b", pivot: [x, 1] }],
    anims: { rest: { frames: "a" }, sit: { frames: "b" }, walk: { frames: ["a", "b"] } },
  });
  const page = await openPacked(t, [state(0.5), state(0.25)]);
  const cards = section(page, "Animations").locator(".card");
  await pane(cards, 0).waitFor();
  assert.deepEqual(await cards.locator("p").allTextContents(), [
    "walk", "may jump, as b moves by 4,0", "sit", "moves by 4,0",
  ]);
  await page.keyboard.press(".");
  const [[before], [after]] = [await extent(pane(cards, 0), GREEN), await extent(pane(cards, 1), GREEN)];
  assert.deepEqual([before, after], [0, 24]);
});

/** 300 repainted frames, and a team with a new colour. */
const longDiff = [[BLUE, RED], [GREEN, BLUE]].map(([dot, team]) => ({
  art: numbered(300, (at) => [`f${at}`, paint(16, 16, (x) => (x === 0 ? dot : GREY))]),
  teams: { rebels: { body_mid: team } },
}));

test("a team's recolour is named in the headline, and has a link", async (t) => {
  const page = await openPacked(t, longDiff);
  await page.getByText("300 frames repainted, 1 recolour changed (rebels)").waitFor();
  await page.getByRole("navigation").getByRole("button", { name: "Colours of rebels" }).click();
  const heading = section(page, "Colours of rebels").getByRole("heading");
  await assertInWindow(heading);
  assert.ok((await heading.boundingBox()).y >= (await page.locator(".toolbar").boundingBox()).height);
});

test("filtering goes to the first match", async (t) => {
  const page = await openPacked(t, longDiff);
  await page.locator(".card").last().scrollIntoViewIfNeeded();
  await page.keyboard.type("/f1");
  await assertInWindow(page.locator(".card").first());
  await page.keyboard.type(" ");
  assert.equal(await page.locator(".card .name").first().innerText(), "f1");
});

test("a long step that moves is named and marked, by the numbers that playing shows", async (t) => {
  const state = (long) => ({
    art: { a: solid(RED) },
    anims: { idle: { frames: Array(10).fill("a"), durations: Array(10).fill(100).with(long, 500) } },
  });
  const page = await openPacked(t, [state(0), state(4)]);
  const anims = section(page, "Animations");
  await anims.getByText("step 0 lasts 500 → 100 ms and step 4 lasts 100 → 500 ms").waitFor();
  await anims.getByText("before, step 0").waitFor();
  await page.locator(".differs").nth(3).waitFor();
  const marked = await page.locator(".differs").allTextContents();
  assert.deepEqual(marked, ["0 (500 ms)", "4 (100 ms)", "0 (100 ms)", "4 (500 ms)"]);
});

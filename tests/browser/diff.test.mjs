// The page of `diff --html`.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BLUE, GREEN, GREY, Project, RED, REDUCED_MOTION,
  assertSamePicture, colorAt, launchBrowser, openPage, paint, screenshot, shows, solid,
} from "../support.mjs";

const CHANGED = "#ff2d95";

const browser = await launchBrowser();

/** Packs two states of a project, each `{ art, anims, teams }`, and opens their diff. */
function openPacked(t, states, options = REDUCED_MOTION) {
  const project = new Project(t);
  states.forEach(({ art, anims = {}, teams = {} }, index) => {
    project.json("bakesheet.json", { frames: Object.keys(art), anims, source: `art${index}`, out: `out${index}` });
    project.json("palette.json", { teams });
    for (const [name, picture] of Object.entries(art)) project.png(`art${index}/${name}.png`, picture);
    project.run("pack");
  });
  project.run("diff out0/sheet.json out1/sheet.json --html diff.html", 1);
  return openPage(t, browser, project.path("diff.html"), options);
}

/** Opens the diff of two atlases, each `[atlas, picture]`. */
function openFlat(t, sides, code = 1) {
  const project = new Project(t);
  sides.forEach(([atlas, picture], index) => {
    project.json(`${index}.json`, atlas);
    project.png(`${index}.png`, picture);
  });
  project.run("diff 0.json 1.json --html diff.html", code);
  project.run("diff 0.json 1.json --html again.html --jobs 1", code);
  assert.equal(project.read("diff.html").toString(), project.read("again.html").toString());
  return openPage(t, browser, project.path("diff.html"), REDUCED_MOTION);
}

const section = (page, name) => page.getByRole("region", { name, exact: true });
const art = (page, name) => page.getByRole("img", { name, exact: true });
const middle = async (locator) => colorAt(await screenshot(locator), 40, 40);
const redToGreen = [{ art: { hero: solid(RED) } }, { art: { hero: solid(GREEN) } }];

test("side by side enlarges both sides with hard edges, and marks the one changed pixel", async (t) => {
  const dotted = (dot, by = 1) =>
    paint(16 * by, 16 * by, (x, y) => (Math.floor(x / by) === 3 && Math.floor(y / by) === 9 ? dot : BLUE));
  const page = await openPacked(t, [{ art: { hero: dotted(RED) } }, { art: { hero: dotted(GREEN) } }]);
  for (const [side, dot] of [["before", RED], ["after", GREEN]]) {
    assertSamePicture(await screenshot(art(page, `hero, ${side}`)), dotted(dot, 8), `hero, ${side}`);
  }
  const marks = await screenshot(art(page, "hero, changed pixels"));
  assert.deepEqual([colorAt(marks, 24, 72), colorAt(marks, 31, 79)], [CHANGED, CHANGED]);
  assert.notEqual(colorAt(marks, 32, 79), CHANGED);
  assert.equal(colorAt(marks, 19, 75), "#ffe14d", "the ring");
});

test("a change to almost clear pixels is marked, though a canvas would round it away", async (t) => {
  const page = await openPacked(t, ["#10101001", "#11101001"].map((color) => ({ art: { mist: solid(color) } })));
  assert.equal(await middle(art(page, "mist, changed pixels")), CHANGED);
});

test("blink alternates twice a second", async (t) => {
  const page = await openPacked(t, redToGreen, { fakeClock: true });
  await page.getByRole("radio", { name: "Blink" }).check();
  const seen = [];
  for (const wait of [250, 500, 500]) {
    await page.clock.runFor(wait);
    seen.push(await middle(page.locator(".blink")));
  }
  assert.deepEqual(seen, [RED, GREEN, RED]);
});

test("with reduced motion nothing moves until a key is pressed", async (t) => {
  const page = await openPacked(t, redToGreen, { ...REDUCED_MOTION, fakeClock: true });
  await page.getByRole("button", { name: "Play" }).waitFor();
  await page.keyboard.press("2");
  await page.clock.runFor(750);
  assert.equal(await middle(page.locator(".blink")), RED);
  await page.keyboard.press("f");
  assert.equal(await middle(page.locator(".blink")), GREEN);
});

test("swipe follows the pointer and the slider, and hides the old side where the new is clear", async (t) => {
  const holed = paint(16, 16, (_, y) => (y < 8 ? GREEN : "#00000000"));
  const page = await openPacked(t, [redToGreen[0], { art: { hero: holed } }]);
  await page.getByRole("radio", { name: "Swipe" }).check();
  const pane = page.locator(".swipe");
  const across = async (y) => {
    const seen = await screenshot(pane);
    return [20, 80, 170].map((x) => colorAt(seen, x, y));
  };
  assert.deepEqual(await across(10), [RED, RED, GREEN]);
  assert.notEqual((await across(150))[2], RED);
  await pane.click({ position: { x: 48, y: 10 } });
  assert.deepEqual(await across(10), [RED, GREEN, GREEN]);
  assert.equal(await page.getByRole("slider").inputValue(), "25");
  await page.getByRole("slider").press("End");
  assert.deepEqual(await across(10), [RED, RED, RED]);
});

test("an animation plays before and after, each with its own timing, and steps by key", async (t) => {
  const state = (second, timing) => ({
    art: { w_0: solid(RED), w_1: solid(second), w_2: solid(GREY) },
    anims: { walk: { frames: "w_{0..2}", ...timing }, idle: { frames: "w_0" } },
  });
  const states = [state(GREEN, { fps: 2 }), state(BLUE, { durations: [200, 1000, 600] })];
  const page = await openPacked(t, states, { fakeClock: true });
  const both = async () => [await middle(art(page, "walk, before")), await middle(art(page, "walk, after"))];
  assert.deepEqual(await both(), [RED, RED]);
  assert.deepEqual(await section(page, "Animations").locator(".name").allTextContents(), ["walk"]);
  for (const expected of [[RED, BLUE], [GREEN, BLUE], [GREY, BLUE], [GREY, GREY]]) {
    await page.clock.runFor(350);
    assert.deepEqual(await both(), expected);
  }
  await page.keyboard.press(".");
  await page.clock.runFor(700);
  assert.deepEqual(await both(), [RED, RED]);
});

test("the team switch recolours every card, and a team-only change has its own", async (t) => {
  const teams = (red) => ({ red: { body_mid: red }, blue: { body_mid: BLUE } });
  const page = await openPacked(t, [
    { art: { ant: solid(GREY), gone: solid(GREY) }, teams: teams(RED) },
    { art: { fresh: solid(GREY), ant: solid(GREY) }, teams: teams("#ff8000") },
  ]);
  await shows(art(page, "fresh, after"), GREY);
  await page.getByRole("radio", { name: "blue" }).check();
  await shows(art(page, "fresh, after"), BLUE);
  await page.keyboard.press("t");
  await shows(art(page, "fresh, after"), "#ff8000");
  await shows(art(page, "gone, before"), RED);
  await page.keyboard.press("t");
  await shows(art(page, "gone, before"), GREY);
  await shows(art(section(page, "Colours of red"), "ant, before"), RED);
  await shows(art(section(page, "Colours of red"), "ant, after"), "#ff8000");
  assert.match(await section(page, "Moved").innerText(), /ant\s+0,0 → 16,0/);
});

test("a trimmed frame is drawn at its full size", async (t) => {
  const trimmed = (x) => ({ frames: { gem: { x: 0, y: 0, w: 4, h: 4, trim: { x, y: 4, w: 16, h: 16 } } } });
  const page = await openFlat(t, [[trimmed(0), solid(RED)], [trimmed(8), solid(RED)]]);
  const seen = await screenshot(art(page, "gem, after"));
  const isRed = ([x, y]) => colorAt(seen, x, y) === RED;
  assert.deepEqual([[64, 32], [95, 63], [63, 32], [96, 63], [64, 31]].map(isRed), [true, true, false, false, false]);
});

test("a large frame opens on its change, and is whole at a chosen zoom", async (t) => {
  const atlas = { frames: { map: { x: 0, y: 0, w: 300, h: 200 } } };
  const dotted = (dot) => paint(300, 200, (x, y) => (x === 250 && y === 100 ? dot : BLUE));
  const page = await openFlat(t, [[atlas, dotted(RED)], [atlas, dotted(GREEN)]]);
  const inEachPane = async (x, y) => {
    const colors = [];
    for (const index of [0, 1, 2]) colors.push(colorAt(await screenshot(page.locator(".pane").nth(index)), x, y));
    return colors;
  };
  assert.deepEqual(await inEachPane(66, 66), [RED, GREEN, CHANGED]);
  await page.getByRole("combobox", { name: "Zoom" }).selectOption("1×");
  assert.deepEqual(await inEachPane(250, 100), [RED, GREEN, CHANGED]);
});

test("names stay text", async (t) => {
  const names = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<!--<script>", "__proto__",
    "\"'&amp;${1}", "猫の歩き", "مشي", "x".repeat(500), "7"];
  const atlas = (fps) => ({
    frames: Object.fromEntries(names.map((name) => [name, { x: 0, y: 0, w: 16, h: 16 }])),
    anims: { [names[1]]: { frames: names, fps } },
  });
  const page = await openFlat(t, [[atlas(1), solid(RED)], [atlas(2), solid(GREEN)]]);
  assert.equal(await middle(art(page, "__proto__, after")), GREEN);
  assert.deepEqual((await section(page, "Repainted").locator(".name").allTextContents()).sort(), [...names].sort());
  assert.equal(await section(page, "Animations").locator(".name").textContent(), names[1]);
  assert.equal(await page.locator("img").count(), 0);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "a name widens the page");
});

test("a file's name stays text, and an empty old side shows everything as added", async (t) => {
  const project = new Project(t);
  const name = "<b>&lt;";
  project.json(`${name}.json`, { frames: { hero: { x: 0, y: 0, w: 16, h: 16 } } });
  project.png(`${name}.png`, solid(GREEN));
  project.run(`diff /dev/null ${name}.json --html diff.html`, 1);
  const page = await openPage(t, browser, project.path("diff.html"));
  assert.equal(await middle(art(section(page, "Added"), "hero, after")), GREEN);
  assert.equal(await page.title(), `Diff of ${name}.json`);
  assert.equal(await page.locator("h1").textContent(), `${name}.json`);
});

test("no difference says so", async (t) => {
  const side = [{ frames: { hero: { x: 0, y: 0, w: 16, h: 16 } } }, solid(RED)];
  const page = await openFlat(t, [side, side], 0);
  await page.getByText("no difference").waitFor();
  assert.equal(await page.locator("section, .toolbar").count(), 0);
});

test("of 4,000 changed frames only those near the screen are drawn, and each can be reached", async (t) => {
  const cells = Array.from({ length: 4000 }, (_, at) => [`f${at}`, { x: (at % 64) * 4, y: (at >> 6) * 4, w: 4, h: 4 }]);
  const atlas = { frames: Object.fromEntries(cells) };
  const page = await openFlat(t, [[atlas, solid(RED, 256)], [atlas, solid(GREEN, 256)]]);
  await page.getByRole("button", { name: "Show 3,500 more" }).click();
  await page.locator(".card").last().scrollIntoViewIfNeeded();
  assert.equal(await middle(art(page, "f3999, after")), GREEN);
  assert.ok((await page.locator("canvas").count()) < 200);
  await page.getByRole("searchbox").fill("F2345");
  assert.equal(await middle(art(page, "f2345, before")), RED);
  assert.equal(await page.locator(".card").count(), 1);
});

// The preview's boxes, points, events and data, and sheets for smooth filtering.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BLUE, CLEAR, GREY, RED, colorAt, launchBrowser, paint, screenshot, shows, solid } from "../support.mjs";
import { facts, middle, picture, previewOpener } from "./preview-support.mjs";

const openPreview = previewOpener(await launchBrowser());

const [FIRST_SHAPE, SECOND_SHAPE] = ["#00e5ff", "#ff4d4d"];

test("boxes and points follow the steps, also outside a trimmed frame, and can be turned off", async (t) => {
  const body = paint(16, 16, (x, y) => (x >= 2 && y >= 2 ? GREY : CLEAR));
  const page = await openPreview(t, {
    art: { a: body, b: body },
    frames: [
      { name: "a", boxes: { hit: [4, 4, 8, 6] }, points: { hand: [8, 13] } },
      { name: "b", boxes: { hit: [-4, 6, 10, 4] } },
    ],
    anims: { swing: { frames: ["a", "b"] } },
    layout: "tight",
    trim: true,
  });
  const swing = picture(page, "swing, Base");
  // The picture is 4 pixels wider than the frames, at 8 screen pixels each.
  const seen = async (...places) => {
    const shot = await screenshot(swing);
    return places.map(([x, y]) => colorAt(shot, (x + 4) * 8, y * 8));
  };
  assert.deepEqual(await seen([4, 7], [12, 7], [8, 7], [8.5, 13.5]), [FIRST_SHAPE, FIRST_SHAPE, GREY, SECOND_SHAPE]);
  await page.keyboard.press(".");
  assert.deepEqual(await seen([-2, 6], [6, 8], [12, 7], [8.5, 13.5]), [FIRST_SHAPE, FIRST_SHAPE, GREY, GREY]);
  await page.keyboard.press("b");
  const plain = await screenshot(swing);
  assert.deepEqual([plain.width, colorAt(plain, 48, 64)], [16 * 8, GREY]);
});

test("the inspector lists boxes, points and data, as text", async (t) => {
  const frame = { name: "a", boxes: { "<b>hit": [1, 2, 3, 4] }, points: { hand: [5, 6] }, data: { hp: "</script>" } };
  const anims = { idle: { frames: "a", data: { speed: 3 } } };
  const page = await openPreview(t, { art: { a: solid(GREY) }, frames: [frame], anims });
  await page.getByRole("application", { name: "Frames" }).press("ArrowRight");
  assert.match(await facts(page), /<b>hit 1,2 3×4\s+hand 5,6\s+data {"hp":"<\/script>"}$/);
  assert.equal(colorAt(await screenshot(page.locator(".thumbnail")), 10, 8), FIRST_SHAPE);
  assert.match(await page.locator(".anim").innerText(), /data {"speed":3}/);
});

test("an event lights up on its steps, even on one that is too short to be drawn", async (t) => {
  const events = { step: [0, 2], hit: 1 };
  const anims = { walk: { frames: ["a", "a", "a", "a"], durations: [500, 1, 500, 500], events } };
  const page = await openPreview(t, { art: { a: solid(GREY) }, anims }, { fakeClock: true });
  await shows(picture(page, "walk, Base"), GREY);
  const lit = () => page.locator(".event.now").allTextContents();
  assert.deepEqual(await lit(), ["step"]);
  await page.clock.runFor(750);
  assert.deepEqual(await lit(), ["step", "hit"]);
  await page.clock.runFor(500);
  assert.deepEqual(await lit(), []);
  await page.keyboard.type(",,");
  assert.deepEqual(await lit(), ["hit"]);
  assert.match(await page.locator(".timing").innerText(), /^4 steps, 1,501 ms\s+step 1$/);
});

for (const key of ["premultiply", "bleed"]) {
  test(`a sheet with ${key} looks as it does without`, async (t) => {
    const spec = {
      art: { a: paint(16, 16, (x) => (x < 8 ? `${GREY}80` : CLEAR)) },
      anims: { idle: { frames: "a" } },
      palette: { teams: { red: { body_mid: RED }, blue: { body_mid: BLUE } } },
    };
    const seen = [];
    for (const extra of [{}, { [key]: true }]) {
      const page = await openPreview(t, { ...spec, ...extra });
      const [base, blue] = [picture(page, "idle, Base"), picture(page, "idle, blue")];
      seen.push([await middle(base), await middle(blue), colorAt(await screenshot(base), 33, 30)]);
    }
    assert.deepEqual(seen[1], seen[0]);
  });
}

test("a project with none of these has no control for them", async (t) => {
  const page = await openPreview(t, { art: { a: solid(GREY) }, anims: { idle: { frames: "a" } } });
  await page.keyboard.type("lcb");
  await shows(picture(page, "idle, Base"), GREY);
  assert.doesNotMatch(await page.locator("body").innerText(), /\b(boxes|show|lit|lamp|companion|data)\b/i);
  assert.ok(await page.locator(".lamp").isHidden());
});

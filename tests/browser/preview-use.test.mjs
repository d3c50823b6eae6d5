// The preview in use: stepping, searching, menus, and a narrow window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BLUE, GREEN, GREY, NEEDS_TOUCH, RED, REDUCED_MOTION, launchBrowser, shows, solid } from "../support.mjs";
import { facts, middle, picture, previewOpener, section } from "./preview-support.mjs";

const openPreview = previewOpener(await launchBrowser());

const PHONE = { ...REDUCED_MOTION, viewport: { width: 390, height: 800 }, hasTouch: true };
const TEAM_NAMES = ["red", "blue", "green", "gold", "pink", "teal", "navy"];
const SEVEN_TEAMS = { teams: Object.fromEntries(TEAM_NAMES.map((name, at) => [name, { body_mid: `#0000${at}0` }])) };
const WALLS = { walls: { kind: "edge16", frames: "wall_{mask}" } };

async function assertInside(inner, outer) {
  const [part, whole] = [await inner.boundingBox(), await outer.boundingBox()];
  const fits = (at, size) => part[at] >= whole[at] && part[at] + part[size] <= whole[at] + whole[size];
  assert.ok(fits("x", "width") && fits("y", "height"), `${JSON.stringify(part)} is not in ${JSON.stringify(whole)}`);
}

test("after a step by hand, each frame keeps its own duration", async (t) => {
  const anims = { blink: { frames: ["long", "short"], durations: [1000, 200] } };
  const page = await openPreview(t, { art: { long: solid(RED), short: solid(BLUE) }, anims }, { fakeClock: true });
  await page.clock.runFor(100);
  await page.keyboard.type(".p");
  for (const [ms, color] of [[100, BLUE], [300, RED], [700, RED], [200, BLUE]]) {
    await page.clock.runFor(ms);
    assert.equal(await middle(picture(page, "blink, Base")), color);
  }
});

test("shortcuts work after a menu is used, and leave the menu alone", async (t) => {
  const page = await openPreview(t, { frames: ["a"], anims: { idle: { frames: "a" } }, palette: SEVEN_TEAMS });
  const menu = page.getByRole("combobox", { name: "Team" });
  await menu.selectOption("blue");
  await menu.press("p");
  assert.equal(await menu.inputValue(), "blue");
  assert.ok(await page.getByRole("button", { name: "Pause" }).isVisible());
});

test("the page names the folder of a wanted file, and every layer of a frame", async (t) => {
  const page = await openPreview(t, {
    source: "art/units",
    art: { body: solid(RED), hat: solid(BLUE) },
    frames: [{ name: "hero", layers: ["body.png", "hat.png"] }, { name: "twin", copy: "hero" }, "bee"],
  });
  assert.match(await section(page, "To do").innerText(), /go in art\/units\//);
  const layers = /art\/units\/body.png \+ art\/units\/hat.png$/;
  for (const expected of [layers, layers, /draw art\/units\/bee.png$/]) {
    await page.getByRole("application", { name: "Frames" }).press("ArrowRight");
    assert.match(await facts(page), expected);
  }
});

test("search takes files as the page prints them, and lists the matches of all pages, exact ones first", async (t) => {
  const page = await openPreview(t, {
    art: { rock: solid(GREY), big_hero: solid(RED), hero_s_0: solid(GREEN), hero: solid(BLUE) },
    frames: ["rock", "big_hero", "hero_s_0", "hero", "hero_n_0", { name: "stone", from: "rock.png" }],
    anims: { walk: { frames: "hero_s_0" }, rest: { frames: "rock" } },
    max_size: 16,
  });
  const matches = page.getByRole("group", { name: "Matches" });
  const find = async (text) => {
    await page.getByRole("searchbox").fill(text);
    return matches.getByRole("listitem").allTextContents();
  };
  assert.deepEqual(await find("hero_s_0.png"), ["hero_s_0 page 2"]);
  assert.deepEqual(await page.locator(".anim > .name").allTextContents(), ["walk"]);
  await shows(page.locator(".sheet-scroller .surface"), GREEN);
  assert.deepEqual(await find("source/hero_n_0.png"), ["hero_n_0 page 4"]);
  assert.deepEqual(await find("rock.png"), ["rock page 0", "stone page 5"]);
  assert.deepEqual(await find("source"), []);
  assert.match(await matches.innerText(), /No frame/);
  assert.deepEqual(await find("Hero"), ["hero page 3", "hero_s_0 page 2", "hero_n_0 page 4", "big_hero page 1"]);
  await matches.getByRole("button", { name: "big_hero" }).click();
  await shows(page.locator(".sheet-scroller .surface"), RED);
});

test("zooming keeps the marked frame in view", async (t) => {
  const page = await openPreview(t, { frames: ["f{0..255}"], columns: 16 });
  await page.keyboard.type("/f237\n");
  for (let zooms = 0; zooms < 6; zooms++) {
    await page.getByRole("button", { name: "Zoom the sheet in" }).click();
    await assertInside(page.locator(".sheet-scroller .cursor"), page.locator(".sheet-scroller"));
  }
});

test("the zoom buttons stay in place when the zoom gains a digit", async (t) => {
  const page = await openPreview(t, { frames: ["a"], columns: 1 });
  const [less, more] = ["out", "in"].map((way) => page.getByRole("button", { name: `Zoom the sheet ${way}` }));
  const before = [await less.boundingBox(), await more.boundingBox()];
  await section(page, "Sheet").getByText("8×", { exact: true }).waitFor();
  await more.click();
  assert.deepEqual([await less.boundingBox(), await more.boundingBox()], before);
});

test("the line below a board says nothing of a cell that was cleared", async (t) => {
  const page = await openPreview(t, { autotiles: WALLS });
  await page.getByRole("application", { name: "walls" }).hover({ position: { x: 4, y: 4 } });
  const line = page.locator(".board").getByRole("status");
  assert.match(await line.innerText(), /^0,0: 6 → wall_6/);
  await page.getByRole("button", { name: "Clear" }).click();
  assert.match(await line.innerText(), /^Drag to paint/);
});

test("a narrow window cuts off no team and no fact", async (t) => {
  const name = "the_knight_of_the_long_name_walks_to_the_south_0";
  const frames = [{ name, pivot: [0.5, 1], nine_slice: 4 }, { name: `${name}_too`, copy: name }];
  const spec = { art: { [name]: solid(GREY) }, frames, anims: { idle: { frames: name } }, palette: SEVEN_TEAMS };
  const page = await openPreview(t, { ...spec, layout: "tight", dedupe: true }, PHONE);
  await page.getByRole("application", { name: "Frames" }).press("ArrowRight");
  await page.locator(".anim").scrollIntoViewIfNeeded();
  await assertInside(picture(page, "idle, navy"), page.locator(".anim"));
  const isCut = (node) => node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight;
  for (const status of ["Frame", "Stretched size"]) {
    assert.equal(await page.getByRole("status", { name: status }).evaluate(isCut), false, status);
  }
});

test("a board that does not fit says so", async (t) => {
  const page = await openPreview(t, { cell: 32, autotiles: WALLS }, PHONE);
  const box = page.locator(".board .scroll-box");
  const arrows = () => box.evaluate((node) => ["::before", "::after"].map((at) => getComputedStyle(node, at).content));
  await page.locator(".board .more-right").waitFor();
  assert.deepEqual(await arrows(), ["none", '"›"']);
  await page.locator(".board .scroller").evaluate((node) => node.scrollTo(1000, 0));
  await page.locator(".board .more-left").waitFor();
  assert.deepEqual(await arrows(), ['"‹"', "none"]);
});

test("a swipe over a board or a nine-slice is left to the browser, and changes nothing", async (t) => {
  const page = await openPreview(t, { frames: [{ name: "box", nine_slice: 4 }], autotiles: WALLS }, PHONE);
  await page.getByRole("button", { name: "Clear" }).click();
  const size = page.getByRole("status", { name: "Stretched size" });
  const before = await size.innerText();
  for (const surface of [page.getByRole("application", { name: "walls" }), page.locator(".stage .surface")]) {
    assert.equal(await surface.evaluate((node) => getComputedStyle(node).touchAction), "auto");
    // Playwright has no swipe that works in every browser.
    const { x, y } = await surface.boundingBox();
    for (const [type, down] of [["pointerdown", 8], ["pointermove", 24], ["pointerup", 24]]) {
      await surface.dispatchEvent(type, { pointerType: "touch", clientX: x + 8, clientY: y + down });
    }
  }
  assert.equal(await page.locator(".board").getByRole("status").innerText(), "0,1: empty");
  assert.equal(await size.innerText(), before);
});

test("a finger taps a cell", NEEDS_TOUCH, async (t) => {
  const page = await openPreview(t, { cell: 32, autotiles: WALLS }, PHONE);
  await page.getByRole("application", { name: "walls" }).tap({ position: { x: 48, y: 48 } });
  assert.match(await page.locator(".board").getByRole("status").innerText(), /^1,1: 9 → wall_9/);
});

// Each thing that an artist can do on the page of `open`, and the files that it saves.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { PNG } from "pngjs";
import {
  BLUE, CLEAR, GREEN, GREY, NEEDS_TOUCH, Project, RED, assertSamePicture, colorAt, launchBrowser, paint, shows, solid,
} from "../support.mjs";
import { openEditor } from "./open-support.mjs";

const browser = await launchBrowser();
const BESIDE_THE_SHEET = [8, 300];

function withHero(t, spec = {}) {
  const project = new Project(t);
  const anims = { walk_e: { frames: "hero_*" } };
  project.json("bakesheet.json", { columns: 4, frames: ["hero_{0..2}", "coin"], anims, ...spec });
  for (const step of [0, 1, 2]) project.png(`source/hero_${step}.png`, paint(16, 16, (x) => (x > step ? GREY : RED)));
  return project;
}

test("a team is added, recoloured as a whole and by slot, renamed and removed", async (t) => {
  const editor = await openEditor(t, browser, withHero(t));
  const teams = () => editor.json("palette.json").teams;
  await editor.tab("Teams");
  await editor.input("Colour of the new team").fill(GREEN);
  await editor.saves(() => editor.type("Name of the new team", "moss"));
  assert.deepEqual(teams(), { moss: GREEN });
  await editor.saves(() => editor.input("Colour of moss").fill(BLUE));
  assert.equal(colorAt(editor.png("sheet.moss.png"), 8, 8), BLUE);
  await shows(editor.page.getByRole("img", { name: "walk_e, moss" }), BLUE);

  const dark = await editor.input("body_dark of moss").inputValue();
  await editor.saves(() => editor.input("body_mid of moss").fill("#123456"));
  assert.deepEqual([teams().moss.body_dark, teams().moss.body_mid], [dark, "#123456"]);
  await editor.saves(() => editor.type("Name of moss", "sea"));
  assert.equal(colorAt(editor.png("sheet.sea.png"), 8, 8), "#123456");
  await editor.press("Remove sea");
  assert.deepEqual([teams(), fs.existsSync(editor.project.path("sheet.sea.png"))], [{}, false]);
});

test("the colours that teams replace are picked as a ramp, and by their pixels", async (t) => {
  const project = withHero(t);
  const cloth = ["#204010", "#306018", "#408020"];
  project.png("source/coin.png", paint(16, 16, (x, y) => (y > 12 ? "#e0c0f0" : cloth[x % 3])));
  project.json("palette.json", { teams: { blue: BLUE } });
  const editor = await openEditor(t, browser, project);
  const neutral = () => Object.values(editor.json("palette.json").neutral);
  await editor.tab("Teams");
  await editor.dock.getByText("Colours that teams replace").click();
  await editor.saves(() => editor.dock.getByRole("button", { name: "green" }).click());
  assert.deepEqual(neutral(), cloth);
  assert.equal(colorAt(editor.png("sheet.blue.png"), 49, 0), BLUE);

  await editor.choose("coin");
  const picture = editor.dock.getByRole("application", { name: "Pixels to pick from" });
  await shows(picture, "#e0c0f0", 100, 200);
  await editor.saves(() => picture.click({ position: { x: 5, y: 200 } }));
  assert.deepEqual(neutral(), [...cloth, "#e0c0f0"]);
  for (let rows = 0; rows < 3; rows++) await picture.press("ArrowUp");
  await editor.saves(() => picture.press("Enter"));
  assert.deepEqual(neutral(), [...cloth.slice(1), "#e0c0f0"]);
});

test("a pivot, a box, a point and borders are dragged, for one frame or a whole animation", async (t) => {
  const editor = await openEditor(t, browser, withHero(t));
  await editor.choose("hero_1");
  await editor.press("Add pivot");
  await editor.saves(() =>
    editor.drag("Move Pivot", -3, -2, async () => {
      assert.deepEqual([await editor.input("X").inputValue(), await editor.input("Y").inputValue()], ["5", "14"]);
      assert.deepEqual(editor.json().overrides, { hero_1: { pivot: [0.5, 1] } });
    }),
  );
  await editor.input("Name of the new box or point").fill("hand");
  await editor.press("Add point");
  await editor.saves(() => editor.drag("Move Point hand", 2, 1));

  await editor.input("Changes are for").selectOption("walk_e");
  await editor.press("Add box");
  await editor.saves(() => editor.drag("Move Box hit", 1, -1));
  await editor.saves(() => editor.drag("Box hit, bottom right corner", -2, 3));

  await editor.choose("coin");
  await editor.press("Add borders");
  await editor.saves(() => editor.drag("Borders, right", 2, 0));
  await editor.saves(() => editor.type("Top", "6"));
  assert.deepEqual(editor.json().overrides, {
    "hero_{0..2}": { boxes: { hit: [5, 3, 6, 11] } },
    hero_1: { pivot: { px: [5, 14] }, points: { hand: [10, 9] } },
    coin: { nine_slice: [4, 6, 2, 4] },
  });
  assert.deepEqual(editor.json("sheet.json").frames.hero_2.boxes, { hit: [5, 3, 6, 11] });
});

test("an animation gets its speed, times, direction, loop and events, and one is made and mirrored", async (t) => {
  const editor = await openEditor(t, browser, withHero(t));
  await editor.page.getByRole("img", { name: "walk_e, Base" }).click();
  await editor.saves(() => editor.input("Speed").fill("10"));
  await editor.saves(() => editor.input("Direction").selectOption("reverse"));
  await editor.saves(() => editor.input("Loop").click());
  await editor.button("Step 2").click();
  await editor.saves(() => editor.type("Milliseconds", "250"));
  await editor.saves(() => editor.type("Name of the new event", "land"));
  await editor.saves(() => editor.type("Name of the new event", "dust"));
  await editor.press("Remove the event land");
  await editor.press("Mirror");

  await editor.button("New animation").click();
  for (const frame of ["hero_2", "coin", "hero_0"]) await editor.choose(frame);
  await editor.saves(() => editor.type("Name of the new animation", "spin"));
  const timing = { fps: 10, direction: "reverse", loop: false, durations: [100, 100, 250], events: { dust: 2 } };
  assert.deepEqual(editor.json().anims, {
    walk_e: { frames: "hero_*", ...timing },
    walk_w: { copy: "walk_e", flip: "x" },
    spin: { frames: ["hero_2", "coin", "hero_0"] },
  });
  assert.deepEqual(editor.json("sheet.json").anims.walk_w.events, [{ step: 0, name: "dust" }]);
  assert.equal(await editor.input("Chosen animation").inputValue(), "spin");
});

test("an image that stops the build is cut under its grid, and a frame is added to draw later", async (t) => {
  const project = new Project(t);
  project.json("bakesheet.json", { cell: 8 });
  project.png("source/fire.png", paint(32, 8, (x) => [RED, GREEN, BLUE, CLEAR][x >> 3]));
  const editor = await openEditor(t, browser, project);
  await editor.dock.locator(".mend").getByRole("button", { name: "Cut…" }).click();
  await editor.button("Cut into 3 frames").waitFor();
  await editor.drag("Corner of the first piece", 8, 0);
  assert.equal(await editor.page.locator(".pieces").getAttribute("d"), "M0 0h16v8h-16zM16 0h16v8h-16z");
  await editor.type("Columns", "4");
  await editor.press("Cut into 3 frames");
  await editor.press("Make animation");

  await editor.tab("Sheet");
  await editor.saves(() => editor.type("Name of the new frame", "smoke"));
  assert.deepEqual(editor.json().frames, [{ from: "fire.png", slice: { size: 8, skip_blank: true } }, "smoke"]);
  const { anims, meta } = editor.json("sheet.json");
  assert.deepEqual([anims.fire.frames, meta.placeholders], [["fire_0", "fire_1", "fire_2"], ["smoke"]]);
});

test("a drop of several files tells of each drawing that it replaced", async (t) => {
  const editor = await openEditor(t, browser, withHero(t));
  await editor.drop(BESIDE_THE_SHEET, ["hero_1.png", solid(GREEN)], ["gem.png", solid(BLUE)]);
  await editor.page.getByTitle("Add gem.png").waitFor();
  await editor.page.getByText("Saved over source/hero_1.png. Undo").waitFor();
});

test("an image is dropped on a frame or on the page, and undo gives the old drawing back", async (t) => {
  const editor = await openEditor(t, browser, withHero(t));
  const old = editor.project.read("source/hero_1.png");
  await editor.saves(async () => editor.drop(await editor.placeOf("hero_1"), ["Untitled.png", solid(GREEN)]));
  assertSamePicture(editor.png("source/hero_1.png"), solid(GREEN), "dropped");
  await editor.saves(() => editor.page.keyboard.press("Control+z"));
  assert.deepEqual(editor.project.read("source/hero_1.png"), old);
  await editor.press("Redo");
  assert.equal(colorAt(editor.png("sheet.png"), 24, 8), GREEN);

  await editor.saves(() => editor.drop(BESIDE_THE_SHEET, ["gem.png", solid(BLUE)]));
  await editor.drop(BESIDE_THE_SHEET, ["bat.png", paint(32, 16, () => RED)]);
  await editor.button("Cut into 2 frames").waitFor();
  assert.ok(!fs.existsSync(editor.project.path("source/bat.png")));
  await editor.press("Cut into 2 frames");
  assert.deepEqual(editor.json().frames.slice(2), [{ from: "gem.png" }, { from: "bat.png", slice: { size: 16 } }]);
  assert.deepEqual(Object.keys(editor.json("sheet.json").frames).slice(4), ["gem", "bat_0", "bat_1"]);
});

test("exports are chosen, and paint is taken from the sheet", async (t) => {
  const editor = await openEditor(t, browser, withHero(t, { exports: "css" }));
  await editor.tab("Sheet");
  await editor.saves(() => editor.input("Godot").click());
  await editor.saves(() => editor.input("CSS").click());
  assert.deepEqual(editor.json().exports, ["godot"]);
  const exists = (file) => fs.existsSync(editor.project.path(file));
  assert.deepEqual(["sheet.frames.tres", "sheet.css"].map(exists), [true, false]);

  const sheet = editor.png("sheet.png");
  PNG.bitblt(Object.assign(new PNG({ width: 16, height: 16 }), solid(BLUE)), sheet, 0, 0, 16, 16, 48, 0);
  editor.project.png("sheet.png", sheet);
  await editor.saves(() => editor.dock.locator(".mend").getByRole("button", { name: "Take the paint" }).click());
  assertSamePicture(editor.png("source/coin.png"), solid(BLUE), "adopted");
});

test("a refused edit has its reason beside its control, which goes back to what the file says", async (t) => {
  const editor = await openEditor(t, browser, withHero(t, { overrides: { hero_0: { nine_slice: 4 } } }));
  const before = editor.project.read("bakesheet.json");
  assert.equal(await editor.settle(() => editor.type("Left", "13")), "Not saved.");
  assert.match(await editor.page.locator(".numbers + .refusal").textContent(), /must not overlap/);
  assert.deepEqual([await editor.input("Left").inputValue(), editor.project.read("bakesheet.json")], ["4", before]);
});

test("the keyboard alone chooses a frame and moves its pivot, and that is one step to undo", async (t) => {
  const editor = await openEditor(t, browser, withHero(t, { overrides: { hero_1: { pivot: { px: [8, 8] } } } }));
  const before = editor.project.read("bakesheet.json");
  await editor.page.getByRole("application", { name: "Frames" }).focus();
  for (const key of ["ArrowRight", "ArrowRight"]) await editor.page.keyboard.press(key);
  await editor.button("Move Pivot").focus();
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowDown"]) await editor.saves(() => editor.page.keyboard.press(key));
  assert.deepEqual(editor.json().overrides.hero_1.pivot, { px: [6, 9] });
  await editor.saves(() => editor.page.keyboard.press("Control+z"));
  assert.deepEqual(editor.project.read("bakesheet.json"), before);
});

test("an edit is for the sheet that is shown, and names stay text", async (t) => {
  const project = new Project(t);
  project.json("bakesheet.json", { sheets: { "{*x}": { source: "art/{*x}", frames: ["<b>{a,b}"] } } });
  for (const sheet of ["bat", "rat"]) project.png(`art/${sheet}/spare.png`, solid(RED));
  const editor = await openEditor(t, browser, project);
  await editor.page.getByRole("radio", { name: "rat" }).check();
  await editor.page.waitForFunction(() => document.title.includes("rat"));
  await editor.dock.getByRole("heading", { name: "<b>a" }).waitFor();
  await editor.press("Add pivot");
  const pivot = (sheet) => editor.json(`${sheet}.json`).frames["<b>a"].pivot;
  assert.deepEqual(["rat", "bat"].map(pivot), [[0.5, 1], undefined]);
});

test("in a narrow window every tab fits, and each control is 44 px", async (t) => {
  const long = "a_frame_whose_name_is_much_longer_than_any_phone_is_wide";
  const overrides = { "*": { boxes: { [long]: [1, 1, 2, 2] } } };
  const anims = { [long]: { frames: long, events: { [long]: 0 } } };
  const project = withHero(t, { frames: [long], overrides, anims });
  project.json("palette.json", { teams: { [long]: RED } });
  const editor = await openEditor(t, browser, project, { viewport: { width: 390, height: 800 } });
  const misfits = (controls) =>
    controls.flatMap((node) => {
      const { left, right, width, height } = (node.closest(".check") ?? node).getBoundingClientRect();
      return left < 0 || right > 390 || Math.min(width, height) < 44 ? [node.outerHTML] : [];
    });
  for (const tab of ["Frame", "Animation", "Teams", "Sheet"]) {
    await editor.tab(tab);
    const controls = editor.dock.locator(":is(button, input, select, summary):visible");
    assert.ok((await controls.count()) > 12, tab);
    assert.deepEqual(await controls.evaluateAll(misfits), [], tab);
  }
});

test("a finger drags a box", NEEDS_TOUCH, async (t) => {
  const project = withHero(t, { overrides: { hero_1: { boxes: { hit: [4, 4, 8, 8] } } } });
  const editor = await openEditor(t, browser, project, { viewport: { width: 390, height: 800 }, hasTouch: true });
  await editor.page.touchscreen.tap(...(await editor.placeOf("hero_1")));
  const [sheet, dock] = [await editor.page.locator(".chosen-frames").boundingBox(), await editor.dock.boundingBox()];
  assert.ok(sheet.y >= 0 && sheet.y + sheet.height <= dock.y, "the editor covers the frame");
  await editor.button("Move Box hit").scrollIntoViewIfNeeded();
  const { x, y, width } = await editor.button("Move Box hit").boundingBox();
  const finger = await editor.page.context().newCDPSession(editor.page);
  const touch = (type, ...touchPoints) => finger.send("Input.dispatchTouchEvent", { type, touchPoints });
  await editor.saves(async () => {
    await touch("touchStart", { x: x + width / 2, y: y + width / 2 });
    await touch("touchMove", { x: x + width / 2, y: y + width / 4 });
    await touch("touchEnd");
  });
  assert.deepEqual(editor.json().overrides.hero_1.boxes.hit, [4, 2, 8, 8]);
});

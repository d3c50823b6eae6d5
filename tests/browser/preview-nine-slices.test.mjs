// The preview's nine-slice panel.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BLUE, CLEAR, GREY, Project, REDUCED_MOTION,
  assertSamePicture, colorAt, launchBrowser, openPage, paint, screenshot, shows, solid,
} from "../support.mjs";

const browser = await launchBrowser();

/** Each pixel has a colour of its own. */
const colorOf = (x, y) => `#${[20 + 30 * x, 20 + 30 * y, 16].map((part) => part.toString(16)).join("")}`;
const BOX = paint(6, 6, colorOf);

/** BOX in a ring, with a mark on these of its own columns and rows. */
function withGuides({ top = [], left = [], bottom = [], right = [] }) {
  return paint(8, 8, (x, y) => {
    if (x % 7 && y % 7) return colorOf(x - 1, y - 1);
    const isMarked = y % 7 ? (x ? right : left).includes(y - 1) : (y ? bottom : top).includes(x - 1);
    return isMarked ? "#000000" : CLEAR;
  });
}

async function openPanel(t, art, frames, options = {}) {
  const project = new Project(t);
  project.json("bakesheet.json", { layout: "tight", frames });
  project.json("palette.json", { teams: { blue: { body_mid: BLUE } } });
  for (const [name, picture] of Object.entries(art)) project.png(`source/${name}.png`, picture);
  project.run("preview --html page.html");
  const page = await openPage(t, browser, project.path("page.html"), { ...REDUCED_MOTION, ...options });
  await page.locator(".inspector p").waitFor();
  return page;
}

const picture = (page) => page.getByRole("img", { name: "Stretched frame" });
const handle = (page) => page.getByRole("application", { name: "Stretch the frame" });
const facts = (page) => page.getByRole("status", { name: "Stretched size" }).innerText();

/** The panel starts at six screen pixels for each pixel of small art. */
async function drag(page, across, down) {
  const { x, y } = await handle(page).boundingBox();
  await page.mouse.move(x + 8, y + 8);
  await page.mouse.down();
  await page.mouse.move(x + 8 + 6 * across, y + 8 + 6 * down, { steps: 3 });
  await page.mouse.up();
}

/** `columns` and `rows` have a digit for each line on the screen: the line of BOX that it shows. */
async function assertShows(page, columns, rows) {
  const line = (digits, at) => Number(digits[Math.floor(at / 6)]);
  const expected = paint(6 * columns.length, 6 * rows.length, (x, y) => colorOf(line(columns, x), line(rows, y)));
  assertSamePicture(await screenshot(picture(page)), expected, `nine-slice ${columns} ${rows}`);
}

test("the pointer and the keys stretch the middle, and borders that do not fit shrink", async (t) => {
  const page = await openPanel(t, { box: BOX }, [{ name: "box", nine_slice: [1, 2, 3, 2] }]);
  await assertShows(page, "011111112222222345", "012222333345");
  await drag(page, -8, -6);
  await assertShows(page, "0111222345", "012345");
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  await assertShows(page, "01122345", "0145");
  await drag(page, -5, -2);
  await assertShows(page, "035", "15");
  await page.keyboard.press("Shift+ArrowLeft");
  await page.keyboard.press("Shift+ArrowDown");
  assert.match(await facts(page), /^1×12 from 6×6 · borders 1, 2, 3, 2/);
});

test("an unmarked axis stretches as a whole, and each frame keeps its size", async (t) => {
  const art = { "bar.9": withGuides({ top: [2, 3] }), "box.9": withGuides({ top: [2], left: [3] }), plain: BOX };
  const page = await openPanel(t, art, [{ files: "*", nine_slice: "guides" }]);
  const menu = page.getByRole("combobox", { name: "Frame" });
  assert.deepEqual(await menu.locator("option").allInnerTexts(), ["bar", "box"]);
  await drag(page, -10, 0);
  await assertShows(page, "01223345", "001122334455");
  await menu.selectOption("box");
  await assertShows(page, "012222222222222345", "012333333345");
  await menu.selectOption("bar");
  assert.match(await facts(page), /^8×12/);
});

test("the borders and the content are marked on request", async (t) => {
  const art = { "box.9": withGuides({ top: [2, 3], left: [2, 3], bottom: [1, 2, 3, 4] }) };
  const page = await openPanel(t, art, [{ files: "*", nine_slice: "guides" }]);
  // The content's rows have no mark, so they lie between the borders.
  assert.match(await facts(page), /^18×12 from 6×6 · borders 2, 2, 2, 2 · content 16×8 at 1,2$/);
  const seen = async (...places) => {
    const shot = await screenshot(picture(page));
    return places.map(([x, y]) => colorAt(shot, x, y));
  };
  await page.getByLabel("Content").check();
  const atContent = await seen([5, 12], [6, 12], [101, 59], [101, 60]);
  assert.deepEqual(atContent, [colorOf(0, 2), "#00c8ff", "#00c8ff", colorOf(4, 4)]);
  await page.getByLabel("Content").uncheck();
  await page.getByLabel("Borders").check();
  const atBorders = await seen([11, 0], [12, 0], [95, 0], [0, 12], [0, 59]);
  assert.deepEqual(atBorders, [colorOf(1, 0), ...Array(4).fill("#ff2d95")]);
});

test("the frame is drawn in the chosen team", async (t) => {
  const page = await openPanel(t, { box: solid(GREY, 6) }, [{ name: "box", nine_slice: 2 }]);
  await shows(picture(page), GREY);
  await page.getByRole("radio", { name: "blue" }).check();
  await shows(picture(page), BLUE);
});

test("a sheet with no nine-slice has no panel, and a project with one sheet has no switch", async (t) => {
  const page = await openPanel(t, { box: BOX }, ["box"]);
  assert.doesNotMatch(await page.locator("body").innerText(), /nine-slice|s S/i);
  assert.equal(await page.getByRole("radiogroup", { name: "Sheet" }).count(), 0);
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), "sheet");
});

// Both pages on a phone, with long names.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BLUE, GREY, Project, REDUCED_MOTION, launchBrowser, openPage, paint, solid } from "../support.mjs";
import { section } from "./preview-support.mjs";

const browser = await launchBrowser({ coarsePointer: true });

const LONG = "the_quartermaster_of_the_northernmost_fortifications";
const WIDE = "W".repeat(60);

function withLongNames(t, { teams, after = false }) {
  const project = new Project(t);
  const hero = `characters/${LONG}`;
  const frames = [
    { name: `${hero}_{0,1}`, pivot: [0.5, after ? 1 : 0.5], boxes: { [`${LONG}_box`]: [1, 1, after ? 6 : 4, 4] } },
    { name: `${LONG}_button`, nine_slice: 4 },
    WIDE,
  ];
  const events = { [`${LONG}_lands`]: after ? 1 : 0, [WIDE]: 1 };
  const anims = { [`${LONG}_walk`]: { frames: `${hero}_*`, events }, quartermasterships: { frames: `${hero}_0` } };
  const autotiles = { [`${LONG}_fence`]: { tiles: { [`${LONG}_top`]: `${hero}_0` } } };
  const sheets = { [`${LONG}_a`]: { frames, anims, autotiles }, [`${LONG}_b`]: { frames: [`${hero}_0`] } };
  project.json("bakesheet.json", { sheets, out: "out", lints: { placeholder: "warn" } });
  const team = (_, at) => [`${LONG}_${at}`, { body_mid: `#${after && at === 1 ? "80" : "00"}00${at}0` }];
  const shared = { [`${LONG}_ink`]: BLUE, [WIDE]: BLUE };
  project.json("palette.json", { teams: Object.fromEntries(Array.from({ length: teams }, team)), shared });
  project.png(`source/${hero}_0.png`, solid(GREY));
  project.png(`source/${hero}_1.png`, paint(16, 16, (x) => (after && x < 2 ? BLUE : GREY)));
  return project;
}

/** Runs in the page. It looks at what is in the window, since only that is sure to be drawn. */
function faultsInSight() {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page is too wide"] : [];
  const isInSight = ({ top, bottom, width }) => width > 0 && bottom > 0 && top < innerHeight;
  const targets = "button, select, summary, a, label, input:not(label *), .chip, .handle";
  for (const node of document.querySelectorAll(targets)) {
    const box = node.getBoundingClientRect();
    if (isInSight(box) && Math.min(box.width, box.height) < 44) faults.push(`small: ${node.outerHTML.slice(0, 80)}`);
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    for (const { 0: word, index } of text.data.matchAll(/[a-z]+|W+/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const box = range.getBoundingClientRect();
      if (!isInSight(box) || !text.parentElement.checkVisibility()) continue;
      if (range.getClientRects().length > 1 && word.length < 60) faults.push(`broken: ${word}`);
      const frame = text.parentElement.closest("figcaption, .card, .anim, section, body").getBoundingClientRect();
      const bottom = text.parentElement.closest(".variants, .panels")?.getBoundingClientRect().bottom ?? Infinity;
      if (box.right > frame.right + 1 || box.bottom > bottom + 1) faults.push(`cut off: ${word} in ${text.data}`);
    }
  }
  return faults;
}

async function assertFitsPhone(page) {
  assert.ok(await page.evaluate(() => matchMedia("(pointer: coarse)").matches));
  const faults = new Set();
  for (let y = 0; y < (await page.evaluate(() => document.body.scrollHeight)); y += 1500) {
    await page.evaluate((y) => scrollTo(0, y), y);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    for (const fault of await page.evaluate(faultsInSight)) faults.add(fault);
  }
  assert.deepEqual([...faults], []);
}

const PHONE = { ...REDUCED_MOTION, viewport: { width: 390, height: 1500 } };

for (const teams of [2, 7]) {
  test(`the preview with ${teams} teams has whole words and large controls`, async (t) => {
    const project = withLongNames(t, { teams });
    project.run("preview --html page.html");
    const page = await openPage(t, browser, project.path("page.html"), PHONE);
    await page.getByRole("searchbox").fill("quartermaster");
    await page.getByRole("searchbox").press("Enter");
    await page.locator("summary").first().click();
    await assertFitsPhone(page);
    const chosen = section(page, "Nine-slices").getByText(`${LONG}_button`).filter({ visible: true });
    assert.ok((await chosen.boundingBox()).height > 40, "a menu's choice takes two lines");
  });
}

for (const teams of [2, 7]) {
  test(`the diff with ${teams} teams has whole words, whole captions and large controls`, async (t) => {
    const [old, project] = [withLongNames(t, { teams }), withLongNames(t, { teams, after: true })];
    project.run(`diff ${old.folder} . --html page.html`, 1);
    const page = await openPage(t, browser, project.path("page.html"), PHONE);
    await page.locator(".pane").first().waitFor({ state: "attached" });
    assert.equal(await page.getByRole("navigation", { name: "Sheets" }).getByRole("button").count(), 2);
    // The next team, and the step with the events; then the next views.
    for (const keys of ["t.", "2", "3"]) {
      await page.keyboard.type(keys);
      await assertFitsPhone(page);
    }
  });
}

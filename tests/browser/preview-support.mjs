// Opens the page of `preview --html` for a small project, and finds its parts.

import assert from "node:assert/strict";
import { Project, REDUCED_MOTION, colorAt, openPage, screenshot } from "../support.mjs";

/**
 * The function that this gives takes a spec. Its `art` has pictures by name, which are its frames unless it has others.
 * @param {import("../support.mjs").Browser} browser
 */
export function previewOpener(browser) {
  return async (t, { art = {}, palette, ...spec }, options = REDUCED_MOTION) => {
    const project = new Project(t);
    project.json("bakesheet.json", { frames: Object.keys(art), ...spec });
    if (palette) project.json("palette.json", palette);
    for (const [name, picture] of Object.entries(art)) project.png(`${spec.source ?? "source"}/${name}.png`, picture);
    project.run("preview --html page.html");
    const page = await openPage(t, browser, project.path("page.html"), options);
    await page.locator(".inspector p").waitFor();
    return page;
  };
}

export const section = (page, name) => page.getByRole("region", { name, exact: true });
export const picture = (page, name) => page.getByRole("img", { name, exact: true });
export const facts = (page) => page.getByRole("status", { name: "Frame" }).innerText();
export const middle = async (locator) => colorAt(await screenshot(locator), 30, 30);

export async function assertInWindow(locator) {
  const [{ y, height }, window] = [await locator.boundingBox(), locator.page().viewportSize()];
  assert.ok(y >= 0 && y + height <= window.height, `it is at ${y} to ${y + height}`);
}

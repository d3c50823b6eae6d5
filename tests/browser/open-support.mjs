// Starts `bakesheet open`, and uses its page as an artist does.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { PNG } from "pngjs";
import { BINARY, REDUCED_MOTION, openPage } from "../support.mjs";

/** Stopped last of all, since a page that outlives its server logs an error. */
const servers = [];
after(() => Promise.all(servers.map((stop) => stop())));

/** `options` are those of {@link openPage}. */
export async function openEditor(t, browser, project, options = {}) {
  const [args, env] = [["open", "--port", "0"], { ...process.env, BROWSER: "true" }];
  const child = spawn(BINARY, args, { cwd: project.folder, env, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  servers.push(() => (child.kill(), exited));
  const [line] = await once(createInterface(child.stdout), "line");
  const page = await openPage(t, browser, new URL(line.match(/http:\S+/)[0]), { ...REDUCED_MOTION, ...options });
  await page.locator(".dock[data-ready]").waitFor();
  return new EditorPage(page, project);
}

class EditorPage {
  constructor(page, project) {
    this.page = page;
    this.project = project;
    this.dock = page.getByRole("complementary", { name: "Editor" });
    this.refusal = page.locator(".refusal");
  }

  button(name) {
    return this.page.locator(".editing").getByRole("button", { name, exact: true });
  }

  input(name) {
    return this.page.locator(".editing").getByLabel(name, { exact: true }).locator("visible=true");
  }

  tab(name) {
    return this.dock.getByRole("tab", { name }).click();
  }

  /** Does something that sends an edit, and waits until the page shows what came of it. */
  async settle(act) {
    const note = this.page.getByRole("status", { name: "Saving" });
    await note.evaluate((node) => (node.textContent = ""));
    await act();
    await note.filter({ hasText: /^(Saved|Undone|Redone|Not)/ }).waitFor({ state: "attached" });
    return note.textContent();
  }

  async saves(act) {
    assert.match(await this.settle(act), /^(Saved|Undone|Redone)/, (await this.refusal.allTextContents()).join());
  }

  press(name) {
    return this.saves(() => this.button(name).click());
  }

  /** Types over a field's text, and presses Enter. In Firefox, Playwright's `fill` gives no `change` event. */
  async type(name, text) {
    await this.input(name).press("ControlOrMeta+a");
    await this.page.keyboard.type(`${text}\n`);
  }

  /** A file of the project, which has no comments. */
  json(name = "bakesheet.json") {
    return JSON.parse(this.project.read(name));
  }

  png(name) {
    return PNG.sync.read(this.project.read(name));
  }

  /** The place on the screen of the middle of a frame of the sheet. */
  async placeOf(frame, [atlas, image] = ["sheet.json", "sheet.png"]) {
    const surface = this.page.locator(".sheet-scroller .surface");
    await surface.scrollIntoViewIfNeeded();
    const [{ x, y, w, h }, box] = [this.json(atlas).frames[frame], await surface.boundingBox()];
    const scale = box.width / this.png(image).width;
    return [box.x + (x + w / 2) * scale, box.y + (y + h / 2) * scale];
  }

  async choose(frame, files) {
    await this.page.mouse.click(...(await this.placeOf(frame, files)));
  }

  /** Drags a grip by pixels of the art. `midway` runs before it is let go. */
  async drag(name, across, down, midway = async () => {}) {
    const grip = this.button(name);
    await grip.scrollIntoViewIfNeeded();
    const scale = await grip.evaluate((node) => Number(getComputedStyle(node).getPropertyValue("--scale")));
    const { x, y, width, height } = await grip.boundingBox();
    await this.page.mouse.move(x + width / 2, y + height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width / 2 + across * scale, y + height / 2 + down * scale, { steps: 3 });
    await midway();
    await this.page.mouse.up();
  }

  /** Drops files at a place on the screen. Each is a name and a picture. */
  drop([x, y], ...files) {
    const encoded = files.map(([name, picture]) => [name, [...PNG.sync.write(picture)]]);
    const dropAll = ([clientX, clientY, files]) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      for (const type of ["dragover", "drop"]) {
        const event = new MouseEvent(type, { bubbles: true, cancelable: true, clientX, clientY });
        document.elementFromPoint(clientX, clientY).dispatchEvent(Object.assign(event, { dataTransfer }));
      }
    };
    return this.page.evaluate(dropAll, [x, y, encoded]);
  }
}

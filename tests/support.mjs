// Scratch projects, images and Chromium, for tests that run the real program and look at what it wrote.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/**
 * @typedef {import("node:test").TestContext} TestContext
 * @typedef {import("playwright-core").Browser} Browser
 * @typedef {import("playwright-core").Locator} Locator
 * @typedef {{ width: number, height: number, data: Buffer }} Picture
 */

export const REPO = fileURLToPath(new URL("..", import.meta.url));
export const BINARY = process.env.BAKESHEET ? path.resolve(process.env.BAKESHEET) : build();

function build() {
  execFileSync("cargo", ["build", "--locked", "--quiet"], { cwd: REPO, stdio: ["ignore", "ignore", "inherit"] });
  return path.resolve(REPO, process.env.CARGO_TARGET_DIR ?? "target", "debug", "bakesheet");
}

/** A folder that is removed when the test ends. */
export class Project {
  /** @param {TestContext} test */
  constructor(test) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "bakesheet-"));
    test.after(() => fs.rmSync(this.folder, { recursive: true, force: true }));
  }

  /** @param {string} name */
  path(name) {
    return path.join(this.folder, name);
  }

  /** @param {string} name @param {string | Buffer} contents */
  write(name, contents) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), contents);
  }

  /** @param {string} name */
  read(name) {
    return fs.readFileSync(this.path(name));
  }

  /** @param {string} name @param {unknown} value */
  json(name, value) {
    this.write(name, JSON.stringify(value));
  }

  /** @param {string} name @param {Picture} picture */
  png(name, picture) {
    this.write(name, PNG.sync.write(picture));
  }

  /**
   * Runs bakesheet with arguments that are split at spaces, and checks its exit code.
   * @param {string} line
   */
  run(line, code = 0) {
    const said = spawnSync(BINARY, line.split(" "), { cwd: this.folder, encoding: "utf8" });
    assert.equal(said.status, code, `${line}:\n${said.error ?? said.stdout + said.stderr}`);
    return said;
  }
}

/**
 * @param {number} width
 * @param {number} height
 * @param {(x: number, y: number) => string} colorAt `#rrggbb` or `#rrggbbaa`.
 * @returns {Picture}
 */
export function paint(width, height, colorAt) {
  const data = Buffer.alloc(width * height * 4);
  for (let at = 0; at < width * height; at++) {
    data.write(`${colorAt(at % width, Math.floor(at / width)).slice(1)}ff`, at * 4, 4, "hex");
  }
  return { width, height, data };
}

/** @param {string} color */
export function solid(color, side = 16) {
  return paint(side, side, () => color);
}

/**
 * A pixel as `#rrggbb`, or `#rrggbbaa` if it is not opaque.
 * @param {Picture} picture @param {number} x @param {number} y
 */
export function colorAt({ width, data }, x, y) {
  const at = (y * width + x) * 4;
  return `#${data.toString("hex", at, at + (data[at + 3] === 255 ? 3 : 4))}`;
}

/**
 * What an element looks like on the screen.
 * @param {Locator} locator
 * @returns {Promise<Picture>}
 */
export async function screenshot(locator) {
  return PNG.sync.read(await locator.screenshot());
}

/**
 * Waits for a pixel of an element to have a colour: images load a moment after they are asked for.
 * @param {Locator} locator @param {string} color
 */
export async function shows(locator, color, x = 30, y = 30) {
  const seen = async () => colorAt(await screenshot(locator), x, y);
  for (let tries = 0; tries < 100 && (await seen()) !== color; tries++);
  assert.equal(await seen(), color);
}

/**
 * Launches `$CHROMIUM`, or else the `chromium` on the PATH.
 * @param {string[]} [args]
 */
export function launchChromium(args = []) {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  assert.ok(executablePath, "install chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args });
}

/**
 * Opens a file or a served page. The test fails if the page logs anything, throws, opens a dialog, or asks for
 * anything that is not its own server's.
 * @param {TestContext} test
 * @param {Browser} browser
 * @param {string | URL} file
 * @param {import("playwright-core").BrowserContextOptions & { fakeClock?: boolean, mayLog?: RegExp }} [options]
 * With `fakeClock`, time stands still but for `page.clock.runFor`.
 */
export async function openPage(test, browser, file, { fakeClock = false, mayLog, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const url = (file instanceof URL ? file : pathToFileURL(file)).href;
  /** @type {string[]} */
  const problems = [];
  page.on("console", (message) => mayLog?.test(message.text()) || problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => dialog.dismiss().then(() => problems.push(`dialog: ${dialog.message()}`)));
  page.on("request", (request) => {
    if (![url, "data:"].some((own) => request.url().startsWith(own))) problems.push(`request: ${request.url()}`);
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  if (fakeClock) {
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
  }
  await page.goto(url);
  return page;
}

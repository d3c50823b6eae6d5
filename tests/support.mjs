// Scratch projects, images and browsers, for tests that run the real program and look at what it wrote.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import { PNG } from "pngjs";

/**
 * @typedef {import("node:test").TestContext} TestContext
 * @typedef {import("playwright-core").Browser} Browser
 * @typedef {import("playwright-core").Locator} Locator
 * @typedef {{ width: number, height: number, data: Buffer }} Picture
 */

export const REPO = fileURLToPath(new URL("..", import.meta.url));
const TARGET = path.resolve(REPO, process.env.CARGO_TARGET_DIR ?? "target");
export const BINARY = process.env.BAKESHEET ? path.resolve(process.env.BAKESHEET) : build();
const BROWSER_NAME = process.env.TEST_BROWSER ?? "chromium";

export const [RED, GREEN, BLUE, GREY, CLEAR] = ["#c80000", "#00c800", "#0000c8", "#6a6a6a", "#00000000"];
/** Options for {@link openPage}, with which a page starts paused. */
export const REDUCED_MOTION = { reducedMotion: "reduce" };
/** Options for a test that taps. */
export const NEEDS_TOUCH = { skip: BROWSER_NAME === "firefox" && "Playwright cannot tap in Firefox" };

function build() {
  execFileSync("cargo", ["build", "--locked", "--quiet"], { cwd: REPO, stdio: ["ignore", "ignore", "inherit"] });
  return path.join(TARGET, "debug", "bakesheet");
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
    const output = spawnSync(BINARY, line.split(" "), { cwd: this.folder, encoding: "utf8" });
    assert.equal(output.status, code, `${line}:\n${output.error ?? output.stdout + output.stderr}`);
    return output;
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
 * On a difference, saves both pictures and one with the changed pixels in pink, and says where.
 * @param {Picture} actual @param {Picture} expected @param {string} name
 */
export function assertSamePicture(actual, expected, name) {
  if (actual.width === expected.width && actual.data.equals(expected.data)) return;
  const at = (picture, x, y) => x < picture.width && colorAt(picture, x, y);
  const [width, height] = [Math.max(actual.width, expected.width), Math.max(actual.height, expected.height)];
  const difference = paint(width, height, (x, y) => (at(actual, x, y) === at(expected, x, y) ? "#000000" : "#ff2d95"));
  const folder = path.join(TARGET, "tmp", "image-differences", name.replace(/\W/g, "_"));
  fs.mkdirSync(folder, { recursive: true });
  for (const [file, picture] of Object.entries({ actual, expected, difference })) {
    fs.writeFileSync(path.join(folder, `${file}.png`), PNG.sync.write(picture));
  }
  assert.fail(`${name} differs: see ${folder}`);
}

/**
 * The first code block of a page in docs/engines, or of one of its sections.
 * @param {string} place Such as `pixi` or `pixi#Nine-slices`.
 */
export function snippet(place, language = "\\w+") {
  const [page, heading] = place.split("#");
  const text = fs.readFileSync(path.join(REPO, `docs/engines/${page}.md`), "utf8");
  const section = heading ? text.split(/^## /m).find((part) => part.startsWith(`${heading}\n`)) : text;
  const found = section?.match(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "ms"));
  assert.ok(found, `docs/engines has no such code in ${place}`);
  return found[1];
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
 * A browser's path: from its variable, such as `$FIREFOX`, or else from the PATH.
 * @param {string} name
 */
function findBrowser(name) {
  const variable = name.toUpperCase();
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name));
  const found = process.env[variable] ?? onPath.find((file) => fs.existsSync(file));
  assert.ok(found, `install ${name}, or set ${variable} to its path`);
  return found;
}

/**
 * Launches Chromium. It is closed after the last test.
 * @param {string[]} [args]
 */
export async function launchChromium(args = []) {
  const browser = await chromium.launch({ executablePath: findBrowser("chromium"), args });
  after(() => browser.close());
  return browser;
}

/**
 * Launches an ordinary Firefox with a new profile. It is closed after the last test.
 * @param {Record<string, number>} preferences
 */
async function launchFirefox(preferences) {
  const browser = await firefox.launch({
    // This channel speaks WebDriver BiDi. Without it, Playwright needs its own build of Firefox.
    // Playwright 1.65 and 1.66 send `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 does not know.
    channel: "moz-firefox",
    executablePath: findBrowser("firefox"),
    // Without this variable, Firefox ignores `services.settings.server`.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    firefoxUserPrefs: {
      // Playwright turns off updates and telemetry. These stop the other background connections.
      "services.settings.server": "data:,#remote-settings-dummy/v1",
      "browser.region.network.url": "",
      "dom.push.connection.enabled": false,
      "extensions.systemAddon.update.enabled": false,
      "network.captive-portal-service.enabled": false,
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      // Playwright lets a local file read other files, which a user's Firefox does not.
      "security.fileuri.strict_origin_policy": true,
      ...preferences,
    },
  });
  after(() => browser.close());
  return browser;
}

/** Launches the browser that `$TEST_BROWSER` names. With `coarsePointer`, pages take its mouse for a finger. */
export function launchBrowser({ coarsePointer = false } = {}) {
  assert.match(BROWSER_NAME, /^(chromium|firefox)$/, "set TEST_BROWSER to chromium or firefox");
  if (BROWSER_NAME === "firefox") return launchFirefox(coarsePointer ? { "ui.primaryPointerCapabilities": 1 } : {});
  return launchChromium(coarsePointer ? ["--blink-settings=primaryPointerType=2,availablePointerTypes=2"] : []);
}

/** Playwright cannot ask Firefox for reduced motion, so the page's scripts get a query that is always true instead. */
function pretendReducedMotion() {
  const ask = window.matchMedia;
  window.matchMedia = (query) => ask(query === "(prefers-reduced-motion: reduce)" ? "all" : query);
}

/** Playwright adds a style for each screenshot in Firefox, and the pages refuse it. Chromium's words are different. */
const BLOCKED_STYLE = /^The page’s settings blocked an inline style \(style-src-elem\)/;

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
  page.on("pageerror", (error) => BLOCKED_STYLE.test(error.message) || problems.push(error.message));
  page.on("dialog", (dialog) => dialog.dismiss().then(() => problems.push(`dialog: ${dialog.message()}`)));
  page.on("request", (request) => {
    const starts = [url, `blob:${url}`, "data:"];
    if (!starts.some((own) => request.url().startsWith(own))) problems.push(`request: ${request.url()}`);
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  if (options.reducedMotion && browser.browserType() === firefox) await page.addInitScript(pretendReducedMotion);
  if (fakeClock) {
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
  }
  await page.goto(url);
  return page;
}

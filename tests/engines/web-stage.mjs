// Serves a project with a snippet from docs/engines, and compares what an engine draws with the source art.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { PNG } from "pngjs";
import { REPO, assertSamePicture, snippet } from "../support.mjs";
import { ANIMS, FRAMES, STAGE, expected } from "./web-art.mjs";

/** @type {Record<string, string>} */
const TYPES = { ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".png": "image/png" };

/** A snippet, for a sheet that may have another name than the sample's. @param {string} place */
export function snippetFor(place, sheet = "sheet") {
  return snippet(place).replaceAll(/\bsheet\b/g, sheet);
}

/** @param {string} name @param {string} file */
export function importMap(name, file) {
  return `<script type="importmap">${JSON.stringify({ imports: { [name]: `/node_modules/${file}` } })}</script>`;
}

/**
 * A page that runs a snippet, and then `probe` in the same scope.
 * @param {string} head @param {string} code @param {() => Promise<unknown>} probe
 */
export function pageWith(head, code, probe) {
  return `${head}<script type="module">${code}\nconst STAGE = ${JSON.stringify(STAGE)};
    window.ready = (${probe})().then((made) => { window.probe = made; });</script>`;
}

/**
 * A page's `window.probe` has `still(team, frame)` and `play(team, animation)`, which put one sprite on the stage,
 * `advance(ms)`, and either `picture()`, which gives a data URL, or an element `#stage`.
 */
export class Stage {
  /**
   * The test fails if the page warns, throws, or asks for a file that is not there.
   * @param {import("node:test").TestContext} test
   * @param {import("playwright-core").Browser} browser
   * @param {import("../support.mjs").Project} project
   * @param {string} html
   * @param {(frame: import("./web-art.mjs").Frame) => number[]} originOf
   */
  static async open(test, browser, project, html, originOf) {
    const server = http.createServer((request, response) => {
      const name = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
      const file = name.startsWith("/node_modules/") ? path.join(REPO, name) : project.path(name);
      response.setHeader("content-type", name === "/" ? "text/html" : (TYPES[path.extname(name)] ?? "text/plain"));
      if (name === "/") response.end(`<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${html}`);
      else fs.readFile(file, (error, bytes) => response.writeHead(error ? 404 : 200).end(bytes));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const page = await browser.newPage({ viewport: { width: 320, height: 240 } });
    /** @type {string[]} */
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => {
      const isAboutSpeed = message.text().includes("GPU stall due to ReadPixels");
      if (["warning", "error"].includes(message.type()) && !isAboutSpeed) problems.push(message.text());
    });
    test.after(async () => {
      await page.close();
      server.close();
      assert.deepEqual(problems, []);
    });
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.waitForFunction("window.ready").catch(() => assert.fail(`the snippet failed: ${problems}`));
    return new Stage(page, originOf);
  }

  /** @param {import("playwright-core").Page} page @param {(frame: import("./web-art.mjs").Frame) => number[]} origin */
  constructor(page, origin) {
    this.page = page;
    this.originOf = origin;
  }

  /** @param {string} method @param {...unknown} values */
  call(method, ...values) {
    return this.page.evaluate(([method, values]) => window.probe[method](...values), [method, values]);
  }

  async picture() {
    const url = await this.page.evaluate(() => window.probe.picture?.());
    const clip = { x: 0, y: 0, width: STAGE.side, height: STAGE.side };
    return PNG.sync.read(url ? Buffer.from(url.split(",")[1], "base64") : await this.page.screenshot({ clip }));
  }

  /** @param {string} frame @param {string | null} team @param {string} [when] */
  async shows(frame, team, when = "") {
    assertSamePicture(await this.picture(), expected(frame, team, this.originOf), `${frame} (${team}) ${when}`);
  }

  /** The sprites that the snippet made itself, which `probe.own(0)` and `probe.own(1)` put on the stage. */
  async checkSnippet(nestTeam = /** @type {string | null} */ ("red")) {
    await this.call("own", 0);
    await this.shows("nest", nestTeam);
    await this.call("own", 1);
    await this.call("advance", 250);
    await this.shows("soldier_s_1", "red");
  }

  /** @param {string | null} team */
  async checkFrames(team, frames = Object.keys(FRAMES)) {
    assert.ok(frames.length > 0);
    for (const frame of frames) {
      await this.call("still", team, frame);
      await this.shows(frame, team);
    }
  }

  /**
   * Looks early and late in each step, and once after the end.
   * @param {string | null} team
   */
  async checkAnims(team, names = Object.keys(ANIMS)) {
    for (const name of names) {
      const { frames, fps = 8, durations = frames.map(() => 1000 / fps), loop = true } = ANIMS[name];
      await this.call("play", team, name);
      for (const [step, frame] of frames.entries()) {
        for (const share of [0.25, 0.5]) {
          await this.call("advance", durations[step] * share);
          await this.shows(frame, team, `in step ${step} of ${name}`);
        }
        await this.call("advance", durations[step] * 0.25);
      }
      await this.call("advance", durations[0] / 2);
      await this.shows(loop ? frames[0] : frames[frames.length - 1], team, `after the end of ${name}`);
    }
  }
}

// pygame draws from the atlas, through the manual's snippets.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { Project, REPO, snippet } from "../support.mjs";
import { LAYOUTS, askForShots, checkPages, checkShots, probeFile } from "./desktop/shots.mjs";
import { tool } from "./native/support.mjs";
import { pack } from "./web-art.mjs";

const PYTHON = path.join(REPO, "target/python/bin/python");

/** Runs Python beside the manual's two files. @param {Project} project @param {string[]} args */
function python(project, args) {
  const { status } = spawnSync(PYTHON, ["-c", "import pygame"]);
  assert.equal(status, 0, `${PYTHON} is missing, or has no pygame-ce: see how .ci/run installs it`);
  project.write("sprites.py", snippet("pygame"));
  project.write("game.py", snippet("pygame#Drawing"));
  tool(project, PYTHON, args, { SDL_VIDEODRIVER: "dummy", SDL_AUDIODRIVER: "dummy" });
}

for (const [layout, settings] of Object.entries(LAYOUTS)) {
  test(`pygame draws ${layout}`, (t) => {
    const project = pack(t, settings);
    checkPages(project, settings);
    askForShots(project);
    project.write("probe.py", probeFile("probe.py"));
    python(project, ["probe.py"]);
    checkShots(project, "pygame", "soldier_s_0");
  });
}

test("the manual's Python passes ruff and mypy", (t) => {
  const project = new Project(t);
  python(project, ["-m", "ruff", "check", "--no-cache", "sprites.py", "game.py"]);
  python(project, ["-m", "mypy", "--strict", "sprites.py", "game.py"]);
});

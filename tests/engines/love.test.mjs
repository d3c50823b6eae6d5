// LÖVE itself loads the love export and draws with it, through the manual's snippets.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { Project, snippet, solid } from "../support.mjs";
import { LAYOUTS, askForShots, checkPages, checkShots, probeFile } from "./desktop/shots.mjs";
import { AWKWARD, tool } from "./native/support.mjs";
import { pack } from "./web-art.mjs";

/** @param {Project} project */
function runLove(project, game = snippet("love#Drawing")) {
  for (const program of ["love", "xvfb-run", "xauth"]) {
    const { status } = spawnSync("sh", ["-c", `command -v ${program}`]);
    assert.equal(status, 0, `${program} is missing: install love, xvfb and xauth`);
  }
  project.write("sprites.lua", snippet("love"));
  project.write("game.lua", game);
  project.write("main.lua", probeFile("probe.lua"));
  project.write("conf.lua", probeFile("conf.lua"));
  const env = { XDG_DATA_HOME: project.folder, SDL_VIDEODRIVER: "x11", LIBGL_ALWAYS_SOFTWARE: "1" };
  tool(project, "xvfb-run", ["--auto-servernum", "timeout", "--signal=KILL", "120", "love", "."], env);
}

/** A JSON value in the form in which the probe writes a Lua table. */
function asTable(value) {
  if (typeof value !== "object") return value;
  const keyOf = (key) => (Array.isArray(value) ? `number ${Number(key) + 1}` : `string ${key}`);
  const members = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(members.map(([key, item]) => [keyOf(key), asTable(item)]));
}

/** Checks that LÖVE reads the same keys and values as the JSON has. */
function checkTable(t, spec, art) {
  const project = new Project(t);
  if (art) project.png("source/dots.png", art);
  project.json("bakesheet.json", { out: "sheets", exports: ["love"], ...spec });
  project.run("pack");
  project.write("shots.txt", "");
  runLove(project, "function love.update() end function love.draw() end");
  const atlas = JSON.parse(project.read("sheets/sheet.json"));
  // No file can hold its own fingerprint.
  delete atlas.meta.fingerprints;
  assert.deepEqual(JSON.parse(project.read("atlas.json")), asTable(atlas));
  return project;
}

for (const [layout, settings] of Object.entries(LAYOUTS)) {
  test(`LÖVE draws ${layout}`, (t) => {
    const project = pack(t, { ...settings, exports: ["love"] });
    checkPages(project, settings);
    askForShots(project);
    runLove(project);
    checkShots(project, "LÖVE", "soldier_s_1");
  });
}

test("names and data stay text in Lua", (t) => {
  const names = [...AWKWARD, "end", "goto", "7", '"] = os.exit(3), ["', "]] --"];
  const text = 'a\\"\n\r\t\u00001\u007f\u0085\u2028😀\\';
  const data = { text, [text]: [1, null, [], -0.1, 1e21, 5e-324, false], "": { nil: null } };
  checkTable(t, {
    exports: ["love", "css"],
    frames: names.map((name) => ({ name, pivot: [1 / 3, 0.1 + 0.2] })),
    anims: { 'while\\"': { frames: ["end", "7"], fps: 100 / 7, events: { "a b": 1 }, data } },
    autotiles: { walls: { kind: "edge16", frames: "wall_{mask}" } },
  });
});

test("LÖVE loads more frames than one Lua function can hold", (t) => {
  const frames = [{ name: "f{0..39999}", from: "dots.png", slice: {} }];
  const spec = { cell: 1, dedupe: true, frames, anims: { all: { frames: "f*" } } };
  const project = checkTable(t, spec, solid("#123456", 200));
  assert.match(project.read("sheets/sheet.lua").toString(), /frames = join\(/);
});

test("the manual's Lua passes luacheck", (t) => {
  const project = new Project(t);
  project.write("sprites.lua", snippet("love"));
  project.write("main.lua", snippet("love#Drawing"));
  tool(project, "luacheck", ["--std", "luajit+love", "sprites.lua", "main.lua"]);
});

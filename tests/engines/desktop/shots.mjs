// What the probes for LÖVE and pygame are asked to draw, and what must come out.

import assert from "node:assert/strict";
import fs from "node:fs";
import { assertSamePicture } from "../../support.mjs";
import { image } from "../native/support.mjs";
import { FRAMES, TEAMS, expected } from "../web-art.mjs";

/** @typedef {import("../../support.mjs").Project} Project */

/** Settings for the spec, by what they are a case of. */
export const LAYOUTS = {
  "whole frames": {},
  "trimmed frames on several pages": { layout: "tight", trim: true, max_size: [48, 24] },
};

/** An animation, a time in seconds, and the frame that it shows then. */
const MOMENTS = [
  ["soldier_walk_s", 0.1, "soldier_s_0"],
  ["soldier_walk_s", 0.4, "soldier_s_2"],
  ["soldier_walk_s", 0.7, "soldier_s_1"],
  ["slow limp", 0.11, "soldier_s_2"],
  ["slow limp", 0.13, "soldier_s_0"],
  ["slow limp", 0.6, "soldier_s_1"],
  ["slow limp", 0.78, "soldier_s_2"],
  ["7", 0.1, "10"],
  ["7", 0.5, "2"],
];

const SHOTS = [null, ...Object.keys(TEAMS)].flatMap((team) => [
  ...Object.keys(FRAMES).map((name) => ({ team, name, seconds: "", frame: name })),
  ...MOMENTS.map(([name, seconds, frame]) => ({ team, name, seconds, frame })),
]);

/** The text of a file in this folder. @param {string} name */
export function probeFile(name) {
  return fs.readFileSync(new URL(name, import.meta.url), "utf8");
}

/** @param {Project} project */
export function askForShots(project) {
  project.write("shots.txt", SHOTS.map(({ team, name, seconds }) => `${team ?? ""}\t${name}\t${seconds}\n`).join(""));
}

/** @param {Project} project @param {string} engine @param {string} inGame The frame that the manual's game showed. */
export function checkShots(project, engine, inGame) {
  const pivotOrCorner = (frame) => frame.pivot ?? [0, 0];
  assertSamePicture(image(project, "game.png"), expected(inGame, "red", pivotOrCorner), `the game in ${engine}`);
  for (const [count, { team, name, seconds, frame }] of SHOTS.entries()) {
    const about = `${name} ${seconds} of ${team ?? "base"} in ${engine}`;
    assertSamePicture(image(project, `${count}.png`), expected(frame, team, pivotOrCorner), about);
  }
}

/** @param {Project} project @param {object} settings One of {@link LAYOUTS}. */
export function checkPages(project, settings) {
  assert.equal(JSON.parse(project.read("sheets/sheet.json")).meta.pages.length > 1, "max_size" in settings);
}

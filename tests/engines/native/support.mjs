// What the tests of Tiled, Godot, PixelRoot32 and the exported code share.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { CLEAR, Project, REPO, colorAt, paint } from "../../support.mjs";

/**
 * @typedef {import("../../support.mjs").Picture} Picture
 * @typedef {import("node:test").TestContext} TestContext
 */

export const BODY = "#6a6a6a";
export const TEAMS = { teams: { red: { body_mid: "#a83228" }, blue: { body_mid: "#2a5aa8" } } };
/** Frame names that are special in some format. */
export const AWKWARD = ['a "b" <c> & d', "class", "self", "1up", "né/日本", "__proto__", "what??'", "x\u202ey"];

/**
 * Asymmetric art that differs for each seed.
 * @param {string} seed @param {number} width @param {number} height @param {string[]} colors
 */
export function speckle(seed, width, height, colors = [CLEAR, BODY, "#e04020", "#2080c0", "#f0e080"]) {
  const pick = (x, y) => createHash("sha256").update(`${seed} ${x} ${y}`).digest()[0] % colors.length;
  return paint(width, height, (x, y) => colors[pick(x, y)]);
}

/**
 * Packs a project with two teams, and gives it the `atlas` that it wrote.
 * @param {TestContext} test @param {object} spec @param {Record<string, Picture>} art
 */
export function packed(test, spec, art) {
  const project = new Project(test);
  project.json("bakesheet.json", spec);
  project.json("palette.json", TEAMS);
  for (const [name, picture] of Object.entries(art)) project.png(`source/${name}.png`, picture);
  project.run("pack");
  return Object.assign(project, { atlas: JSON.parse(project.read("sheet.json").toString()) });
}

/** A copy of examples/engines, packed anew. @param {TestContext} test */
export function example(test) {
  const project = new Project(test);
  fs.cpSync(path.join(REPO, "examples/engines"), project.folder, { recursive: true });
  project.run("pack");
  return Object.assign(project, { atlas: JSON.parse(project.read("sheets/sheet.json").toString()) });
}

/**
 * Runs a program that must succeed in the project's folder.
 * @param {Project} project @param {string} program @param {string[]} args
 */
export function tool(project, program, args, env = {}) {
  const options = { cwd: project.folder, env: { ...process.env, ...env }, maxBuffer: 1 << 26 };
  const output = spawnSync(program, args, { ...options, encoding: "utf8" });
  assert.equal(output.status, 0, `${program} ${args.join(" ")}:\n${output.error ?? output.stdout + output.stderr}`);
  return output;
}

/** @param {Project} project @param {string} file @returns {Picture} */
export function image(project, file) {
  return PNG.sync.read(project.read(file));
}

/** Rows of colours, from a picture or a part of it. @param {Picture} picture */
export function pixels(picture, { x = 0, y = 0, w = picture.width, h = picture.height } = {}) {
  const row = (down) => Array.from({ length: w }, (_, across) => colorAt(picture, x + across, y + down));
  return Array.from({ length: h }, (_, down) => row(down));
}

/** The rows as a team of {@link TEAMS} recolours them. @param {string[][]} rows @param {string} [team] */
export function inTeam(rows, team) {
  return rows.map((row) => row.map((color) => (team && color === BODY ? TEAMS.teams[team].body_mid : color)));
}

/** For each kind of autotile, the bit of a mask that stands for N, NE, E, SE, S, SW, W and NW. */
export const BITS = {
  edge16: [1, 0, 2, 0, 4, 0, 8, 0],
  corner16: [0, 1, 0, 2, 0, 4, 0, 8],
  blob47: [1, 2, 4, 8, 16, 32, 64, 128],
};

/** An autotile of each kind, named for it. */
export const TERRAINS = Object.fromEntries(Object.keys(BITS).map((kind) => [kind, { kind, frames: `${kind}_{mask}` }]));

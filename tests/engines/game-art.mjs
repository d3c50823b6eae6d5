// A hero with boxes, points, events and data, whose names and values are special in some format.

import { CLEAR, GREY, Project, paint } from "../support.mjs";

export const ODD = `<b>"it's" \\ & é\u202e`;
export const DATA = {
  [ODD]: ["line\nbreak\r\t\u0001", "</script> 日本 😀 \uffff", null, true, -3, 0.25, 1e21],
  ["__proto__"]: { empty: {}, none: [] },
};

/** What the atlas says of each frame. */
export const GEOMETRY = {
  hero_0: { points: { hand: [12, 5] } },
  hero_1: { boxes: { hit: [9, 3, 10, 4], [ODD]: [-2, 0, 1, 1] }, points: { ["__proto__"]: [0, 15] }, data: DATA },
  hero_2: {},
};

/** It plays `hero_1` twice, and at two speeds. */
export const ATTACK = {
  frames: ["hero_0", "hero_1", "hero_2", "hero_1"],
  durations: [100, 100, 100, 200],
  events: { start: 0, swing: 1, [ODD]: [1, 3] },
  data: { damage: 3 },
};

/** Each event of one round: its step, its name, and what its frame has. */
export const FIRED = [[0, "start"], [1, "swing"], [1, ODD], [3, ODD]].map(([step, name]) => ({
  step,
  name,
  frame: GEOMETRY[ATTACK.frames[step]],
}));

/** Packs the hero into `sheets`. @param {import("node:test").TestContext} test @param {object} settings */
export function packHero(test, settings) {
  const project = new Project(test);
  project.png("source/big.png", paint(32, 32, () => GREY));
  const frames = Object.entries(GEOMETRY).map(([name, geometry], index) => {
    project.png(`source/${name}.png`, paint(16, 16, (x, y) => (x > index && y > 3 ? GREY : CLEAR)));
    return { name, ...geometry };
  });
  frames.unshift({ name: "big", size: 32 });
  project.json("palette.json", { teams: { red: { body_mid: "#a83228" } } });
  project.json("bakesheet.json", { out: "sheets", frames, anims: { attack: ATTACK }, ...settings });
  project.run("pack");
  return Object.assign(project, { atlas: JSON.parse(project.read("sheets/sheet.json").toString()) });
}

// g++ compiles the header, and a decoder that shares no code with bakesheet reads the pixels back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { CLEAR, paint, snippet } from "../support.mjs";
import { AWKWARD, BODY, example, image, inTeam, packed, pixels, speckle, tool } from "./native/support.mjs";

const FAKE_ENGINE = fileURLToPath(new URL("native", import.meta.url));
const FLAGS = "-std=c++17 -Wall -Wextra -Wpedantic -Werror -fsanitize=address,undefined -fno-sanitize-recover=all";

/** Compiles and runs a program, and gives the sprites that it drew. */
function run(project, source) {
  project.write("main.cpp", source);
  tool(project, "g++", [...FLAGS.split(" "), "-I", FAKE_ENGINE, "main.cpp", "-o", "main"]);
  const { stdout } = tool(project, project.path("main"), [], { ASAN_OPTIONS: "detect_leaks=0" });
  return stdout.trim().split("\n").map((line) => JSON.parse(line));
}

/** Runs statements with the base, red and blue tables in slots 0 to 2. */
function drawn(project, statements) {
  return run(
    project,
    `#include <cassert>
    #include <graphics/ui/UISpriteRow.h>
    #include "sheet.h"
    using namespace sheet;
    int main() {
      gfx::setCustomPalette(kPalette);
      gfx::slots[1] = palettes::kRed, gfx::slots[2] = palettes::kBlue;
      [[maybe_unused]] gfx::Renderer r;
      ${statements.join(";\n")};
    }`,
  );
}

function rgb565(rows) {
  const channel = (color, at, most) => Math.round((parseInt(color.slice(at, at + 2), 16) * most) / 255);
  const word = (color) => (channel(color, 1, 31) << 11) | (channel(color, 3, 63) << 5) | channel(color, 5, 31);
  return rows.map((row) => row.map((color) => (color === CLEAR ? -1 : word(color))));
}

const inSlot = (sprite, slot = 0) => `r.drawSprite(${sprite}, 0, 0, uint8_t{${slot}}, false)`;
const tinted = (name) => `r.drawSprite(frames::${name}, 0, 0, tints::${name})`;
const THREE = [CLEAR, "#000000", BODY, "#e04020"];
const spec = (options, more = {}) => ({ layout: "tight", exports: [{ format: "pixelroot32", ...options }], ...more });

test("each sprite has the least depth that is safe, and every pixel in every team", (t) => {
  const mono = [CLEAR, "#e04020"];
  const fifteen = [...THREE, ...Array.from({ length: 12 }, (_, at) => `#10${at.toString(16)}8ff`)];
  const cases = {
    Mono: [1, speckle("a", 5, 3, mono)],
    Word: [1, speckle("b", 16, 3, mono)],
    Blank: [1, paint(3, 2, () => CLEAR)],
    Wide: [2, speckle("c", 24, 2, mono)],
    Team: [2, speckle("d", 8, 3, [CLEAR, BODY])],
    Shared: [1, speckle("e", 8, 3, [CLEAR, BODY])],
    Three: [2, speckle("f", 13, 5, THREE)],
    Stride: [4, speckle("g", 11, 5, THREE)],
    Padded: [2, paint(8, 6, (x, y) => (x > 2 && y > 3 ? THREE[1 + (x % 3)] : CLEAR))],
    Most: [4, speckle("h", 255, 3, fifteen)],
  };
  const art = Object.fromEntries(Object.entries(cases).map(([name, [, picture]]) => [name, picture]));
  const frames = [{ name: "Shared", team: false }, { files: "*.png" }];
  const project = packed(t, spec({}, { frames, trim: true, dedupe: true }), art);
  const teams = [undefined, "red", "blue"];
  const all = Object.entries(cases).flatMap(([name, [bpp]]) => teams.map((team, slot) => ({ name, bpp, team, slot })));
  const draws = all.map(({ name, bpp, slot }) => (bpp === 1 ? tinted(`k${name}`) : inSlot(`frames::k${name}`, slot)));
  const sprites = drawn(project, draws);
  all.forEach(({ name, bpp, team }, at) => {
    const rows = rgb565(inTeam(pixels(art[name]), name === "Shared" ? undefined : team));
    assert.deepEqual(sprites[at], { bpp, rows }, `${name} in ${team}`);
  });
});

for (const bpp of [undefined, 4]) {
  test(`hearts with one outline stay apart, and fill a row, with bpp ${bpp}`, (t) => {
    const heart = (filled) => paint(7, 4, (x, y) => (x < y ? CLEAR : x < filled ? "#e04020" : "#303050"));
    const art = { empty: heart(0), half: heart(4), full: heart(7) };
    const project = packed(t, spec({ bpp, rows: { hearts: "{empty,half,full}" } }), art);
    const row = ["gfx::ui::UISpriteRow row", "rows::kHearts.applyTo(row)", "assert(row.unitsPerIcon == 2)"];
    const expected = Object.values(art).map((picture) => ({ bpp: bpp ?? 2, rows: rgb565(pixels(picture)) }));
    assert.deepEqual(drawn(project, row), expected);
  });
}

test("awkward names, timing, pivots, autotiles and a 1 bpp row compile and keep their values", (t) => {
  const art = Object.fromEntries(AWKWARD.map((name) => [name, speckle(name, 8, 4, THREE)]));
  Object.assign(art, { off: speckle("0", 8, 4, [CLEAR, "#e04020"]), on: speckle("1", 8, 4, [CLEAR, "#e04020"]) });
  const more = {
    frames: [
      { name: "class", pivot: [0.25, 1] },
      { files: "**/*.png" },
      { name: "t_{0..15}", copy: Array(16).fill("self") },
    ],
    anims: {
      "for\\\\": { frames: ["class", "on"], durations: [100, 300] },
      once: { frames: ["class", "on"], fps: 10, loop: false },
    },
    autotiles: { int: { kind: "edge16", frames: "t_{mask}" }, caps: { tiles: { "top left": "1up" } } },
  };
  const project = packed(t, spec({ rows: { lamp: ["off", "on"] } }, more), art);
  const shown = [
    ...[[99, "class"], [100, "on"], [400, "class"]].map(([ms, name]) => [`anims::kFor.at(${ms})`, name]),
    ["anims::kOnce.at(5000)", "on"],
    ["*autotiles::kInt[15]", "self"],
    ["autotiles::kCapsTopLeft", "1up"],
    ["frames::kNU00e9U65e5U672c", "né/日本"],
  ];
  const pivot = "static_assert(pivots::kClass.x == 2 && pivots::kClass.y == 4)";
  const sprites = drawn(project, [pivot, ...shown.map(([sprite]) => inSlot(sprite))]);
  assert.deepEqual(sprites.map(({ rows }) => rows), shown.map(([, name]) => rgb565(pixels(art[name]))));

  const lamps = packed(t, spec({ rows: { lamp: ["off", "on"] } }), { off: art.off, on: art.on });
  const expected = [art.off, art.on].map((picture) => ({ bpp: 1, rows: rgb565(pixels(picture)) }));
  assert.deepEqual(drawn(lamps, ["gfx::ui::UISpriteRow row", "rows::kLamp.applyTo(row)"]), expected);
});

test("the manual's snippet draws the example", (t) => {
  const project = example(t);
  const main = "int main() { gfx::ui::UISpriteRow row; gfx::Renderer renderer; setUp(row); draw(renderer, 200); }";
  const sheet = image(project, "sheets/sheet.red.png");
  const names = ["heart_empty", "heart_half", "heart_full", "scout_1", "key"];
  assert.deepEqual(
    run(project, snippet("pixelroot32", "cpp") + main).map(({ rows }) => rows),
    names.map((name) => rgb565(pixels(sheet, project.atlas.frames[name]))),
  );
});

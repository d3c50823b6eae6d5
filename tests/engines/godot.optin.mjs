// Godot 4 itself loads the export. Run: GODOT=/path/to/godot node --test tests/engines/godot.optin.mjs

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { CLEAR, Project, paint, snippet } from "../support.mjs";
import { AWKWARD, BODY, TERRAINS, example, inTeam, packed, pixels, speckle, tool } from "./native/support.mjs";
import { PANELS, packPanels } from "./panel-art.mjs";

const GODOT = process.env.GODOT;
assert.ok(GODOT, "set GODOT to the path of Godot 4.3 or later");

/** Godot exits with 0 after most errors, so its log is checked too. */
function godot(project, script, ...args) {
  project.write("project.godot", "config_version=5\n");
  project.write("script.gd", script);
  const kinds = ["CONFIG", "DATA", "CACHE"];
  const home = Object.fromEntries(kinds.map((kind) => [`XDG_${kind}_HOME`, project.path(".home")]));
  for (const step of [["--import"], ["--quit-after", "60", "--script", "script.gd", "--", ...args]]) {
    const { stdout, stderr } = tool(project, GODOT, ["--headless", ...step], home);
    assert.doesNotMatch(stdout + stderr, /ERROR/);
  }
  return JSON.parse(project.read("report.json"));
}

const report = (project, stem) => godot(project, fs.readFileSync(new URL("native/report.gd", import.meta.url)), stem);
const shown = ({ picture }) => pixels({ ...picture, data: Buffer.from(picture.hex, "hex") });

test("SpriteFrames keeps pixels, names, timing and pivots through trim and pages", (t) => {
  const art = Object.fromEntries(AWKWARD.map((name) => [name, speckle(name, 7, 5)]));
  art.class = paint(9, 8, (x, y) => (x >= 1 && x < 6 && y >= 4 && y < x + 3 ? BODY : CLEAR));
  const frames = [{ name: "class", pivot: [0.25, 1] }, { files: "**/*.png" }];
  const anims = {
    'go\\\\ "on"': { frames: ["class", "self"], durations: [100, 250] },
    blink: { frames: ["self", "self", "class"], durations: [16, 16, 20000], fps: 0.15 },
    once: { frames: ["self", "class"], fps: 5, loop: false },
  };
  const project = packed(t, { layout: "tight", trim: true, max_size: 14, frames, anims, exports: ["godot"] }, art);
  assert.ok(project.atlas.meta.pages.length > 1 && project.atlas.frames.class.trim);
  const loaded = report(project, "sheet.red").anims;
  const stills = AWKWARD.filter((name) => !["class", "self"].includes(name));
  assert.deepEqual(loaded.map(({ name }) => name).sort(), [...Object.keys(project.atlas.anims), ...stills].sort());
  for (const step of loaded.flatMap(({ steps }) => steps)) {
    assert.deepEqual(shown(step), inTeam(pixels(art[step.frame]), "red"), step.frame);
    assert.deepEqual(step.pivot, step.frame === "class" ? [0.25, 1] : [-1, -1]);
  }
  const timing = Object.keys(project.atlas.anims).map((wanted) => loaded.find(({ name }) => name === wanted));
  assert.deepEqual(
    timing.map(({ loop, steps }) => [loop, ...steps.map(({ frame, ms }) => `${frame} ${ms}`)]),
    [[true, "class 100", "self 250"], [true, "self 16", "self 16", "class 20000"], [false, "self 200", "class 200"]],
  );
});

test("TileSet cuts, names and animates its tiles, with gaps, pages and shared cells", (t) => {
  const art = Object.fromEntries(["w_0", "w_1", "w_2", "w_3", ...AWKWARD].map((name) => [name, speckle(name, 6, 4)]));
  Object.assign(art, { big: speckle("big", 15, 12), small: speckle("small", 3, 3), twin: art.self });
  const spec = {
    cell: [6, 4],
    columns: 3,
    margin: [2, 1],
    padding: [1, 2],
    extrude: 1,
    dedupe: true,
    max_size: 34,
    frames: ["w_{0..3}", { files: "**/*.png", size: "auto" }],
    anims: { water: { frames: "w_*", durations: [100, 200, 300, 50] }, scattered: { frames: ["self", "1up"] } },
    exports: ["godot"],
  };
  const project = packed(t, spec, art);
  assert.ok(project.atlas.meta.pages.length > 1);
  const { tiles } = report(project, "sheet.blue");
  assert.deepEqual(tiles.map(({ frame }) => frame).sort(), ["w_0", "big", "twin", ...AWKWARD].sort());
  for (const { frame, steps } of tiles) {
    const names = frame === "w_0" ? project.atlas.anims.water.frames : [frame];
    assert.deepEqual(steps.map(shown), names.map((name) => inTeam(pixels(art[name]), "blue")), frame);
  }
  assert.deepEqual(tiles[0].steps.map(({ ms }) => ms), spec.anims.water.durations);
});

test("the terrain brush picks each kind's tile for all 256 neighbourhoods", (t) => {
  const frames = ["floor", { name: "same_{0..15}", copy: Array(16).fill("floor") }];
  const autotiles = { ...TERRAINS, same: { kind: "edge16", frames: "same_{mask}" } };
  const project = packed(t, { cell: 8, max_size: 64, dedupe: true, frames, autotiles, exports: ["godot"] }, {});
  const has = (mask, ...points) => points.every((point) => (mask >> (point % 8)) & 1);
  const bits = (flags) => flags.reduce((sum, flag, bit) => sum + (flag << bit), 0);
  const edges = (mask) => bits([0, 2, 4, 6].map((side) => has(mask, side)));
  const corners = (mask) => bits([0, 2, 4, 6].map((side) => has(mask, side, side + 1, side + 2)));
  const keys = { edge16: edges, corner16: corners, blob47: (mask) => mask, same: edges };
  const masks = [...Array(256).keys()];
  const expected = Object.entries(keys).map(([map, key]) => masks.map((mask) => project.atlas[map][key(mask)]));
  assert.deepEqual(report(project, "sheet").painted, expected);
});

test("the manual's snippet plays and paints the example", (t) => {
  const project = example(t);
  project.write("level.gd", snippet("godot", "gdscript"));
  const script = `extends SceneTree
func _initialize():
\tvar level = load("res://level.gd").new()
\troot.add_child(level)
\tawait process_frame
\tvar corner = level.walls.get_cell_tile_data(Vector2i(1, 0)).get_custom_data("frame")
\tvar seen = [level.scout.is_playing(), level.scout.offset.y, corner]
\tFileAccess.open("res://report.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
\tquit()
`;
  assert.deepEqual(godot(project, script), [true, -4, "wall_12"]);
});

test("the manual's panels get their borders, from a stylebox and from metadata", (t) => {
  const project = packPanels(t, "godot");
  project.write("menu.gd", snippet("godot#Nine-slices", "gdscript"));
  const script = `extends SceneTree
func describe(box):
\tvar area = box.region_rect
\tvar place = [area.position.x, area.position.y, area.size.x, area.size.y]
\treturn [box.texture.resource_path, place, range(4).map(box.get_texture_margin), range(4).map(box.get_margin)]
func _initialize():
\tvar menu = load("res://menu.gd").new()
\troot.add_child(menu)
\tawait process_frame
\tvar boxes = [menu.panel.get_theme_stylebox("panel"), load("res://sheets/sheet.ui_bar__.stylebox.tres")]
\tvar seen = boxes.map(describe) + [range(4).map(menu.patch.get_patch_margin)]
\tFileAccess.open("res://report.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
\tquit()
`;
  const { frames } = JSON.parse(project.read("sheets/sheet.json"));
  const box = (name, image) => {
    const [{ x, y, w, h }, { borders }] = [frames[name], PANELS[name]];
    return [`res://sheets/${image}`, [x, y, w, h], borders, borders];
  };
  const expected = [box("panel", "sheet.red.png"), box("ui/Bar é", "sheet.png"), PANELS.panel.borders];
  assert.deepEqual(godot(project, script), expected);
});

test("a stylebox has the guides' content as its margins", (t) => {
  const isMark = (x, y) => (y === 0 && x === 3) || (x === 0 && y === 4) || (y === 9 && x > 1 && x < 6);
  const art = { "box.9": paint(10, 10, (x, y) => (isMark(x, y) ? "#000000" : x % 9 && y % 9 ? BODY : CLEAR)) };
  const spec = { layout: "tight", frames: [{ files: "*.png", nine_slice: "guides" }], exports: ["godot"] };
  const script = `extends SceneTree
func _initialize():
\tvar box = load("res://sheet.box.stylebox.tres")
\tvar seen = range(4).map(box.get_margin)
\tFileAccess.open("res://report.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
\tquit()
`;
  assert.deepEqual(godot(packed(t, spec, art), script), [1, 3, 3, 4]);
});

test("Godot compiles the shader of docs/shaders.md", (t) => {
  const project = new Project(t);
  const page = fs.readFileSync(new URL("../../docs/shaders.md", import.meta.url), "utf8");
  project.write("teams.gdshader", page.match(/^```gdshader\n(.*?)^```/ms)[1]);
  const script = `extends SceneTree
func _init():
\tvar names = load("res://teams.gdshader").get_shader_uniform_list().map(func(uniform): return uniform.name)
\tFileAccess.open("res://report.json", FileAccess.WRITE).store_string(JSON.stringify(names))
\tquit()
`;
  assert.deepEqual(godot(project, script).sort(), ["row", "table"]);
});

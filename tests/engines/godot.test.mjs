// Godot 4 itself loads the export. GODOT is its path, and .ci/godot can install it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { CLEAR, Project, REPO, paint, snippet } from "../support.mjs";
import { ATTACK, DATA, FIRED, ODD, packHero } from "./game-art.mjs";
import { AWKWARD, BODY, TERRAINS, example, image, inTeam, packed, pixels, speckle, tool } from "./native/support.mjs";
import { PANELS, packPanels } from "./panel-art.mjs";

const GODOT = process.env.GODOT;
assert.ok(GODOT, "set GODOT to the path of Godot 4.3 or later");

function homeIn(project) {
  return Object.fromEntries(["CONFIG", "DATA", "CACHE"].map((kind) => [`XDG_${kind}_HOME`, project.path(".home")]));
}

/** Godot exits with 0 after most errors, so its log is checked too. */
function godot(project, script, ...args) {
  if (!fs.existsSync(project.path("project.godot"))) project.write("project.godot", "config_version=5\n");
  project.write("script.gd", script);
  for (const step of [["--import"], ["--quit-after", "60", "--script", "script.gd", "--", ...args]]) {
    const { stdout, stderr } = tool(project, GODOT, ["--headless", ...step], homeIn(project));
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

test("the shader of docs/shaders.md recolours exactly, with HDR 2D too", (t) => {
  const project = new Project(t);
  const page = fs.readFileSync(new URL("../../docs/shaders.md", import.meta.url), "utf8");
  project.write("project.godot", "config_version=5\n");
  project.write("teams.gdshader", page.match(/^```gdshader\n(.*?)^```/ms)[1]);
  // In linear light, the two dark colours are very near to each other.
  project.png("sheet.png", paint(4, 1, (x) => ["#030303", "#040303", "#6a6a6a", "#c80a0a"][x]));
  project.png("table.png", paint(2, 2, (x, y) => [["#030303", "#6a6a6a"], ["#0000c8", "#14b43c"]][y][x]));
  project.write("script.gd", `extends SceneTree
func _initialize():
\tfor is_hdr in [false, true]:
\t\tvar view = SubViewport.new()
\t\tview.use_hdr_2d = is_hdr
\t\tview.render_target_update_mode = SubViewport.UPDATE_ALWAYS
\t\tvar sprite = Sprite2D.new()
\t\tsprite.centered = false
\t\tsprite.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
\t\tsprite.texture = ImageTexture.create_from_image(Image.load_from_file("sheet.png"))
\t\tsprite.material = ShaderMaterial.new()
\t\tsprite.material.shader = load("res://teams.gdshader")
\t\tsprite.material.set_shader_parameter("table", ImageTexture.create_from_image(Image.load_from_file("table.png")))
\t\tsprite.material.set_shader_parameter("row", 1)
\t\tview.add_child(sprite)
\t\troot.add_child(view)
\t\tawait RenderingServer.frame_post_draw
\t\tawait RenderingServer.frame_post_draw
\t\tvar image = view.get_texture().get_image()
\t\tfor x in 4:
\t\t\tvar color = image.get_pixel(x, 0)
\t\t\tprint("#", (color.linear_to_srgb() if is_hdr else color).to_html(false))
\tquit()
`);
  // Only the Vulkan renderers draw HDR 2D in linear light.
  const flags = ["--audio-driver", "Dummy", "--rendering-driver", "vulkan", "--script", "script.gd"];
  const { stdout } = tool(project, "xvfb-run", ["-a", GODOT, ...flags], homeIn(project));
  const expected = ["#0000c8", "#040303", "#14b43c", "#c80a0a"];
  assert.match(stdout, /^Vulkan /m);
  assert.deepEqual(stdout.match(/^#\w+$/gm), [...expected, ...expected]);
});

/** A script whose `body` sets `seen`. Godot's own JSON leaves most control characters unescaped. */
const reporting = (body) => `extends SceneTree
func _initialize():
\tvar seen = []
${body.trim().replace(/^ */gm, "\t")}
\tvar text = JSON.stringify(seen, "", false, true).replace(char(1), "\\\\u0001")
\tFileAccess.open("res://report.json", FileAccess.WRITE).store_string(text)
\tquit()
`;

test("the manual's sprite fires each event with its boxes, and metadata keeps points and data", (t) => {
  const project = packHero(t, { layout: "tight", trim: true, max_size: 32, exports: ["godot"] });
  project.write("hero.gd", snippet("godot#Boxes, points, events and data"));
  const script = reporting(`
    var hero = load("res://hero.gd").new()
    var fired = []
    hero.happened.connect(func(event, boxes): fired.append([event, boxes.keys(), boxes.values().map(var_to_str)]))
    root.add_child(hero)
    await process_frame
    for step in [1, 2, 3]: hero.frame = step
    var frames = hero.sprite_frames
    var hand = frames.get_frame_texture("attack", 0).get_meta("points").hand
    seen = [fired, [hand.x, hand.y], frames.get_frame_texture("attack", 1).get_meta("data"), frames.get_meta("data")]`);
  const fired = FIRED.map(({ name, frame: { boxes = {} } }) => [
    name,
    Object.keys(boxes),
    Object.values(boxes).map((box) => `Rect2(${box.join(", ")})`),
  ]);
  assert.deepEqual(godot(project, script), [fired, [12, 5], DATA, { attack: ATTACK.data }]);
});

test("a tile collides where its boxes are, each on its own layer, also when it is flipped or large", (t) => {
  const frames = [
    { name: "ledge", boxes: { solid: [1, 0, 2, 3], [ODD]: [4, 3, 3, 2] }, points: { lamp: [1, 2] }, data: DATA },
    { name: "big", size: [15, 5], boxes: { solid: [4, 1, 6, 2] }, data: 3 },
  ];
  const project = packed(t, { cell: [7, 5], padding: 1, frames, exports: ["godot"] }, {});
  const script = reporting(`
    var map = TileMapLayer.new()
    map.tile_set = load("res://sheet.tileset.tres")
    map.set_cell(Vector2i(0, 0), 0, Vector2i(0, 0))
    map.set_cell(Vector2i(0, 1), 0, Vector2i(0, 0), TileSetAtlasSource.TRANSFORM_FLIP_H)
    map.set_cell(Vector2i(0, 2), 0, Vector2i(1, 0))
    root.add_child(map)
    for tick in 3: await physics_frame
    var query = PhysicsPointQueryParameters2D.new()
    var space = map.get_world_2d().direct_space_state
    var hits = func(at, mask): query.position = at; query.collision_mask = mask; return space.intersect_point(query)
    var mark = func(at): return "#" if hits.call(at, 1) else "~" if hits.call(at, 2) else "."
    var row = func(y): return "".join(range(7).map(func(x): return mark.call(Vector2(x + 0.5, y + 0.5))))
    var tile = map.get_cell_tile_data(Vector2i(0, 0))
    seen = [range(15).map(row), map.tile_set.get_meta("physics"), tile.get_custom_data("data")]
    seen += [var_to_str(tile.get_custom_data("boxes").solid), var_to_str(tile.get_custom_data("points").lamp)]
    seen += [map.get_cell_tile_data(Vector2i(0, 2)).get_custom_data("data")]`);
  const ledge = [".##....", ".##....", ".##....", "....~~~", "....~~~"];
  // Godot centres a large tile on its cell.
  const big = [".......", "######.", "######.", ".......", "......."];
  const rows = [...ledge, ...ledge.map((row) => [...row].reverse().join("")), ...big];
  const customData = [DATA, "Rect2(1, 0, 2, 3)", "Vector2(1, 2)", { value: 3 }];
  assert.deepEqual(godot(project, script), [rows, ["solid", ODD], ...customData]);
});

test("sprites, tiles and panels get a CanvasTexture with their page's normal and specular maps", (t) => {
  const art = Object.fromEntries(["a", "a_n", "a_s", "b"].map((name) => [name, speckle(name, 8, 8)]));
  const companions = { normal: { suffix: "_n" }, specular: { suffix: "_s" } };
  const frames = ["a", { name: "b", nine_slice: 2 }];
  const project = packed(t, { cell: 8, max_size: 8, frames, companions, exports: ["godot"] }, art);
  const script = reporting(`
    var frames = load("res://sheet.red.frames.tres")
    var textures = [frames.get_frame_texture("a", 0).atlas, frames.get_frame_texture("b", 0).atlas]
    textures += [load("res://sheet.red.tileset.tres").get_source(1).texture]
    textures += [load("res://sheet.red.b.stylebox.tres").texture]
    var file = func(texture): return texture.resource_path.get_file()
    for lit in textures: seen.append([lit.diffuse_texture, lit.normal_texture, lit.specular_texture].map(file))`);
  const page = (stem) => ["red", "normal", "specular"].map((name) => `${stem}.${name}.png`);
  assert.deepEqual(godot(project, script), [page("sheet"), ...Array(3).fill(page("sheet.page1"))]);
});

test("the example's scene plays the sheets beside its Aseprite files", (t) => {
  const project = new Project(t);
  fs.cpSync(`${REPO}/examples/godot`, project.folder, { recursive: true });
  const script = `extends SceneTree
func _initialize() -> void:
\tvar scene: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
\troot.add_child(scene)
\tawait process_frame
\tvar playing := scene.get_children().map(func(actor): return [actor.animation, actor.is_playing()])
\tFileAccess.open("res://report.json", FileAccess.WRITE).store_string(JSON.stringify(playing))
\tquit()
`;
  assert.deepEqual(godot(project, script), [["walk", true], ["fly", true]]);

  const { anims } = report(project, "actors/knight/knight");
  const played = anims.map(({ name, loop, steps }) => [name, loop, steps.length]).sort();
  assert.deepEqual(played, [["idle", true, 2], ["strike", false, 3], ["walk", true, 4]]);
  const last = anims.find(({ name }) => name === "strike").steps[2];
  assert.deepEqual(shown(last), pixels(image(project, "actors/knight/knight.png"), { x: 32, y: 32, w: 16, h: 16 }));
  assert.deepEqual([last.ms, last.pivot], [200, [6 / 16, 15 / 16]]);
});

test("a resource in another folder finds its image", (t) => {
  const art = { a: speckle("a", 16, 16) };
  const exports = [{ format: "godot", file: "../game/hero.frames.tres" }];
  const project = packed(t, { out: "art", atlas: "../sheet.json", exports }, art);
  assert.deepEqual(shown(report(project, "game/hero").anims[0].steps[0]), pixels(art.a));
});

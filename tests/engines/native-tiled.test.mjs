// Tiled itself loads the tilesets and draws maps with them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { CLEAR, RED, paint, snippet } from "../support.mjs";
import { ATTACK, DATA, FIRED, GEOMETRY, packHero } from "./game-art.mjs";
import { AWKWARD, BITS, TERRAINS, example, image, inTeam, packed, pixels, speckle, tool } from "./native/support.mjs";

const CELL = [6, 4];

function qt(project, program, args) {
  const home = { XDG_CONFIG_HOME: project.folder, XDG_DATA_HOME: project.folder, XDG_RUNTIME_DIR: project.folder };
  tool(project, program, args, { QT_QPA_PLATFORM: "offscreen", ...home });
}

function properties(owner) {
  return Object.fromEntries((owner.properties ?? []).map(({ name, value }) => [name, value]));
}

/** The tileset as Tiled understood it. */
function load(project, file = "sheet.tsx") {
  qt(project, "tiled", ["--export-tileset", "json", file, "loaded.json"]);
  const tileset = JSON.parse(project.read("loaded.json"));
  return { ...tileset, tiles: tileset.tiles.map((tile) => ({ ...tile, ...properties(tile) })) };
}

function rasterise(project, map, options = []) {
  project.write("map.tmx", map);
  qt(project, "tmxrasterizer", ["--no-smoothing", ...options, "map.tmx", "map.png"]);
  return image(project, "map.png");
}

/** Draws tiles, `width` to a row. */
function draw(project, file, ids, { width = ids.length, ms = 0 } = {}) {
  const size = `width="${width}" height="${ids.length / width}"`;
  const map = `<map version="1.8" orientation="orthogonal" ${size} tilewidth="${CELL[0]}" tileheight="${CELL[1]}">
    <tileset firstgid="1" source="${file}"/>
    <layer name="a" ${size}><data encoding="csv">${ids.map((id) => id + 1)}</data></layer></map>`;
  return rasterise(project, map, ms ? ["--advance-animations", `${ms}`] : []);
}

const tiles = (names) => Object.fromEntries(names.map((name) => [name, speckle(name, ...CELL)]));

for (const layout of [
  {},
  { margin: 2, padding: 1, extrude: 1 },
  { margin: 9 },
  { padding: 1, power_of_two: true },
  { max_size: [18, 8] },
]) {
  test(`each named tile draws its frame in each team, with ${JSON.stringify(layout)}`, (t) => {
    const art = tiles(AWKWARD);
    const project = packed(t, { cell: CELL, columns: 3, exports: ["tiled"], ...layout }, art);
    const seen = [];
    for (const page of project.atlas.meta.pages) {
      for (const team of [undefined, "red"]) {
        const file = (team ? page.variants[team] : page.image).replace(/png$/, "tsx");
        const tileset = load(project, file);
        assert.match(project.read(file).toString(), new RegExp(`"${tileset.tilecount}" columns="${tileset.columns}"`));
        const drawn = draw(project, file, tileset.tiles.map((tile) => tile.id));
        tileset.tiles.forEach(({ frame }, at) => {
          assert.deepEqual(pixels(drawn, { x: at * CELL[0], w: CELL[0] }), inTeam(pixels(art[frame]), team), frame);
          seen.push(frame);
        });
      }
    }
    assert.deepEqual(seen.sort(), [...AWKWARD, ...AWKWARD].sort());
  });
}

test("animations that start on one frame each get a tile, and play", (t) => {
  const art = tiles(["a", "b", "c"]);
  const anims = {
    "<one>": { frames: ["a", "b"], durations: [100, 300] },
    two: { frames: ["a", "c"], fps: 6, loop: false },
    twin: { frames: ["a", "b"], durations: [100, 300] },
    still: { frames: "a" },
  };
  const project = packed(t, { cell: CELL, anims, exports: ["tiled"] }, art);
  const tileset = load(project);
  assert.deepEqual(Object.keys(anims).map((name) => properties(tileset)[`animation:${name}`]), [0, 2, 0, 0]);
  const text = project.read("sheet.tsx").toString();
  assert.match(text, /<frame tileid="0" duration="167"\/>\s*<frame tileid="2" duration="167"\/>/);
  assert.deepEqual([tileset.tiles[2].animation, tileset.tiles[2].loop], ["two", false]);
  for (const [id, ms, frame] of [[0, 50, "a"], [0, 150, "b"], [0, 450, "a"], [2, 150, "a"], [2, 200, "c"]]) {
    assert.deepEqual(pixels(draw(project, "sheet.tsx", [id], { ms })), pixels(art[frame]), `${id} at ${ms}`);
  }
});

test("a frame of several cells is put together from its parts, which animate together", (t) => {
  const art = { ...tiles(["a"]), big_0: speckle("0", 12, 8), big_1: speckle("1", 12, 8) };
  const frames = ["a", { name: "big_{0,1}", size: [12, 8], pivot: [0.25, 1] }];
  const anims = { big: { frames: "big_*", fps: 10 } };
  const project = packed(t, { cell: CELL, columns: 3, frames, anims, exports: ["tiled"] }, art);
  const parts = load(project).tiles.filter((tile) => tile.frame === "big_0");
  assert.deepEqual(parts.map((tile) => `${tile.part_x},${tile.part_y}`), ["0,0", "1,0", "0,1", "1,1"]);
  assert.deepEqual([parts[0].pivot_x, parts[0].pivot_y], [0.25, 1]);
  const at = (ms) => pixels(draw(project, "sheet.tsx", parts.map((tile) => tile.id), { width: 2, ms }));
  assert.deepEqual([at(0), at(150)], [pixels(art.big_0), pixels(art.big_1)]);
});

test("each kind of autotile is a Wang set whose tiles join what their masks say", (t) => {
  const project = packed(t, { cell: 8, frames: ["floor"], autotiles: TERRAINS, exports: ["tiled"] }, {});
  const tileset = load(project);
  const sets = tileset.wangsets.map((set) => `${set.name} ${set.type} ${set.colors.length} ${set.wangtiles.length}`);
  assert.deepEqual(sets, ["edge16 edge 1 15", "corner16 corner 1 15", "blob47 mixed 1 46"]);
  for (const { name, wangtiles } of tileset.wangsets) {
    for (const { tileid, wangid } of wangtiles) {
      const mask = wangid.reduce((sum, color, point) => sum + color * (BITS[name][point] || 1000), 0);
      assert.equal(tileset.tiles.find((tile) => tile.id === tileid).frame, `${name}_${mask}`);
    }
  }
});

test("the manual's map draws the example", (t) => {
  const project = example(t);
  const drawn = rasterise(project, snippet("tiled", "xml"));
  const sheet = image(project, "sheets/sheet.red.png");
  ["scout_0", "water_0", "key"].forEach((name, at) => {
    assert.deepEqual(pixels(drawn, { x: at * 8, w: 8 }), pixels(sheet, project.atlas.frames[name]));
  });
});

test("boxes and points are a tile's objects, and events and data are JSON in properties", (t) => {
  const tileset = load(packHero(t, { exports: ["tiled"] }), "sheets/sheet.red.tsx");
  for (const [frame, { boxes = {}, points = {} }] of Object.entries(GEOMETRY)) {
    const objects = tileset.tiles.find((tile) => tile.frame === frame).objectgroup?.objects ?? [];
    const seen = objects.map(({ type, name, x, y, width, height, point }) =>
      point ? [type, name, x, y] : [type, name, x, y, width, height],
    );
    const listed = (type, all) => Object.entries(all).map(([name, numbers]) => [type, name, ...numbers]);
    assert.deepEqual(seen, [...listed("box", boxes), ...listed("point", points)]);
  }
  assert.deepEqual(JSON.parse(tileset.tiles.find((tile) => tile.frame === "hero_1").data), DATA);
  const { "events:attack": events, "data:attack": data } = properties(tileset);
  assert.deepEqual(JSON.parse(events), FIRED.map(({ step, name }) => ({ step, name })));
  assert.deepEqual(JSON.parse(data), ATTACK.data);
});

test("the manual's code finds the objects where Tiled draws them, on mirrored copies and flipped tiles", async (t) => {
  const isInBox = (x, y) => x >= 1 && x < 4 && y >= 2 && y < 4;
  const art = { a: paint(8, 8, (x, y) => (isInBox(x, y) ? RED : x === 6 && y === 0 ? "#0000c8" : CLEAR)) };
  const frames = [
    { name: "a", boxes: { solid: [1, 2, 3, 2] }, points: { lamp: [6, 0] } },
    { name: "mirrored", copy: "a", flip: "x" },
    { name: "turned", copy: "a", rotate: 90 },
  ];
  const project = packed(t, { cell: 8, frames, exports: ["tiled"] }, art);
  const gids = [1, 2, 3].flatMap((id) => [...Array(8).keys()].map((flags) => flags * 2 ** 29 + id));
  const size = `width="${gids.length}" height="1"`;
  const drawn = rasterise(project, `<map version="1.8" orientation="orthogonal" ${size} tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="sheet.tsx"/>
    <layer name="a" ${size}><data encoding="csv">${gids}</data></layer></map>`);
  qt(project, "tiled", ["--export-map", "json", "--embed-tilesets", "map.tmx", "map.json"]);
  project.write("objects.mjs", snippet("tiled#Boxes and points"));
  const { objectsOf } = await import(pathToFileURL(project.path("objects.mjs")).href);
  const map = JSON.parse(project.read("map.json"));
  assert.deepEqual(map.layers[0].data, gids);
  gids.forEach((gid, at) => {
    const objects = objectsOf(map, gid);
    const nameAt = (px, py) => objects.find(({ x, y, w, h }) => px >= x && px < x + w && py >= y && py < y + h)?.name;
    const expected = paint(8, 8, (x, y) => ({ solid: RED, lamp: "#0000c8" })[nameAt(x, y)] ?? CLEAR);
    assert.deepEqual(pixels(drawn, { x: at * 8, w: 8 }), pixels(expected), gid.toString(16));
  });
});

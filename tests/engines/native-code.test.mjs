// tsc and rustc compile the `typescript` and `bevy` exports, and the results are run.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { CLEAR, REPO, paint, snippet } from "../support.mjs";
import { ATTACK, FIRED, GEOMETRY, packHero } from "./game-art.mjs";
import { AWKWARD, BODY, example, packed, speckle, tool } from "./native/support.mjs";

const EXPORTS = ["typescript", "bevy"];

function tsc(project, file) {
  project.json("package.json", { type: "module" });
  const options = "--strict --skipLibCheck --target es2022 --module nodenext".split(" ");
  tool(project, process.execPath, [path.join(REPO, "node_modules/typescript/bin/tsc"), ...options, file]);
}

function rustc(project, ...args) {
  tool(project, "rustc", ["--edition", "2024", "--deny", "warnings", ...args]);
}

function awkward(t) {
  const art = Object.fromEntries(AWKWARD.map((name) => [name, speckle(name, 6, 4)]));
  art.class = paint(8, 8, (x, y) => (x >= 1 && x < 5 && y >= 4 && y < 6 ? BODY : CLEAR));
  const spec = {
    layout: "tight",
    trim: true,
    frames: [{ name: "class", pivot: [0.5, 1] }, { files: "**/*.png" }],
    anims: {
      'type "1"': { frames: ["class", "self"], durations: [100, 300] },
      "self-": { frames: ["class", "1up"], fps: 8, loop: false },
    },
    autotiles: { "my caps": { tiles: { '"top"': "__proto__" } } },
    exports: EXPORTS,
  };
  return packed(t, spec, art);
}

test("TypeScript holds the atlas, and a wrong name does not compile", async (t) => {
  const project = awkward(t);
  const uses = Object.entries({ FrameName: "class", AnimName: "self-", VariantName: "red" }).flatMap(([type, name]) => [
    `export const good${type}: sheet.${type} = "${name}";`,
    "// @ts-expect-error",
    `export const bad${type}: sheet.${type} = "${name}x";`,
  ]);
  project.write("main.ts", ['import * as sheet from "./sheet.js";', ...uses].join("\n"));
  tsc(project, "main.ts");
  const sheet = await import(pathToFileURL(project.path("sheet.js")).href);
  const frames = Object.entries(project.atlas.frames).map(([name, frame]) => [name, { page: 0, ...frame }]);
  assert.equal(frames.length, AWKWARD.length);
  assert.deepEqual(Object.entries(sheet.frames), frames);
  assert.deepEqual(sheet.anims, {
    'type "1"': { frames: ["class", "self"], durations: [100, 300], loop: true },
    "self-": { frames: ["class", "1up"], durations: [125, 125], loop: false },
  });
  assert.deepEqual(sheet.autotiles, { "my caps": { '"top"': "__proto__" } });
  assert.equal(sheet.pages[0].variants.blue, "sheet.blue.png");
});

test("Rust holds the rectangles, anchors and timing", (t) => {
  const project = awkward(t);
  project.write(
    "main.rs",
    `mod sheet;
    use sheet::{Frame::*, *};
    fn main() {
        assert_eq!([99.0, 100.0, 400.0].map(|ms| anims::TYPE_1.at(ms)), [Class, Self_, Class]);
        assert_eq!([124.0, 9999.0].map(|ms| anims::SELF.at(ms)), [Class, _1up]);
        assert_eq!(ANCHORS[Class as usize], [0.25, -1.5]);
        assert_eq!((autotiles::MY_CAPS, variants::BLUE), ([("\\"top\\"", Proto)], "sheet.blue.png"));
        print!("{RECTS:?}");
        eprint!("{:?}", INFO.map(|info| info.name.as_bytes()));
    }`,
  );
  rustc(project, "main.rs");
  tool(project, "rustfmt", ["--check", "sheet.rs"]);
  const rects = Object.values(project.atlas.frames).map(({ x, y, w, h }) => [x, y, x + w, y + h]);
  const { stdout, stderr } = tool(project, project.path("main"), []);
  assert.deepEqual(JSON.parse(stdout), rects);
  const names = JSON.parse(stderr).map((bytes) => Buffer.from(bytes).toString());
  assert.deepEqual(names, Object.keys(project.atlas.frames));
});

test("both hold nine-slices and odd boxes, events and data", async (t) => {
  const data = JSON.parse('{"__proto__": {"a": "*/\\u2028\\""}, "": [1.5, null, {}], "1.0": "1.0"}');
  const marks = { boxes: { 'a "hit"': [-1, 2, 3, 4] }, points: { p: [5, 6] } };
  const frames = [{ name: "a", nine_slice: [1, 2, 3, 4], ...marks, data }];
  const anims = { go: { frames: "a", events: { "\\": 0 }, data: 7 } };
  const project = packed(t, { frames, anims, exports: EXPORTS }, {});
  tsc(project, "sheet.ts");
  const sheet = await import(pathToFileURL(project.path("sheet.js")).href);
  assert.deepEqual(sheet.frames.a, { ...project.atlas.frames.a, page: 0, data });
  project.write(
    "main.rs",
    `mod sheet;
    fn main() {
        let (a, go) = (sheet::Frame::A.info(), sheet::anims::GO);
        assert_eq!((a.size, a.nine_slice), ([16, 16], Some([1, 2, 3, 4])));
        assert_eq!((a.boxes, a.points), (&[("a \\"hit\\"", [-1, 2, 3, 4])][..], &[("p", [5, 6])][..]));
        assert_eq!((go.events, go.data), (&[(0, "\\\\")][..], Some("7")));
        print!("{}", a.data.unwrap());
    }`,
  );
  rustc(project, "main.rs");
  assert.deepEqual(JSON.parse(tool(project, project.path("main"), []).stdout), data);
});

test("both compile for a sheet with no animation, autotile or variant", (t) => {
  const project = packed(t, { frames: ["a"], variants: [], exports: EXPORTS }, {});
  tsc(project, "sheet.ts");
  rustc(project, "--crate-type", "lib", "sheet.rs");
});

test("the manual's snippets work with the example", (t) => {
  const project = example(t);
  project.write("main.ts", snippet("typescript"));
  tsc(project, "main.ts");
  const prettier = path.join(REPO, "node_modules/prettier/bin/prettier.cjs");
  tool(project, process.execPath, [prettier, "--check", "--use-tabs", "--single-quote", "sheets/sheet.ts"]);
  project.write("main.rs", snippet("bevy"));
  rustc(project, "--crate-type", "lib", path.join(REPO, "tests/engines/native/bevy.rs"));
  rustc(project, "--extern", "bevy=libbevy.rlib", "main.rs");

  project.write("names.jinja", snippet("templates", "jinja"));
  const exports = [{ format: "template", template: "names.jinja", ext: "h" }];
  project.json("bakesheet.json", { frames: ["a", "ui/b-1"], exports });
  project.run("pack");
  assert.equal(project.read("sheet.h").toString(), '#define A 0, 0, 0 // "a"\n#define UI_B_1 16, 0, 0 // "ui/b-1"\n');
});

test("TypeScript holds boxes, points, events and data", async (t) => {
  const project = packHero(t, { exports: [EXPORTS[0]] });
  tsc(project, "sheets/sheet.ts");
  const { frames, anims } = await import(pathToFileURL(project.path("sheets/sheet.js")).href);
  for (const [name, geometry] of Object.entries(GEOMETRY)) {
    const { x, y, w, h } = project.atlas.frames[name];
    assert.deepEqual(frames[name], { page: 0, x, y, w, h, ...geometry });
  }
  assert.deepEqual(anims.attack.events, FIRED.map(({ step, name }) => ({ step, name })));
  assert.deepEqual(anims.attack.data, ATTACK.data);
});

test("the manual's template lists boxes and events", (t) => {
  const project = example(t);
  project.write("game.jinja", snippet("templates#Boxes, points, events and data"));
  const frames = ["a", { name: "b", boxes: { 'a "hit"': [1, 2, 3, 4] } }];
  const anims = { idle: { frames: "a" }, go: { frames: ["a", "b"], events: { swing: 1 } } };
  const exports = [{ format: "template", template: "game.jinja", ext: "h" }];
  project.json("bakesheet.json", { frames, anims, exports });
  project.run("pack");
  assert.equal(project.read("sheet.h").toString(), 'BOX("b", "a \\"hit\\"", 1, 2, 3, 4)\nEVENT("go", 1, "swing")\n');
});

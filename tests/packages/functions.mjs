import assert from "node:assert/strict";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { REPO } from "../support.mjs";
import { LAUNCHER, MODULES, NpmProject } from "./installed.mjs";

const require = createRequire(MODULES);
const { BakesheetError, check, pack } = require("bakesheet");

test("pack and check give the command's JSON", async (t) => {
  const project = new NpmProject(t);
  project.json("-art/bakesheet.json", { frames: ["coin"] });
  const options = { cwd: project.folder, path: "-art", flags: ["--out", "out"] };
  const files = ["out/sheet.png", "out/sheet.json"];
  assert.deepEqual(await check(options), { stale: files, diagnostics: [] });
  assert.deepEqual(await pack(options), { written: files, unchanged: [], removed: [], diagnostics: [] });
  assert.deepEqual((await check({ ...options, path: ["-art"] })).stale, []);
});

test("errors, denied lints and wrong options reject", async (t) => {
  const project = new NpmProject(t);
  const cwd = project.folder;
  project.json("bakesheet.json", { frames: ["coin"] });
  await assert.rejects(check({ cwd, flags: ["--deny", "placeholder"] }), { exitCode: 1, message: /no art yet/ });
  await assert.rejects(pack({ cwd, flags: ["--nonsense"] }), { exitCode: 2, message: /--nonsense/ });
  await assert.rejects(pack({ cwd, out: "x" }), /no option `out`/);
  await assert.rejects(pack({ cwd, flags: "--force" }), /must be a list/);
  await assert.rejects(pack("art"), /takes an object/);
  await assert.rejects(pack({ cwd: project.path("nowhere") }), /does not exist/);
  project.write("bakesheet.json", '{\n"colums": 3 }');
  const error = await pack({ cwd }).catch((error) => error);
  assert.ok(error instanceof BakesheetError);
  assert.deepEqual([error.diagnostics[0].code, error.diagnostics[0].line], ["unknown-key", 2]);
});

test("the schemas are the program's", (t) => {
  const project = new NpmProject(t);
  for (const kind of ["spec", "palette", "atlas"]) {
    const printed = JSON.parse(project.exec([LAUNCHER, "schema", kind]).stdout);
    assert.deepEqual(require(`bakesheet/schemas/${kind}.schema.json`), printed);
  }
});

test("the types take a real atlas, have the schema's keys, and refuse mistakes", (t) => {
  const project = new NpmProject(t);
  project.write("sheet.json", JSON.stringify(require(path.join(REPO, "examples/maze/sheets/sheet.json"))));
  const top = require("bakesheet/schemas/atlas.schema.json").properties;
  const keysOf = Object.entries({
    Atlas: top,
    AtlasFrame: top.frames.additionalProperties.properties,
    AtlasAnimation: top.anims.additionalProperties.properties,
    AtlasMeta: top.meta.properties,
    AtlasPage: top.meta.properties.pages.items.properties,
  }).map(([type, keys]) => {
    const each = Object.keys(keys).map((key) => `${key}: 0`);
    return `({ ${each} }) satisfies Record<keyof import("bakesheet").${type}, 0>;`;
  });
  project.write(
    "use.ts",
    `import { type Atlas, check, pack } from "bakesheet";
    import bakesheet from "bakesheet/vite";
    import type { UserConfig } from "vite";
    import sheet from "./sheet.json" with { type: "json" };
    const atlas: Atlas<"walls"> = sheet;
    atlas.frames[atlas.walls[5]].x satisfies number;
    (await pack({ path: ["a", "b"] })).written satisfies string[];
    ({ plugins: [bakesheet({ path: "art", flags: ["--trim"] })] }) satisfies UserConfig;
    // @ts-expect-error
    atlas.floors;
    // @ts-expect-error
    (await check()).written;
    // @ts-expect-error
    bakesheet({ flags: "--trim" });
    ${keysOf.join("\n")}`,
  );
  const flags = "--strict --noEmit --skipLibCheck --resolveJsonModule --module nodenext use.ts";
  project.exec([path.join(REPO, "node_modules/.bin/tsc"), ...flags.split(" ")]);
});

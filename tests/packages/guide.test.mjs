// Follows docs/guide.md as its reader does: runs its commands, pastes its text, and plays its game.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { BINARY, GREY, Project, RED, REPO, launchChromium, openPage, paint, shows, solid } from "../support.mjs";

const browser = await launchChromium();
const SECTIONS = fs.readFileSync(path.join(REPO, "docs/guide.md"), "utf8").split(/^## /m);

function blocks(step, language) {
  const section = SECTIONS.find((text) => text.startsWith(`${step}. `));
  return [...section.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map((found) => found[1]);
}

/** The arguments of each command in a step. */
function commands(step) {
  const lines = blocks(step, "sh").flatMap((block) => block.trim().split("\n"));
  assert.ok(lines.length > 0 && lines.every((line) => line.startsWith("bakesheet ")), lines.join("\n"));
  return lines.map((line) => line.slice("bakesheet ".length));
}

test("each step of the guide works", async (t) => {
  const game = new Project(t);
  const run = (step) => commands(step).map((line) => game.run(line));
  const pasteAbove = (file, start, text) => game.write(file, String(game.read(file)).replace(start, text + start));

  run(1);
  run(2);
  const listed = [...SECTIONS[2].matchAll(/^\| `(.+?)`/gm)].map((found) => found[1]);
  assert.deepEqual([listed.length, listed.filter((file) => !fs.existsSync(game.path(file)))], [5, []]);

  const watch = spawn(BINARY, commands(3)[0].split(" "), { cwd: game.folder, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => watch.kill());
  let said = "";
  while (!/http:\/\/\S+\s/.test(said)) said += (await once(watch.stdout, "data"))[0];
  assert.equal((await fetch(said.match(/http:\/\/\S+/)[0])).status, 200);
  watch.kill();
  await once(watch, "exit");

  const [status, pack] = commands(4);
  assert.match(game.run(status).stdout, /hero_s_0\.png/);
  game.png("source/hero_s_0.png", solid(GREY));
  assert.match(game.run(pack).stdout, /1 drawn/);

  pasteAbove("palette.json", '"red"', blocks(5, "jsonc")[0]);
  assert.equal(run(5)[0].stderr, "");

  pasteAbove("bakesheet.json", '"cell"', blocks(6, "jsonc")[0]);
  run(6);
  game.write("game.html", blocks(6, "html")[0]);
  const page = await browser.newPage();
  await page.goto(`file://${game.path("game.html")}`);
  const hero = page.locator("#hero");
  await shows(hero, "#48b048");
  const before = await hero.boundingBox();
  await page.keyboard.press("ArrowRight");
  assert.equal((await hero.boundingBox()).x, before.x + 8);
  assert.equal(await hero.evaluate((element) => element.getAnimations().length), 1);

  game.png(
    "source/hero_s_0.png",
    paint(16, 16, (x, y) => (x + y === 0 ? RED : GREY)),
  );
  const [check, ...rest] = commands(7);
  assert.match(game.run(check, 1).stdout, /stale/);
  assert.ok(fs.existsSync(game.path("review/sheet-diff.png")));
  await (await openPage(t, browser, game.path("review/sheet-diff.html"))).getByText("hero_s_0").first().waitFor();
  for (const line of rest) game.run(line);
});

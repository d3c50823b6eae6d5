// The GitHub Action's download, its check, and what it compares with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { BINARY, BLUE, GREY, Project } from "../support.mjs";
import { TOKEN } from "./action-github.mjs";
import { Game, ends, git } from "./action-runner.mjs";

const VERSION = execFileSync(BINARY, ["--version"], { encoding: "utf8" }).trim().split(" ")[1];
const FOLDER = "bakesheet-x86_64-unknown-linux-musl";

function serveRelease({ t, github }, checksumOf) {
  const release = new Project(t);
  release.write(`${FOLDER}/bakesheet`, `#!/bin/sh\nexec '${BINARY}' "$@"\n`);
  fs.chmodSync(release.path(`${FOLDER}/bakesheet`), 0o755);
  const archive = execFileSync("tar", ["-cz", FOLDER], { cwd: release.folder });
  const checksum = createHash("sha256")
    .update(checksumOf ?? archive)
    .digest("hex");
  const folder = `/studio/bakesheet/releases/download/v${VERSION}`;
  github.files[`${folder}/${FOLDER}.tar.gz`] = archive;
  github.files[`${folder}/SHA256SUMS`] = `${"0".repeat(64)}  other.zip\n${checksum}  ${FOLDER}.tar.gz\n`;
}

test("it downloads its own release, passes on current sheets, and shows what changed", async (t) => {
  const game = await Game.start(t);
  serveRelease(game);
  const { summary, files } = await ends(0, game.repaint({ packs: true }).run({ binary: "" }));
  assert.match(summary, /up to date[^]*`hero`: 256 px/);
  assert.deepEqual([files, game.github.writes()], [["changes.html", "changes.png"], []]);
});

test("it fails on a stale sheet, and leaves the report", async (t) => {
  const game = await Game.start(t);
  game.push("main", { hero: BLUE });
  const { log, summary, files } = await ends(1, game.pushed().run({ comment: "true" }));
  assert.match(log, /^::error file=my art\/sheet\.png/m);
  assert.match(summary, /bakesheet pack[^]*`hero`: 256 px/);
  assert.deepEqual([files, game.github.requests], [["sheet-diff.html", "sheet-diff.md", "sheet-diff.png"], []]);
});

test("it passes flags on, and says when it has nothing to compare with", async (t) => {
  const job = (await Game.start(t)).repaint({ packs: true });
  await ends(1, job.run({ args: "--padding 2" }));
  const { log, summary } = await ends(0, job.run({ base: "gone" }));
  assert.match(log, /^::warning .*gone/m);
  assert.match(summary, /could not be compared/);
});

test("a pull request is not blamed for what main repaints later", async (t) => {
  const game = await Game.start(t);
  game.push("art", {}, { files: { "README.md": "words" } });
  game.push("main", { ogre: GREY }, { packs: true });
  const [merge, branch] = [game.pullRequest(), game.pullRequest()];
  git(branch.checkout.folder, "fetch --depth=1", `file://${game.github.bare}`, "art");
  git(branch.checkout.folder, "checkout FETCH_HEAD");
  game.push("main", { hero: BLUE }, { packs: true });
  for (const job of [merge, branch]) assert.match((await ends(0, job.run())).summary, /no difference/);
});

test("it works where another user owns the checkout, as in a container", async (t) => {
  const job = (await Game.start(t)).repaint();
  const container = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" };
  const env = { PATH: process.env.PATH, ...container };
  assert.throws(() => execFileSync("git", ["status"], { cwd: job.checkout.folder, env, stdio: "pipe" }), /dubious/);
  const { log, summary } = await ends(0, job.run({ mode: "pack", comment: "true" }, container));
  assert.doesNotMatch(log, /::warning/);
  assert.match(summary, /were pushed[^]*`hero`: 256 px[^]*raw=true/);
});

test("it still checks in a container that has no git, and says what to install", async (t) => {
  const job = (await Game.start(t)).repaint({ packs: true });
  const { log } = await ends(0, job.run({}, { PATH: new Project(t).folder }));
  assert.match(log, /^::warning .*git is not installed.*before actions\/checkout/m);
});

test("a file in the checkout does not replace an installed program", async (t) => {
  const job = (await Game.start(t)).repaint({ packs: true });
  fs.writeFileSync(job.checkout.path(path.basename(BINARY)), "#!/bin/sh\necho impostor\n", { mode: 0o755 });
  const PATH = `${path.dirname(BINARY)}:${process.env.PATH}`;
  assert.match((await ends(0, job.run({ binary: path.basename(BINARY) }, { PATH }))).summary, /`hero`: 256 px/);
});

test("it runs nothing that has the wrong checksum, and explains each wrong input", async (t) => {
  const game = await Game.start(t);
  const job = game.pushed();
  serveRelease(game, "something else");
  const cases = [
    [{ binary: "" }, /has the checksum/],
    [{ binary: "", sha256: "f".repeat(64) }, /should have f{64}/],
    [{ binary: "", version: "v9.9.9" }, /cannot download .*\/v9\.9\.9\//],
    [{ binary: "gone\n::warning::x" }, /gone%0A::warning::x is not a program/],
    [{ mode: TOKEN }, /must be check, pack or diff, not '\*\*\*'/],
    [{ comment: "yes" }, /must be true or false/],
  ];
  for (const [inputs, words] of cases) {
    const { log, summary } = await ends(2, job.run(inputs));
    assert.match(log, words);
    assert.equal(summary, "");
  }
});

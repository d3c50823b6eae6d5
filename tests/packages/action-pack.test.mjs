// The GitHub Action's `mode: pack`.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { BINARY, BLUE, GREY, Project, solid } from "../support.mjs";
import { REPOSITORY, TOKEN } from "./action-github.mjs";
import { Game, SPEC, ends, git } from "./action-runner.mjs";

const PACK = { mode: "pack" };

/** A game whose main branch has a drawing that is not packed. */
async function unpacked(t) {
  const game = await Game.start(t);
  game.push("main", { hero: BLUE });
  return game;
}

const committers = (game, branch) => game.git("log --format=%cn", branch).split("\n");

/** Follows the summary's steps on a branch. */
function applyPatch(game, branch, { summary, report }) {
  game.switchTo(branch);
  const line = summary.match(/^git (apply .*) sheets\.patch$/m)[1];
  git(game.clone.folder, line, path.join(report, "sheets.patch"));
  git(game.clone.folder, "commit -m patch");
  git(game.clone.folder, "push origin", branch);
}

test("it commits the outputs, removed ones and the lock too, and nothing else", async (t) => {
  const game = await Game.start(t);
  const spec = (more) => ({ "my art/bakesheet.json": JSON.stringify({ ...SPEC, ...more }) });
  game.push("main", {}, { packs: true, files: { ...spec({ exports: ["frames"] }), "notes.txt": "old" } });
  game.push("main", { queen: BLUE }, { files: { ...spec({ exports: ["css", "pixi"] }), ".gitignore": "*.css" } });
  const job = game.pushed();
  for (const file of ["notes.txt", "staged.txt", "my art/loose.txt"]) job.checkout.write(file, "an earlier step's");
  git(job.checkout.folder, "add staged.txt");

  const { summary } = await ends(0, job.run(PACK));
  assert.deepEqual(game.git("show --name-status --no-renames --format= main").split("\n"), [
    "M\tmy art/bakesheet.lock",
    "M\tmy art/sheet.json",
    "A\tmy art/sheet.pixi.json",
    "M\tmy art/sheet.png",
    "D\tmy art/sheet/base/hero.png",
    "D\tmy art/sheet/base/ogre.png",
  ]);
  assert.ok(summary.includes(game.git("rev-parse main")), summary);
  assert.equal(git(job.checkout.folder, "status --porcelain"), 'M notes.txt\nA  staged.txt\n?? "my art/loose.txt"');
});

test("an output's name is never a pattern, and its folder may be behind a link", async (t) => {
  const game = await Game.start(t);
  game.push("main", {}, { files: { "[a]/bakesheet.json": '{"frames": ["x"]}', "a/sheet.json": "a person's" } });
  const job = game.pushed();
  job.checkout.write("a/sheet.json", "changed");
  fs.symlinkSync("[a]", job.checkout.path("link"));
  await ends(0, job.run({ ...PACK, path: "my art\r\n\r\nlink\r\n" }));
  assert.equal(game.git("show --name-only --format= main"), "[a]/sheet.json\n[a]/sheet.png");
});

test("its own commit starts no loop, even if the sheets change on every run", async (t) => {
  const game = await unpacked(t);
  await ends(0, game.pushed().run(PACK));
  game.assertPacked("main");
  assert.match((await ends(0, game.pushed().run(PACK))).summary, /up to date/);
  const job = game.pushed();
  job.checkout.png("my art/source/clock.png", solid(GREY));
  assert.match((await ends(1, job.run(PACK))).summary, /could start a loop/);
  assert.deepEqual(committers(game, "main"), ["bakesheet", "artist", "artist"]);
});

test("it packs again if the branch moves, and gives up in the end", async (t) => {
  const game = await unpacked(t);
  const job = game.pushed();
  game.push("main", { queen: GREY });
  game.github.beforePush = [() => game.push("main", { ogre: GREY })];
  await ends(0, job.run(PACK));
  assert.deepEqual(committers(game, "main"), ["bakesheet", "artist", "artist", "artist", "artist"]);
  game.assertPacked("main");

  game.push("main", { king: GREY });
  game.github.beforePush = [1, 2, 3, 4, 5].map((number) => () => game.push("main", { [`pawn${number}`]: GREY }));
  assert.match((await ends(1, game.pushed().run(PACK))).summary, /moved 5 times/);
});

test("it does not bring back a commit or a branch that someone removed", async (t) => {
  const game = await unpacked(t);
  game.github.beforePush = [() => game.git("update-ref refs/heads/main main^")];
  await ends(0, game.pushed().run(PACK));
  assert.deepEqual(committers(game, "main"), ["artist"]);

  game.github.beforePush = [() => game.git("branch -D art")];
  assert.match((await ends(2, game.repaint().run(PACK))).log, /the branch art does not exist/);
  assert.equal(game.git("branch --list art"), "");
});

test("on a pull request it pushes to the branch, with nothing of the merge", async (t) => {
  const game = await Game.start(t);
  game.push("art", { hero: BLUE });
  game.push("main", { queen: GREY }, { packs: true });
  const { summary } = await ends(0, game.pullRequest().run(PACK));
  assert.match(summary, /1 frame repainted\n[^]*`hero`: 256 px/);
  assert.deepEqual(committers(game, "art"), ["bakesheet", "artist", "artist"]);
  game.assertPacked("art");
});

test("a refused push leaves a patch, and is not tried again", async (t) => {
  const protect = (github) => {
    const hook = "#!/bin/sh\necho 'GH006: Protected branch update failed\n::stop-commands::x'\nexit 1\n";
    fs.writeFileSync(path.join(github.bare, "hooks/pre-receive"), hook, { mode: 0o755 });
  };
  const cases = [
    [(github) => (github.may.push = false), /^::error .*Write access/m],
    [protect, /^::error .*GH006.*%0A.*stop-commands/m],
  ];
  for (const [refuse, words] of cases) {
    const game = await unpacked(t);
    refuse(game.github);
    const result = await ends(1, game.pushed().run(PACK));
    assert.match(result.log, words);
    assert.equal(game.github.writes().filter(({ method }) => method === "GET").length, 1);
    fs.rmSync(path.join(game.github.bare, "hooks"), { recursive: true });
    applyPatch(game, "main", result);
    game.assertPacked("main");
  }
});

test("a sheet in Git LFS is uploaded before its commit is pushed", async (t) => {
  const game = await Game.start(t);
  game.push("main", { hero: BLUE }, { files: { ".gitattributes": "sheet.png filter=lfs" } });
  const tools = new Project(t);
  const withLfs = (script) => {
    fs.writeFileSync(tools.path("git-lfs"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return game.pushed().run(PACK, { PATH: `${tools.folder}:${process.env.PATH}` });
  };
  const { log, files } = await ends(1, withLfs("echo 'over its quota' >&2; exit 1"));
  assert.match(log, /^::error .*over its quota/m);
  assert.deepEqual([files, game.github.writes()], [[], []]);
  await ends(0, withLfs('test "$*" = "push origin HEAD"'));
  game.assertPacked("main");
});

test("an error or a denied lint pushes nothing", async (t) => {
  const game = await Game.start(t);
  game.push("main", {}, { files: { "my art/bakesheet.json": '{"frames": ["hero", "ogre", "undrawn"]}' } });
  assert.match((await ends(1, game.pushed().run({ ...PACK, args: "--deny placeholder" }))).summary, /A lint failed/);
  game.push("main", {}, { files: { "my art/source/hero.png": "not a picture" } });
  assert.match((await ends(2, game.pushed().run(PACK))).log, /^::error file=my art\/source\/hero\.png/m);
  assert.deepEqual(game.github.writes(), []);
});

test("it refuses a tag, and outputs in a submodule", async (t) => {
  const game = await Game.start(t);
  const tag = game.pushed();
  git(tag.checkout.folder, "checkout --detach");
  assert.match((await ends(2, tag.run(PACK, { GITHUB_REF: "refs/tags/v1" }))).log, /needs a branch/);
  const job = game.pushed();
  git(job.checkout.folder, "update-index --add --cacheinfo", `160000,${game.git("rev-parse main")},engine`);
  assert.match((await ends(2, job.run({ ...PACK, args: "--out engine" }))).log, /engine\/sheet\.png is in a submodule/);
});

test("a fork gets a patch and a summary, and nothing of it runs with the token", async (t) => {
  const game = await Game.start(t);
  const job = game.repaint({ isFork: true });
  // As if `npm ci` had installed the fork's choice of bakesheet, with its hooks and filters.
  const seen = new Project(t);
  const script = (file, text) => fs.writeFileSync(job.checkout.path(file), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  script("program", `env >>${seen.path("program")}\ndate +%s%3N >>${seen.path("times")}\nexec '${BINARY}' "$@"`);
  for (const hook of ["pre-commit", "post-checkout"]) script(`.git/hooks/${hook}`, `touch ${seen.path("hook")}`);
  git(job.checkout.folder, "config core.fsmonitor .git/hooks/pre-commit");
  git(job.checkout.folder, "config filter.spy.clean", `env >>${seen.path("filter")}; cat`);
  job.checkout.write(".git/info/attributes", "*.png filter=spy");

  const variables = { GH_TOKEN: TOKEN, ACTIONS_RUNTIME_TOKEN: "of the runner" };
  const result = await ends(1, job.run({ ...PACK, comment: "true", binary: "./program" }, variables));
  assert.deepEqual(fs.readdirSync(seen.folder).sort(), ["filter", "program", "times"]);
  assert.doesNotMatch(seen.read("program") + seen.read("filter"), new RegExp(`${TOKEN}|_TOKEN=|Authorization`));
  assert.ok(game.github.requests.at(-1).time <= parseInt(seen.read("times")));
  assert.deepEqual(game.github.writes(), []);
  assert.match(result.summary, /in a fork[^]*`hero`: 256 px[^]*The pictures are in the report/);
  assert.deepEqual(fs.readdirSync(path.join(result.report, "pictures")), ["animation-01.gif", "frames.png"]);
  applyPatch(game, "art", result);
  game.assertPacked("art");
});

test("it stops at once on an event that gives secrets to a fork", async (t) => {
  const game = await Game.start(t);
  const [fork, follower, own] = [game.repaint({ isFork: true }), game.pushed(), game.pushed()];
  follower.event.workflow_run = { head_repository: { full_name: "guest/game" } };
  own.event.workflow_run = { head_repository: { full_name: REPOSITORY } };
  const cases = [
    [fork, "pull_request_target", "check"],
    [follower, "workflow_run", "check"],
    [own, "issue_comment", "pack"],
  ];
  for (const [job, GITHUB_EVENT_NAME, mode] of cases) {
    const { log } = await ends(2, job.run({ mode }, { GITHUB_EVENT_NAME }));
    assert.match(log, new RegExp(`^::error .*${GITHUB_EVENT_NAME}.*use .*pull_request.*\n$`));
  }
  await ends(0, own.run({}, { GITHUB_EVENT_NAME: "workflow_run" }));
  assert.deepEqual(game.github.requests, []);
});

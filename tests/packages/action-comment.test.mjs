// The GitHub Action's `comment: true`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { PNG } from "pngjs";
import { BLUE, GREY, RED } from "../support.mjs";
import { BOT, REPOSITORY } from "./action-github.mjs";
import { Game, ends, git } from "./action-runner.mjs";

const COMMENT = { comment: "true" };
const GUEST = { login: "guest", type: "User" };

/** The files that a comment shows. Each must be on the pictures' branch. */
function picturesOf(game, { body }) {
  return [...body.matchAll(/!\[.*?\]\((.*?)\/blob\/(\w+)\/(.*?)\?raw=true\)/g)].map(([, home, commit, file]) => {
    assert.equal(home, `${game.github.url}/${REPOSITORY}`);
    game.git("merge-base --is-ancestor", commit, "bakesheet-pictures");
    return execFileSync("git", ["cat-file", "blob", `${commit}:${file}`], { cwd: game.github.bare });
  });
}

function pixelsOf(png, color) {
  const pixels = PNG.sync.read(png).data.toString("hex").match(/.{8}/g);
  return pixels.filter((pixel) => pixel === `${color.slice(1)}ff`).length;
}

test("one comment follows the pull request, with a picture and a GIF", async (t) => {
  const game = await Game.start(t);
  const { comments } = game.github;
  const first = game.repaint({ packs: true });
  await ends(0, first.run(COMMENT));
  const [frames, animation] = picturesOf(game, comments[0]);
  assert.deepEqual([pixelsOf(frames, RED), pixelsOf(frames, BLUE)], [256 * 256, 256 * 256]);
  assert.equal(animation.toString("latin1", 0, 6), "GIF89a");
  assert.throws(() => game.git("merge-base main bakesheet-pictures"));

  const writes = game.github.writes().length;
  await ends(0, first.run(COMMENT));
  assert.equal(game.github.writes().length, writes);

  game.push("art", { hero: GREY }, { packs: true });
  await ends(0, game.pullRequest().run(COMMENT));
  await ends(0, first.run(COMMENT));
  assert.equal(pixelsOf(picturesOf(game, comments[0])[0], GREY), 256 * 256);

  game.push("art", { hero: RED }, { packs: true });
  await ends(0, game.pullRequest().run(COMMENT));
  assert.match(comments[0].body, /no difference/);
  assert.deepEqual([comments.length, picturesOf(game, comments[0])], [1, []]);
});

test("a pull request with no art gets no comment, and a stale one gets its picture", async (t) => {
  const game = await Game.start(t);
  game.push("art", {}, { files: { "README.md": "words" } });
  await ends(0, game.pullRequest().run(COMMENT));
  assert.deepEqual(game.github.writes(), []);
  await ends(1, game.repaint().run(COMMENT));
  assert.match(game.github.comments[0].body, /The check failed/);
  assert.ok(pixelsOf(picturesOf(game, game.github.comments[0])[0], BLUE) > 0);
});

test("`mode: diff` shows drawings that nobody packed, also while main's sheet is stale", async (t) => {
  const game = await Game.start(t);
  game.push("main", { ogre: GREY });
  const job = game.repaint();
  const { log } = await ends(0, job.run({ ...COMMENT, mode: "diff" }));
  assert.doesNotMatch(log, /^::/m);
  assert.match(game.github.comments[0].body, /1 frame repainted\n[^]*`hero`: 256 px/);
  assert.equal(picturesOf(game, game.github.comments[0]).length, 2);
  assert.deepEqual(
    [git(job.checkout.folder, "status --porcelain"), game.git("log -1 --format=%cn art")],
    ["", "artist"],
  );
});

test("it finds its own comment on a later page, and takes nobody else's", async (t) => {
  for (const user of [BOT, { login: "owner", type: "User" }]) {
    const game = await Game.start(t);
    const { github } = game;
    github.user = user;
    await ends(0, game.repaint({ packs: true }).run(COMMENT));
    const { body } = github.comments.pop();
    for (let count = 0; count < 230; count++) github.addComment("Nice!", count % 2 ? BOT : null);
    const [copy, own] = [github.addComment(body, GUEST), github.addComment(body)];
    await ends(0, game.pullRequest().run(COMMENT));
    assert.deepEqual([github.comments.length, copy.body === body, own.body === body], [232, true, false]);

    await ends(0, game.pullRequest().run({ ...COMMENT, path: "my art/bakesheet.json" }));
    assert.equal(github.comments.length, 233);
  }
});

test("it waits as long as a rate limit says, but not for an hour", async (t) => {
  const game = await Game.start(t);
  const { github } = game;
  const job = game.repaint({ packs: true });
  const usedUp = (reset) => [
    403,
    { "x-ratelimit-remaining": 0, "x-ratelimit-reset": reset },
    "API rate limit exceeded",
  ];
  const slowDown = (seconds) => [429, { "retry-after": seconds }, "You have exceeded a secondary rate limit"];
  const now = () => Math.ceil(Date.now() / 1000);
  const timesOfCalls = async (faults) => {
    Object.assign(github, { faults, requests: [], comments: [] });
    const { log } = await ends(0, job.run(COMMENT));
    assert.equal(/^::warning .*rate limit.*again later/m.test(log), github.comments.length === 0, log);
    return github.requests.filter(({ url }) => url.startsWith("/api/")).map(({ time }) => time);
  };

  const reset = now() + 5;
  const times = await timesOfCalls([slowDown(1), usedUp(reset)]);
  assert.ok(times[1] - times[0] >= 990 && times[2] >= reset * 1000 && github.comments.length === 1, `${times}`);
  assert.equal((await timesOfCalls([[502, {}, "Server Error"]])).length, 3);
  assert.equal((await timesOfCalls([usedUp(now() + 3600)])).length, 1);
  assert.equal((await timesOfCalls(Array(9).fill(slowDown(0)))).length, 3);
});

test("without the right to write, it falls back to the summary", async (t) => {
  const game = await Game.start(t);
  const job = game.repaint({ packs: true });
  game.github.may = { push: false, comment: false };
  const { log, summary } = await ends(0, job.run(COMMENT));
  assert.match(log, /^::warning .*contents: write.*\n::warning .*pull-requests: write/m);
  assert.match(summary, /`hero`: 256 px[^]*The pictures are in the report/);

  game.github.may.comment = true;
  await ends(0, job.run(COMMENT));
  assert.match(game.github.comments[0].body, /`hero`: 256 px[^]*The pictures are in the report/);
});

test("another pull request's pictures may come first", async (t) => {
  const game = await Game.start(t);
  const other = game.git("commit-tree -m pictures main^{tree}");
  game.github.beforePush = [() => game.git("branch bakesheet-pictures", other)];
  await ends(0, game.repaint({ packs: true }).run(COMMENT));
  assert.equal(picturesOf(game, game.github.comments[0]).length, 2);
  assert.equal(game.git("rev-parse bakesheet-pictures^"), other);
});

test("names stay text, also in a comment that would be too long", async (t) => {
  const game = await Game.start(t);
  const names = ["@everyone", "` <img src=x> [a](b) #1", "::stop-commands::x", "##[error]y", "--> ![c](d)"];
  const many = Array.from({ length: 40 }, (_, index) => `@${index}${"n".repeat(100)}`);
  for (const count of [1, 30]) {
    const sheet = { frames: [...names, ...many], anims: { [names[1]]: { frames: names } } };
    const sheets = Object.fromEntries(Array.from({ length: count }, (_, index) => [`s${index}`, sheet]));
    game.clone.json("more/bakesheet.json", { sheets });
    game.clone.run("pack more");
    game.push("art", {});
    const { log } = await ends(1, game.pullRequest().run({ ...COMMENT, path: "more", args: "--padding 1" }));
    const { body } = game.github.comments[0];
    assert.ok(count === 1 ? names.every((name) => body.includes(name)) : body.includes("is left out"), body);
    const outsideCode = body.replace(/```sh\n.*\n```/g, "").replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
    assert.doesNotMatch(outsideCode, /[@`]|<img|\[[ac]\]|#1|::/);
    assert.doesNotMatch(log, /^\s*::(?!error |warning )|^(?!::).*##\[/m);
  }
});

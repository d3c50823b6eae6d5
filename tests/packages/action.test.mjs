// Runs the GitHub Action's step as a runner would, with a release served on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { BINARY, BLUE, Project, RED, REPO, solid } from "../support.mjs";

const ACTION = fs.readFileSync(path.join(REPO, "action.yml"), "utf8");
const VERSION = execFileSync(BINARY, ["--version"], { encoding: "utf8" }).trim().split(" ")[1];
const FOLDER = "bakesheet-x86_64-unknown-linux-musl";

function git(project, line) {
  const who = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  execFileSync("git", [...who, ...line.split(" ")], { cwd: project.folder, stdio: "pipe" });
}

/** A shallow checkout of a pull request that repaints `hero`. */
function pullRequest(t, { isPacked }) {
  const [origin, checkout] = [new Project(t), new Project(t)];
  origin.json("my art/bakesheet.json", {});
  git(origin, "init -b main");
  for (const color of [RED, BLUE]) {
    origin.png("my art/source/hero.png", solid(color));
    if (color === RED || isPacked) execFileSync(BINARY, ["pack", origin.path("my art")]);
    if (color === BLUE) git(origin, "switch -c repaint");
    git(origin, "add -A");
    git(origin, "commit -m art");
  }
  git(checkout, `clone --depth=1 file://${origin.folder} .`);
  return checkout;
}

/** Serves this version's release, and gives the server's address. */
async function serveRelease(t, checksumOf) {
  const release = new Project(t);
  release.write(`${FOLDER}/bakesheet`, `#!/bin/sh\nexec '${BINARY}' "$@"\n`);
  fs.chmodSync(release.path(`${FOLDER}/bakesheet`), 0o755);
  const archive = execFileSync("tar", ["-cz", FOLDER], { cwd: release.folder });
  const checksum = createHash("sha256")
    .update(checksumOf ?? archive)
    .digest("hex");
  const files = {
    [`${FOLDER}.tar.gz`]: archive,
    SHA256SUMS: `${"0".repeat(64)}  other.zip\n${checksum}  ${FOLDER}.tar.gz\n`,
  };
  const server = http.createServer(({ url }, response) => {
    const file = files[url.replace(`/studio/bakesheet/releases/download/v${VERSION}/`, "")];
    response.writeHead(file ? 200 : 404).end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs the step of action.yml, with the variables that it sets from `inputs`. */
async function runAction(t, checkout, inputs, variables = {}) {
  const runner = new Project(t);
  runner.write("summary", "");
  runner.write("output", "");
  const env = {
    PATH: process.env.PATH,
    GITHUB_ACTIONS: "true",
    GITHUB_ACTION_PATH: REPO,
    GITHUB_BASE_REF: "main",
    GITHUB_OUTPUT: runner.path("output"),
    GITHUB_STEP_SUMMARY: runner.path("summary"),
    GITHUB_WORKSPACE: checkout.folder,
    RUNNER_OS: "Linux",
    RUNNER_ARCH: "X64",
    RUNNER_TEMP: runner.folder,
    ...variables,
  };
  const context = { "github.action_repository": "studio/bakesheet", "inputs.path": "my art" };
  for (const [name, value] of Object.entries(inputs)) context[`inputs.${name}`] = value;
  for (const [, variable, key] of ACTION.matchAll(/^ +([A-Z_0-9]+): \$\{\{ (\S+) \}\}$/gm))
    env[variable] = context[key] ?? "";
  const step = spawn("bash", ["-ec", ACTION.match(/^ +run: (.+)$/m)[1]], { cwd: checkout.folder, env });
  let log = "";
  for (const stream of [step.stdout, step.stderr]) stream.on("data", (text) => (log += text));
  const [code] = await once(step, "close");
  const report = String(runner.read("output")).match(/^report=(.+)$/m)?.[1];
  return { code, log, summary: String(runner.read("summary")), files: report && fs.readdirSync(report).sort() };
}

test("it downloads its own release, passes on current sheets, and shows what changed", async (t) => {
  const server = { GITHUB_SERVER_URL: await serveRelease(t) };
  const { code, log, summary, files } = await runAction(t, pullRequest(t, { isPacked: true }), {}, server);
  assert.equal(code, 0, log);
  assert.match(summary, /up to date[^]*`hero`: 256 px/);
  assert.deepEqual(files, ["changes.html", "changes.png"]);
});

test("it fails on a stale sheet, and leaves the report", async (t) => {
  const checkout = pullRequest(t, { isPacked: false });
  const { code, log, summary, files } = await runAction(t, checkout, { binary: BINARY }, { GITHUB_BASE_REF: "" });
  assert.equal(code, 1, log);
  assert.match(log, /^::error file=my art\/sheet\.png/m);
  assert.match(summary, /bakesheet pack[^]*`hero`: 256 px/);
  assert.deepEqual(files, ["sheet-diff.html", "sheet-diff.md", "sheet-diff.png"]);
});

test("it passes flags on, and says when it has nothing to compare with", async (t) => {
  const checkout = pullRequest(t, { isPacked: true });
  assert.equal((await runAction(t, checkout, { binary: BINARY, args: "--padding 2" })).code, 1);
  const { code, log, summary } = await runAction(t, checkout, { binary: BINARY, base: "gone" });
  assert.deepEqual([code, /^::warning .*gone/m.test(log), /could not be compared/.test(summary)], [0, true, true]);
});

test("it runs nothing that has the wrong checksum, and explains a missing release", async (t) => {
  const checkout = pullRequest(t, { isPacked: true });
  const [good, bad] = [await serveRelease(t), await serveRelease(t, "something else")];
  const cases = [
    [bad, {}, /has the checksum/],
    [good, { sha256: "f".repeat(64) }, /should have f{64}/],
    [good, { version: "v9.9.9" }, /cannot download .*\/v9\.9\.9\//],
    [good, { binary: "gone\n::warning::x" }, /gone%0A::warning::x is not a program/],
  ];
  for (const [GITHUB_SERVER_URL, inputs, words] of cases) {
    const { code, log, summary } = await runAction(t, checkout, inputs, { GITHUB_SERVER_URL });
    assert.deepEqual([code, summary], [2, ""], log);
    assert.match(log, words);
  }
});

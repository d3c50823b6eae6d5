// A game's repository on the mock of GitHub, and a runner that checks it out and runs the Action's step.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { BINARY, BLUE, GREEN, Project, RED, REPO, solid } from "../support.mjs";
import { CHECKOUT_TOKEN, GitHub, REPOSITORY, TOKEN, basic } from "./action-github.mjs";

const ACTION = fs.readFileSync(path.join(REPO, "action.yml"), "utf8");
const ARTIST = ["-c", "user.name=artist", "-c", "user.email=artist@example.com"];
export const SPEC = { layout: "stable", anims: { walk: { frames: ["hero", "ogre"] } } };

/** Gives what git prints. A line is split at spaces, and `more` is not. */
export function git(folder, line, ...more) {
  const env = { PATH: process.env.PATH };
  const args = [...ARTIST, ...line.split(" "), ...more];
  return execFileSync("git", args, { cwd: folder, env, stdio: "pipe", encoding: "utf8" }).trim();
}

export class Game {
  #runs = 0;

  /** `main` has a packed sheet in `my art`, with a red `hero` and a green `ogre`. */
  static async start(t) {
    const game = Object.assign(new Game(), { t, github: await GitHub.start(t), clone: new Project(t) });
    git(game.github.root.folder, "init --bare -b main", game.github.bare);
    git(game.clone.folder, "init -b main");
    git(game.clone.folder, "remote add origin", game.github.bare);
    game.clone.json("my art/bakesheet.json", SPEC);
    game.push("main", { hero: RED, ogre: GREEN }, { packs: true });
    return game;
  }

  /** Runs git in GitHub's repository. */
  git(line, ...more) {
    return git(this.github.bare, line, ...more);
  }

  /** Goes to the newest commit of a branch. A new branch starts from main. */
  switchTo(branch) {
    git(this.clone.folder, "fetch origin");
    const known = git(this.clone.folder, "branch --remotes --format=%(refname:short)").split("\n");
    const start = [`origin/${branch}`, "origin/main"].find((name) => known.includes(name));
    git(this.clone.folder, "checkout -B", branch, ...(start ? [start] : []));
  }

  /** An artist pushes frames of one colour each, and other files. */
  push(branch, frames, { packs = false, files = {} } = {}) {
    this.switchTo(branch);
    for (const [name, color] of Object.entries(frames)) this.clone.png(`my art/source/${name}.png`, solid(color));
    for (const [name, text] of Object.entries(files)) this.clone.write(name, text);
    if (packs) execFileSync(BINARY, ["pack", "--quiet", this.clone.path("my art")]);
    git(this.clone.folder, "add --all");
    git(this.clone.folder, "commit -m art");
    git(this.clone.folder, "push origin", branch);
  }

  /** Fails unless the sheets on a branch are up to date. */
  assertPacked(branch) {
    this.switchTo(branch);
    execFileSync(BINARY, ["check", this.clone.path("my art")]);
  }

  /** The job for a push to main. */
  pushed() {
    const after = this.git("rev-parse main");
    const job = this.#job("push", { after }, "refs/heads/main");
    git(job.checkout.folder, "checkout -B main");
    return job;
  }

  /** The job for a new pull request that makes `hero` blue. */
  repaint({ packs = false, ...options } = {}) {
    this.push("art", { hero: BLUE }, { packs });
    return this.pullRequest(options);
  }

  /** The job for a push to the pull request from the branch `art`. */
  pullRequest({ isFork = false } = {}) {
    const sha = this.git("rev-parse art");
    const merge = this.git("commit-tree -m merge -p main -p art", this.git("merge-tree --write-tree main art"));
    this.git("update-ref refs/pull/7/merge", merge);
    // A fork's branch is often called `main` too.
    const head = { sha, ref: isFork ? "main" : "art", repo: { full_name: isFork ? "guest/game" : REPOSITORY } };
    const event = { after: sha, pull_request: { number: 7, head, base: { ref: "main" } } };
    return this.#job("pull_request", event, "refs/pull/7/merge");
  }

  /** With the one commit that actions/checkout fetches. */
  #job(GITHUB_EVENT_NAME, event, GITHUB_REF) {
    const checkout = new Project(this.t);
    const { url, bare } = this.github;
    git(checkout.folder, "init");
    git(checkout.folder, "fetch --depth=1", `file://${bare}`, GITHUB_REF);
    git(checkout.folder, "checkout --detach FETCH_HEAD");
    git(checkout.folder, "remote add origin", `${url}/${REPOSITORY}`);
    git(checkout.folder, "config", `http.${url}/.extraheader`, `AUTHORIZATION: ${basic(CHECKOUT_TOKEN)}`);
    const GITHUB_SHA = git(checkout.folder, "rev-parse HEAD");
    const variables = { GITHUB_EVENT_NAME, GITHUB_REF, GITHUB_SHA, GITHUB_RUN_ID: String(++this.#runs) };
    return { checkout, event, run: (inputs, more) => this.#run(checkout, event, inputs, { ...variables, ...more }) };
  }

  /** Runs the step of action.yml. Nothing but PATH is inherited, so its only addresses are the mock's. */
  async #run(checkout, event, inputs, variables) {
    const runner = new Project(this.t);
    runner.write("summary", "");
    runner.write("output", "");
    runner.json("event", event);
    const env = {
      PATH: process.env.PATH,
      HOME: runner.folder,
      GITHUB_ACTIONS: "true",
      GITHUB_ACTION_REPOSITORY: "studio/bakesheet",
      GITHUB_EVENT_PATH: runner.path("event"),
      GITHUB_OUTPUT: runner.path("output"),
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_STEP_SUMMARY: runner.path("summary"),
      GITHUB_WORKSPACE: checkout.folder,
      RUNNER_OS: "Linux",
      RUNNER_ARCH: "X64",
      RUNNER_TEMP: runner.folder,
      ...variables,
      GITHUB_API_URL: `${this.github.url}/api`,
      GITHUB_SERVER_URL: this.github.url,
    };
    const given = { binary: BINARY, path: "my art", ...inputs };
    for (const [, name, value] of ACTION.matchAll(/^ {2}([\w-]+):\n.*\n {4}default: "?(.*?)"?$/gm)) {
      env[`INPUT_${name.toUpperCase()}`] = given[name] ?? value.replace("${{ github.token }}", TOKEN);
    }
    const main = path.join(REPO, ACTION.match(/^ +main: (.+)$/m)[1]);
    const step = spawn(process.execPath, [main], { cwd: checkout.folder, env });
    let log = "";
    for (const stream of [step.stdout, step.stderr]) stream.on("data", (text) => (log += text));
    const [code] = await once(step, "close");

    const summary = String(runner.read("summary"));
    const written = [log, summary, checkout.read(".git/config"), JSON.stringify(this.github.comments)].join();
    for (const secret of [TOKEN, basic(TOKEN).split(" ")[1]]) assert.ok(!written.includes(secret), written);
    const report = String(runner.read("output")).match(/^report=(.+)$/m)?.[1];
    return { code, log, summary, report, files: report && fs.readdirSync(report).sort() };
  }
}

/** Checks a run's exit code, and gives the run. */
export async function ends(code, running) {
  const result = await running;
  assert.equal(result.code, code, result.log);
  return result;
}

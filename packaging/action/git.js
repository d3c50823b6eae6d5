// Runs git, so that nothing in a checkout can start a program, and only a transfer gets the token.

import fs from "node:fs";
import path from "node:path";
import { Failure, run, variable } from "./runner.js";

/** @typedef {import("./runner.js").Job} Job */

/** How often a push is tried while other pushes come first. */
export const PUSH_TRIES = 5;
export const COMMITTER = "bakesheet";
/** That of GitHub's account for workflows. */
const EMAIL = "41898282+github-actions[bot]@users.noreply.github.com";

/** The variables that add settings to those of git's files. @param {string[][]} settings */
function settingVariables(settings) {
  let count = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  /** @type {Record<string, string>} */
  const variables = {};
  for (const [key, value] of settings) {
    variables[`GIT_CONFIG_KEY_${count}`] = key;
    variables[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...variables, GIT_CONFIG_COUNT: String(count) };
}

/** For each git that this step starts, also through bakesheet. No file is changed. @param {Job} job */
export function configureGit(job) {
  const settings = settingVariables([
    // In a `container:` job, another user owns the checkout and each of its submodules.
    ["safe.directory", "*"],
    // A commit can hold a folder that looks like a bare repository, with settings of its own.
    ["safe.bareRepository", "explicit"],
    ["core.hooksPath", path.join(job.scratch, "no-hooks")],
    ["core.fsmonitor", ""],
  ]);
  Object.assign(process.env, settings, {
    GIT_TERMINAL_PROMPT: "0",
    GIT_AUTHOR_NAME: COMMITTER,
    GIT_AUTHOR_EMAIL: EMAIL,
    GIT_COMMITTER_NAME: COMMITTER,
    GIT_COMMITTER_EMAIL: EMAIL,
  });
}

export class Repository {
  /** @param {string} top @param {Job} job */
  constructor(top, job) {
    this.top = top;
    this.job = job;
  }

  /** The one around the working folder, or else around the first of the paths. @param {Job} job */
  static ofCheckout(job) {
    const first = job.paths[0] ?? ".";
    const folders = [".", first, path.dirname(first)];
    const answers = folders.map((folder) => run(["git", "-C", folder, "rev-parse", "--show-toplevel"]));
    const top = answers.find(({ status }) => status === 0)?.stdout.replace(/\n$/, "");
    if (top) return new Repository(fs.realpathSync(top), job);
    const cause = answers[0].error ? "git is not installed" : answers[0].stderr.trim();
    throw new Failure(
      `the checkout is no git repository (${cause}); install git 2.39 or later before actions/checkout`,
    );
  }

  /** Gives what git prints. @param {string[]} args @param {{ input?: string, env?: NodeJS.ProcessEnv }} [options] */
  git(args, options = {}) {
    const ended = run(["git", "--literal-pathspecs", ...args], { cwd: this.top, ...options });
    if (ended.status !== 0) throw new Failure(`git ${args[0]} failed: ${ended.error ?? ended.stderr.trim()}`);
    return ended.stdout.replace(/\n$/, "");
  }

  /** For a question whose answer may be no. @param {string[]} args */
  ask(args) {
    const ended = run(["git", ...args], { cwd: this.top });
    return ended.status === 0 ? ended.stdout.trim() : undefined;
  }

  /** Runs a command that talks to `origin`. The token is in no argument and no file. @param {string[]} args */
  transfer(args) {
    const origin = this.git(["remote", "get-url", "origin"]);
    if (!this.job.token || !origin.startsWith(`${variable("GITHUB_SERVER_URL")}/`)) return this.git(args);
    const credentials = Buffer.from(`x-access-token:${this.job.token}`).toString("base64");
    // The empty value takes away the header that actions/checkout left. GitHub refuses two.
    const headers = ["", `Authorization: basic ${credentials}`].map((value) => [`http.${origin}.extraHeader`, value]);
    return this.git(args, { env: { ...process.env, ...settingVariables(headers) } });
  }

  isShallow() {
    return this.git(["rev-parse", "--is-shallow-repository"]) === "true";
  }

  /** Unless it is here already. @param {string} commit */
  fetch(commit, isShallow = this.isShallow()) {
    if (this.ask(["cat-file", "-e", commit]) !== undefined) return;
    this.transfer([
      "fetch",
      "--no-tags",
      "--no-recurse-submodules",
      ...(isShallow ? ["--depth=1"] : []),
      "origin",
      commit,
    ]);
  }

  /** Where a branch of `origin` is now, if it exists. @param {string} branch */
  tipOf(branch) {
    const lines = this.transfer(["ls-remote", "origin", `refs/heads/${branch}`]).split("\n");
    return lines.map((line) => line.split("\t")).find(([, name]) => name === `refs/heads/${branch}`)?.[0];
  }

  /**
   * Pushes HEAD, but only if the branch is still at `tip`. Gives false if it is not, and throws if the push is refused.
   * @param {string} branch @param {string | undefined} tip
   */
  push(branch, tip) {
    const name = `refs/heads/${branch}`;
    try {
      // A plain push would also bring back a branch or commits that someone has just removed.
      this.transfer(["push", `--force-with-lease=${name}:${tip ?? ""}`, "origin", `HEAD:${name}`]);
      return true;
    } catch (error) {
      if (this.tipOf(branch) === tip) throw error;
      return false;
    }
  }

  /**
   * Fetches the commit that differs from the checkout by just what a pull request changes.
   * @param {import("./runner.js").PullRequest} pull
   */
  baseOf(pull) {
    const head = this.git(["rev-parse", "HEAD"]);
    // `HEAD^` does not exist in a shallow clone, but the commit still names its parents.
    const header = this.git(["cat-file", "commit", head]).split("\n\n")[0];
    const parents = [...header.matchAll(/^parent (\w+)$/gm)].map(([, commit]) => commit);
    if (head !== pull.head.sha && (head === variable("GITHUB_SHA") || parents[1] === pull.head.sha)) {
      this.fetch(parents[0]);
      return parents[0];
    }
    // The branch itself is checked out, and only its history tells where it left the base.
    const base = `refs/remotes/origin/${pull.base.ref}`;
    const wanted = [`+refs/heads/${pull.base.ref}:${base}`, pull.head.sha];
    this.transfer(["fetch", "--no-tags", ...(this.isShallow() ? ["--unshallow"] : []), "origin", ...wanted]);
    return this.git(["merge-base", head, base]);
  }
}

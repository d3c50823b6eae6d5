// What the runner gives to a step, and how the step answers.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/**
 * @typedef {object} PullRequest The part of the event that is used.
 * @property {number} number
 * @property {{ sha: string, ref: string, repo: { full_name: string } | null }} head A deleted fork has no `repo`.
 * @property {{ ref: string }} base
 *
 * @typedef {object} Job
 * @property {"check" | "pack" | "diff"} mode
 * @property {string[]} paths
 * @property {string[]} args
 * @property {boolean} wantsComment
 * @property {PullRequest | undefined} pull
 * @property {boolean} isTrusted Whether the checkout is surely this repository's own work, and not a fork's.
 * @property {string | undefined} pushed The commit whose push started the job.
 * @property {string} token
 * @property {string} scratch A folder for this step alone.
 * @property {string} report
 */

/** An error whose message is for the user. */
export class Failure extends Error {}

/** Only someone who may write to the repository can cause these. */
const OWN_EVENTS = ["push", "schedule", "workflow_dispatch", "repository_dispatch"];
const VARIABLES = { ...process.env };

/** @param {string} name */
export function input(name) {
  return (VARIABLES[`INPUT_${name.toUpperCase()}`] ?? "").trim();
}

/** One that GitHub always sets. @param {string} name */
export function variable(name) {
  const value = VARIABLES[name];
  if (!value) throw new Failure(`${name} is not set; this program must run as a step in GitHub Actions`);
  return value;
}

export function repositoryUrl() {
  return `${variable("GITHUB_SERVER_URL")}/${variable("GITHUB_REPOSITORY")}`;
}

/** @returns {Job} */
export function readJob() {
  const eventName = variable("GITHUB_EVENT_NAME");
  const event = JSON.parse(fs.readFileSync(variable("GITHUB_EVENT_PATH"), "utf8"));
  /** @param {{ full_name: string } | null} repository */
  const isOurs = (repository) => repository?.full_name === variable("GITHUB_REPOSITORY");
  // A spec chooses which files are read and written, so a fork's spec is as dangerous as its scripts.
  if (eventName === "pull_request_target" || (event.workflow_run && !isOurs(event.workflow_run.head_repository))) {
    throw new Failure(`${eventName} would give this repository's secrets to a fork's files; use 'on: pull_request'`);
  }

  const mode = input("mode");
  if (mode !== "check" && mode !== "pack" && mode !== "diff") {
    throw new Failure(`the input 'mode' must be check, pack or diff, not '${mode}'`);
  }
  if (!/^(true|false|)$/i.test(input("comment"))) throw new Failure("the input 'comment' must be true or false");
  if (/[\r\n]/.test(input("report"))) throw new Failure("the input 'report' must be one folder, on one line");
  const pull = event.pull_request;
  const isTrusted = pull ? isOurs(pull.head.repo) : OWN_EVENTS.includes(eventName);
  if (mode === "pack" && !pull && !isTrusted) {
    throw new Failure(`'mode: pack' cannot run on ${eventName}; use pull_request, ${OWN_EVENTS.join(", ")}`);
  }
  const scratch = fs.mkdtempSync(path.join(variable("RUNNER_TEMP"), "bakesheet."));
  const lines = input("path").split("\n");
  return {
    mode,
    paths: lines.map((line) => line.trim()).filter(Boolean),
    args: input("args").split(/\s+/).filter(Boolean),
    wantsComment: input("comment").toLowerCase() === "true" && pull !== undefined,
    pull,
    isTrusted,
    pushed: event.after,
    token: input("token"),
    scratch,
    report: input("report") || path.join(scratch, "report"),
  };
}

/** Takes the runner's secrets out of what other programs inherit. */
export function hideSecrets() {
  const token = input("token");
  for (const [name, value] of Object.entries(process.env)) {
    // git does not start if one of its numbered settings is missing.
    const holdsToken = token && value?.includes(token) && !name.startsWith("GIT_CONFIG_");
    if (holdsToken || /^(INPUT_|ACTIONS_.*TOKEN)/.test(name)) delete process.env[name];
  }
  // Or Windows would take a `git.exe` from the checkout.
  process.env.NoDefaultCurrentDirectoryInExePath = "1";
}

/**
 * A line break in the text must not start a workflow command of its own.
 * @param {"error" | "warning" | "notice"} level @param {string} text
 */
export function annotate(level, text) {
  const token = input("token");
  const shown = token ? text.replaceAll(token, "***") : text;
  console.log(`::${level} title=bakesheet::${shown.replace(/[%\r\n]/g, encodeURIComponent)}`);
}

/**
 * Runs a program, with no shell. Its `error` is set if it did not start.
 * @param {string[]} command @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run([program, ...args], options = {}) {
  return spawnSync(program, args, { maxBuffer: Infinity, ...options, encoding: "utf8" });
}

#!/usr/bin/env node
// The `bakesheet` command: runs the program, and passes on its streams, signals and exit code.

const { IS_WINDOWS, cannotStart, startBinary } = require("./binary.cjs");
const { whenNpmStops } = require("./npm-shell.cjs");

/** One Ctrl-C can arrive twice within this time: from the terminal, and from npm. */
const REPEAT_MS = 500;

/** @type {import("node:child_process").ChildProcess} */
let child;
let lastStop = -Infinity;

/**
 * A second signal makes `watch` give up its build, so only one that is meant is passed on.
 * @param {NodeJS.Signals} signal
 */
function stop(signal) {
  // A Windows console tells the program itself.
  if (IS_WINDOWS && signal === "SIGINT") return;
  if (Date.now() - lastStop < REPEAT_MS) return;
  lastStop = Date.now();
  child.kill(IS_WINDOWS ? "SIGTERM" : signal);
}

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

/** @param {number | null} code @param {NodeJS.Signals | null} signal */
function exitLikeChild(code, signal) {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  // Node ignores some signals, such as SIGPIPE.
  process.exit(128 + require("node:os").constants.signals[signal]);
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
if (!IS_WINDOWS) {
  // Ctrl-Z, and `fg`.
  process.on("SIGTSTP", () => {
    child.kill("SIGSTOP");
    process.kill(process.pid, "SIGSTOP");
  });
  process.on("SIGCONT", () => child.kill("SIGCONT"));
}
if (process.env.npm_lifecycle_event) {
  whenNpmStops(() => lastStop === -Infinity && stop("SIGTERM"), process.argv.includes("watch"));
}
const args = process.argv.slice(2);
// Detached, the program gets the terminal's Ctrl-C only from here, and so only once. But it then has no terminal, and
// git may need one to ask for a password. The commands that run git end at the first Ctrl-C anyway.
const runsGit = args.some((arg) => arg === "diff" || arg.startsWith("git-")) && !args.includes("watch");
try {
  child = startBinary(args, { stdio: "inherit", detached: !IS_WINDOWS && !runsGit });
} catch (error) {
  fail(/** @type {Error} */ (error).message);
}
child.on("error", (error) => fail(cannotStart(error)));
child.on("exit", exitLikeChild);

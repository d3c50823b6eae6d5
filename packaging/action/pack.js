// `mode: pack`: packs the newest commit of a branch, and pushes the outputs or leaves a patch.

import fs from "node:fs";
import path from "node:path";
import { COMMITTER, PUSH_TRIES } from "./git.js";
import { Failure, annotate } from "./runner.js";

/**
 * @typedef {import("./git.js").Repository} Repository
 * @typedef {import("./runner.js").Job} Job
 * @typedef {{ status: number, text: string, isNews?: boolean }} Outcome An exit code, and Markdown that explains it.
 */

const PATCH = "sheets.patch";

/** @type {Outcome} */
export const UP_TO_DATE = { status: 0, text: "The committed sheets are up to date." };

/** For a run of bakesheet that did not end with 0. @param {number} status @returns {Outcome} */
export function notBuilt(status) {
  const headline = status === 1 ? "A lint failed." : "The sheets could not be built.";
  return { status, text: `**${headline}** The log and the annotations say why.` };
}

/** @param {Job} job @param {Repository} repository @param {import("./program.js").Program} bakesheet */
export function pack(job, repository, bakesheet) {
  const branch = job.pull?.head.ref ?? checkedOutBranch(repository);
  for (let tries = 1; ; tries++) {
    // Never the checkout's own commit: on a pull request, that is a merge which is on no branch.
    const tip = job.isTrusted ? repository.tipOf(branch) : job.pull?.head.sha;
    if (!tip) throw new Failure(`the branch ${branch} does not exist on GitHub, so there is nothing to pack`);
    switchTo(repository, tip);
    const packed = bakesheet(["pack", "--json", ...job.args, "--", ...job.paths], { captures: true });
    if (packed.status !== 0) return notBuilt(packed.status);
    const files = changedOutputs(repository, JSON.parse(packed.stdout));
    if (files.length === 0) return UP_TO_DATE;

    const list = { input: files.join("\0") };
    const fromList = ["--pathspec-from-file=-", "--pathspec-file-nul"];
    repository.git(["update-index", "--add", "--remove", "-z", "--stdin"], list);
    repository.git(["commit", "--only", "--message=Pack the sprite sheets", ...fromList], list);
    const usesLfs = repository.git(["check-attr", "-z", "--stdin", "filter"], list).includes("\0filter\0lfs\0");
    /** @param {string} reason */
    const giveUp = (reason) => leavePatch(job, repository, reason, usesLfs);

    if (!job.isTrusted) return giveUp("the branch is in a fork");
    if (tip === job.pushed && repository.git(["log", "-1", "--format=%cn", tip]) === COMMITTER) {
      return giveUp("they changed again right after a pack, and another push could start a loop");
    }
    try {
      // Git LFS does this in a hook, and hooks are off.
      if (usesLfs) repository.transfer(["lfs", "push", "origin", "HEAD"]);
      if (repository.push(branch, tip)) return pushed(repository, files.length);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      annotate("error", error.message);
      return giveUp("the push was refused. The job needs `contents: write`, and the branch's rules must let it push");
    }
    if (tries === PUSH_TRIES) return giveUp(`the branch moved ${PUSH_TRIES} times while they were packed`);
  }
}

/** @param {Repository} repository */
function checkedOutBranch(repository) {
  const name = repository.ask(["symbolic-ref", "HEAD"]) ?? process.env.GITHUB_REF;
  if (!name?.startsWith("refs/heads/")) throw new Failure(`'mode: pack' needs a branch to push to, not ${name}`);
  return name.slice("refs/heads/".length);
}

/** git refuses if that would undo an earlier step's change. @param {Repository} repository @param {string} commit */
function switchTo(repository, commit) {
  if (repository.git(["rev-parse", "HEAD"]) === commit) return;
  repository.fetch(commit);
  repository.transfer(["checkout", "--detach", commit]);
  repository.git(["submodule", "update", "--recursive"]);
}

/**
 * The outputs that differ from HEAD and that git does not ignore, as paths from the top of the repository.
 * @param {Repository} repository @param {Record<"written" | "unchanged" | "removed", string[]>} packed
 */
function changedOutputs(repository, { written, unchanged, removed }) {
  /** @param {string} file */
  const fromTop = (file) => path.relative(repository.top, withoutLinks(file)).replaceAll(path.sep, "/");
  const entries = repository.git(["ls-files", "-z", "--stage"]).split("\0");
  const submodules = entries.filter((entry) => entry.startsWith("160000")).map((entry) => entry.split("\t")[1]);
  const stray = [...written, ...removed].find((file) => submodules.some((top) => fromTop(file).startsWith(`${top}/`)));
  if (stray) throw new Failure(`${stray} is in a submodule, which this action cannot push to; use 'mode: check'`);

  // An unchanged one may come from a pack in an earlier step.
  const outputs = new Set([...written, ...unchanged, ...removed].map(fromTop));
  const changes = repository.git(["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"]).split("\0");
  return changes.map((change) => change.slice("XY ".length)).filter((file) => outputs.has(file));
}

/** Follows links to folders. The file, and folders above it, may be gone. @param {string} file @returns {string} */
function withoutLinks(file) {
  const folder = path.dirname(path.resolve(file));
  return path.join(fs.existsSync(folder) ? fs.realpathSync(folder) : withoutLinks(folder), path.basename(file));
}

/** @param {Repository} repository @param {number} count @returns {Outcome} */
function pushed(repository, count) {
  const commit = repository.git(["rev-parse", "HEAD"]);
  const text = `The sheets were packed, and ${count} ${count === 1 ? "file was" : "files were"} pushed in ${commit}.`;
  console.log(text);
  return { status: 0, text: `${text} Pull before you push again.`, isNews: true };
}

/**
 * @param {Job} job @param {Repository} repository @param {string} reason @param {boolean} usesLfs
 * @returns {Outcome}
 */
function leavePatch(job, repository, reason, usesLfs) {
  annotate("error", `the sheets are stale, and were not pushed: ${reason}; the job's summary says what to do`);
  const text = `**The sheets are stale, and were not pushed:** ${reason}. Run \`bakesheet pack\`, commit and push.`;
  // A patch would hold only the pointers.
  if (usesLfs) return { status: 1, text };
  repository.git(["diff-tree", "--patch", "--binary", `--output=${path.resolve(job.report, PATCH)}`, "HEAD^", "HEAD"]);
  const steps = `Or download \`${PATCH}\` from the run's artifacts, and run this in the repository's top folder:`;
  const commands = `git apply --index ${PATCH}\ngit commit -m "Pack the sprite sheets"\ngit push`;
  return { status: 1, text: `${text}\n\n${steps}\n\n\`\`\`sh\n${commands}\n\`\`\`` };
}

// The GitHub Action's one step. action.yml describes its inputs.

import fs from "node:fs";
import path from "node:path";
import { keepComment } from "./comment.js";
import { Repository, configureGit } from "./git.js";
import { UP_TO_DATE, notBuilt, pack } from "./pack.js";
import { publishPictures } from "./pictures.js";
import { findProgram } from "./program.js";
import { Failure, annotate, hideSecrets, input, readJob, repositoryUrl, variable } from "./runner.js";

/**
 * @typedef {import("./runner.js").Job} Job
 * @typedef {import("./program.js").Program} Program
 * @typedef {import("./pack.js").Outcome} Outcome
 * @typedef {{ texts: string[], pictures: string[] }} Section Pieces of Markdown, and the paths of pictures.
 */

// GitHub drops a summary of over 1 MiB, and refuses a comment of over 65,536 characters.
const MOST_SUMMARY_BYTES = 1_000_000;
const MOST_COMMENT_BYTES = 65_000;
const MOST_STALE_PICTURES = 6;
const NOT_COMPARED = "They could not be compared. The log says why.";
const LEFT_OUT = "Some of this text is left out, to fit. The report, in the run's artifacts, has it all.";

async function main() {
  hideSecrets();
  const job = readJob();
  configureGit(job);
  fs.mkdirSync(job.report, { recursive: true });
  fs.appendFileSync(variable("GITHUB_OUTPUT"), `report=${job.report}\n`);

  const { pull } = job;
  let base = input("base") || undefined;
  if (pull) base ??= await orWarn("the sheets were not compared", () => Repository.ofCheckout(job).baseOf(pull));
  if (pull && !job.isTrusted && job.mode === "pack") Repository.ofCheckout(job).fetch(pull.head.sha);
  // All is fetched. From here on a fork has a say, through its spec or `binary`, so nothing gets the token.
  if (!job.isTrusted) job.token = "";

  const bakesheet = await findProgram(job.scratch);
  // Before `pack`, which moves the checkout from the merge to the branch.
  const changes = base ? compare(job, bakesheet, base) : { texts: pull ? [NOT_COMPARED] : [], pictures: [] };
  const outcome = build(job, bakesheet);
  const stale = staleReports(job);

  const sections = [{ ...stale, texts: ["## Sprite sheets", outcome.text, ...stale.texts] }];
  if (changes.texts.length > 0) {
    const heading = job.mode === "check" ? "## Changes to the committed sheets" : "## Changes to the art";
    sections.push({ ...changes, texts: [heading, ...changes.texts] });
  }
  const isNews = outcome.status !== 0 || outcome.isNews || changes.pictures.length > 0;
  await show(job, sections, isNews);
  return outcome.status;
}

/** @param {Job} job @param {Program} bakesheet @returns {Outcome} */
function build(job, bakesheet) {
  if (job.mode === "pack") return pack(job, Repository.ofCheckout(job), bakesheet);
  const args = [...job.args, "--", ...job.paths];
  if (job.mode === "diff") {
    const { status } = bakesheet(["status", ...args]);
    return status === 0 ? { status, text: "The sheets build with no error." } : notBuilt(status);
  }
  const { status } = bakesheet(["check", `--report=${path.join(job.scratch, "stale")}`, ...args]);
  if (status !== 1) return status === 0 ? UP_TO_DATE : notBuilt(status);
  const text = "**The check failed.** Run `bakesheet pack`, fix what it reports, and commit the files that it writes.";
  return { status, text };
}

/** @param {Job} job @param {Program} bakesheet @param {string} base @returns {Section} */
function compare(job, bakesheet, base) {
  const folder = path.join(job.report, "pictures");
  const args = ["diff", `--base=${base}`, "--markdown", ...job.paths.map((project) => `--project=${project}`)];
  args.push(`--html=${path.join(job.report, "changes.html")}`, `--image=${path.join(job.report, "changes.png")}`);
  if (job.mode !== "check") args.push("--from-source");
  if (job.wantsComment) args.push(`--pictures=${folder}`);
  const { status, stdout } = bakesheet(args, { captures: true });
  if (status > 1) {
    annotate("warning", `the sheets could not be compared with ${base}; the error above says why`);
    return { texts: [NOT_COMPARED], pictures: [] };
  }
  if (status === 0 || !job.wantsComment) return { texts: [stdout], pictures: [] };
  return { texts: [stdout], pictures: [path.join(folder, "frames.png"), ...filesIn(folder, /^animation-\d+\.gif$/)] };
}

/** What `check` saved about stale sheets. @param {Job} job @returns {Section} */
function staleReports(job) {
  // Not the report's own folder, which may hold the files of another step.
  const folder = path.join(job.scratch, "stale");
  if (!fs.existsSync(folder)) return { texts: [], pictures: [] };
  fs.cpSync(folder, job.report, { recursive: true });
  return {
    texts: filesIn(folder, /\.md$/).map((file) => fs.readFileSync(file, "utf8")),
    pictures: filesIn(folder, /\.png$/).slice(0, MOST_STALE_PICTURES),
  };
}

/** Writes the summary and the comment. @param {Job} job @param {Section[]} sections @param {boolean} isNews */
async function show(job, sections, isNews) {
  const comments = job.wantsComment && job.isTrusted;
  if (job.wantsComment && !comments) annotate("notice", "a fork's pull request gets no comment; see the job's summary");
  const texts = [];
  for (const section of sections) {
    texts.push(...section.texts);
    if (!job.wantsComment || section.pictures.length === 0) continue;
    const failure = "the pictures were not pushed, which needs the permission 'contents: write'";
    const images = comments && (await orWarn(failure, () => publishPictures(job, section.pictures)));
    texts.push(images || "The pictures are in the report, in the run's artifacts.");
  }
  fs.appendFileSync(variable("GITHUB_STEP_SUMMARY"), fit(texts, MOST_SUMMARY_BYTES));
  if (!comments) return;
  const run = `${repositoryUrl()}/actions/runs/${variable("GITHUB_RUN_ID")}`;
  const text = fit([...texts, `For ${job.pull?.head.sha}. [The run and its artifacts](${run})`], MOST_COMMENT_BYTES);
  await orWarn("the comment is only in the job's summary", () => keepComment(job, text, isNews));
}

/**
 * Joins pieces of Markdown, and leaves out the longest until the rest fit. None is cut: a name that lost its closing
 * backtick would turn into markup.
 * @param {string[]} texts @param {number} mostBytes @returns {string}
 */
function fit(texts, mostBytes) {
  const joined = texts.map((text) => `${text.trimEnd()}\n`).join("\n");
  if (Buffer.byteLength(joined) <= mostBytes) return joined;
  const longest = texts.reduce((a, b) => (b.length > a.length ? b : a));
  return fit([...texts.filter((text) => text !== longest && text !== LEFT_OUT), LEFT_OUT], mostBytes);
}

/** @param {string} folder @param {RegExp} pattern */
function filesIn(folder, pattern) {
  const names = fs.readdirSync(folder).filter((name) => pattern.test(name));
  return names.sort().map((name) => path.join(folder, name));
}

/**
 * For work whose failure does not fail the job.
 * @template T
 * @param {string} consequence @param {() => T | Promise<T>} work
 */
async function orWarn(consequence, work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    annotate("warning", `${consequence}: ${error.message}`);
    return undefined;
  }
}

process.exitCode = await main().catch((error) => {
  annotate("error", error instanceof Failure ? error.message : error.stack);
  return 2;
});

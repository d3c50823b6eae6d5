// Keeps one comment on a pull request up to date, through GitHub's REST API.

import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, variable } from "./runner.js";

/**
 * @typedef {import("./runner.js").Job} Job
 * @typedef {{ id: number, body?: string, user: { login: string, type: string } | null }} Comment
 */

const TRIES = 3;
/** The limit for an hour may take that long to end, and a runner is paid by the minute. */
const MOST_WAIT_SECONDS = 120;

/**
 * With no news, an old comment is corrected, but no new one is made.
 * @param {Job} job @param {string} text @param {boolean} isNews
 */
export async function keepComment(job, text, isNews) {
  // Steps with other paths have other comments.
  const start = `<!-- bakesheet ${createHash("sha256").update(job.paths.join("\n")).digest("hex").slice(0, 16)} run `;
  const run = Number(variable("GITHUB_RUN_ID"));
  const body = `${start}${run} -->\n${text}`;
  const issues = `${variable("GITHUB_API_URL")}/repos/${variable("GITHUB_REPOSITORY")}/issues`;
  const comments = `${issues}/${job.pull?.number}/comments`;

  const old = await findComment(job, comments, start);
  if (!old) {
    if (isNews) await request(job, "POST", comments, { body });
    return;
  }
  // A slow or repeated run of an older commit must not undo a newer one's comment.
  const isOvertaken = parseInt(old.body?.slice(start.length) ?? "") > run;
  if (!isOvertaken && old.body !== body) await request(job, "PATCH", `${issues}/comments/${old.id}`, { body });
}

/** @param {Job} job @param {string} comments @param {string} start */
async function findComment(job, comments, start) {
  /** @type {string | undefined} */
  let page = `${comments}?per_page=100`;
  while (page?.startsWith(`${variable("GITHUB_API_URL")}/`)) {
    const response = await request(job, "GET", page);
    for (const comment of /** @type {Comment[]} */ (await response.json())) {
      if (comment.body?.startsWith(start) && (await isOurs(job, comment))) return comment;
    }
    page = response.headers.get("link")?.match(/<([^>]+)>; rel="next"/)?.[1];
  }
  return undefined;
}

/** Anyone can start a comment as ours start. @param {Job} job @param {Comment} comment */
async function isOurs(job, { user }) {
  if (user?.type === "Bot") return true;
  // Only a person's token has a user.
  const response = await request(job, "GET", `${variable("GITHUB_API_URL")}/user`).catch(() => undefined);
  return response !== undefined && (await response.json()).login === user?.login;
}

/** @param {Job} job @param {string} method @param {string} url @param {object} [json] @returns {Promise<Response>} */
async function request(job, method, url, json) {
  const headers = {
    accept: "application/vnd.github+json",
    authorization: `Bearer ${job.token}`,
    "content-type": "application/json",
    "user-agent": "bakesheet",
    "x-github-api-version": "2022-11-28",
  };
  for (let tries = 1; ; tries++) {
    const signal = AbortSignal.timeout(60_000);
    const response = await fetch(url, { method, headers, body: JSON.stringify(json), signal }).catch((error) => {
      throw new Failure(`GitHub's API did not answer: ${error.cause?.message ?? error.message}`);
    });
    if (response.ok) return response;
    const message = (await response.json().catch(() => undefined))?.message ?? response.statusText;
    // A POST that failed in the server may still have made its comment.
    const wait = response.status >= 500 && method !== "POST" ? tries : rateLimitSeconds(response, message, tries);
    if (wait === undefined || wait > MOST_WAIT_SECONDS || tries === TRIES) {
      const isRefused = wait === undefined && [401, 403, 404].includes(response.status);
      const fix = isRefused ? "give the job the permission 'pull-requests: write'" : "run the job again later";
      throw new Failure(`GitHub answered ${response.status} (${message}); ${fix}`);
    }
    await sleep(1000 * wait);
  }
}

/**
 * How long GitHub's "Best practices for using the REST API" say to wait, if the answer is a rate limit.
 * @param {Response} response @param {string} message @param {number} tries
 */
function rateLimitSeconds({ status, headers }, message, tries) {
  if (status !== 403 && status !== 429) return undefined;
  if (headers.has("retry-after")) return Number(headers.get("retry-after"));
  if (headers.get("x-ratelimit-remaining") === "0") {
    return Math.max(0, Number(headers.get("x-ratelimit-reset")) - Date.now() / 1000) + 1;
  }
  return status === 429 || /rate limit/i.test(message) ? 30 * 2 ** tries : undefined;
}

// Follows `watch --serve`. Short polls hold no connection, so any number of tabs can be open.

import { element, setText } from "../common/dom.js";
import { problemList } from "./status-panels.js";
import { counted } from "./panel.js";

/** @import { Problem } from "./data.js" */
/** @import { Project } from "./sheet-switch.js" */
/** @typedef {{ project: string | null, errors: string | null }} Latest Paths that change with their content. */

const POLL_MS = 150;
const RETRY_MS = 1000;
const TIMEOUT_MS = 10_000;

/** @param {string} path */
async function fetchJson(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}

export class Live {
  badge = element("span", { class: "badge", role: "status", "aria-label": "Connection" });
  #errors = element("details", { class: "errors", role: "alert", hidden: "" });
  #notice = element("p", { class: "notice", role: "status" });
  /** It sticks to the window's bottom and adds to the page's length, so each panel can be scrolled clear of it. */
  overlay = element("div", { class: "overlay" }, this.#errors, this.#notice);
  /** @type {Latest} */
  #shown = { project: null, errors: null };
  offlineNotice = "Cannot reach bakesheet watch. This page reconnects when it is back.";
  /** @type {(latest: unknown) => Promise<void>} Gets each answer of the server, once the page shows it. */
  onLatest = async () => {};
  /** @type {((value: void) => void)[]} */
  #waitingForPoll = [];
  #endPause = () => {};

  /** @param {(project: Project) => Promise<void>} show */
  async follow(show) {
    for (;;) {
      const answered = this.#waitingForPoll.splice(0);
      const isConnected = await this.#update(show).then(() => true, () => false);
      for (const resolve of answered) resolve();
      const { project, errors } = this.#shown;
      const state = !isConnected ? "Offline" : this.#errors.hidden ? "Live" : "Failed";
      setText(this.badge, state);
      if (this.badge.dataset.state !== state) this.badge.dataset.state = state;
      const waiting = project || errors ? "" : "Waiting for the first build…";
      setText(this.#notice, isConnected ? waiting : this.offlineNotice);
      if (this.#waitingForPoll.length > 0) continue;
      await new Promise((resolve) => {
        this.#endPause = () => resolve(null);
        setTimeout(resolve, isConnected ? POLL_MS : RETRY_MS);
      });
    }
  }

  /** Polls at once, and ends when the page shows the answer. @returns {Promise<void>} */
  catchUp() {
    this.#endPause();
    return new Promise((resolve) => this.#waitingForPoll.push(resolve));
  }

  /** Fetches the sheet again, after it or an image failed to load. */
  refresh() {
    this.#shown.project &&= "stale";
  }

  /** @param {(project: Project) => Promise<void>} show */
  async #update(show) {
    /** @type {Latest} */
    const latest = await fetchJson("latest");
    const { project, errors } = latest;
    if (project && project !== this.#shown.project) {
      /** @type {{ sheets: [name: string, path: string][], lints: Problem[] }} */
      const { sheets, lints } = await fetchJson(project);
      await show({ sheets: new Map(sheets.map(([name, path]) => [name, () => fetchJson(path)])), lints });
      this.#shown.project = project;
    }
    if (errors && errors !== this.#shown.errors) {
      this.#showErrors(await fetchJson(errors));
      this.#shown.errors = errors;
    }
    await this.onLatest(latest);
  }

  /** @param {Problem[]} errors */
  #showErrors(errors) {
    const note = this.#shown.project ? "This is the last good sheet." : "There is no sheet to show yet.";
    const title = element("h2", {}, counted(errors.length, "error"), " ", element("span", { class: "count" }, note));
    const list = element("div", { tabindex: "0" }, problemList(errors));
    this.#errors.replaceChildren(element("summary", {}, title), list);
    // Once folded, it stays so until a build succeeds.
    if (this.#errors.hidden) this.#errors.open = true;
    this.#errors.hidden = errors.length === 0;
  }
}

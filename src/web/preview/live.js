// Follows `watch --serve`. Short polls hold no connection, so any number of tabs can be open.

import { element, setText } from "../common/dom.js";
import { problemList } from "./status-panels.js";
import { counted } from "./panel.js";

/** @import { PreviewData, Problem } from "./data.js" */
/** @typedef {{ sheet: string | null, errors: string | null }} Latest Paths that change with their content. */

const POLL_MS = 150;
const RETRY_MS = 1000;
const TIMEOUT_MS = 10_000;
const OFFLINE_NOTICE = "Cannot reach bakesheet watch. This page reconnects when it is back.";

/** @param {string} path */
async function fetchJson(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}

export class Live {
  badge = element("span", { class: "badge", role: "status", "aria-label": "Connection" });
  #errors = element("div", { class: "errors", role: "alert", tabindex: "0", hidden: "" });
  #notice = element("p", { class: "notice", role: "status" });
  /** Floats over the page, so that nothing under it moves. */
  overlay = element("div", { class: "overlay" }, this.#errors, this.#notice);
  /** @type {Latest} */
  #shown = { sheet: null, errors: null };

  /** @param {(data: PreviewData) => Promise<void>} show */
  async follow(show) {
    for (;;) {
      const isConnected = await this.#update(show).then(() => true, () => false);
      const { sheet, errors } = this.#shown;
      const state = !isConnected ? "Offline" : this.#errors.hidden ? "Live" : "Failed";
      setText(this.badge, state);
      if (this.badge.dataset.state !== state) this.badge.dataset.state = state;
      const waiting = sheet || errors ? "" : "Waiting for the first build…";
      setText(this.#notice, isConnected ? waiting : OFFLINE_NOTICE);
      await new Promise((resolve) => setTimeout(resolve, isConnected ? POLL_MS : RETRY_MS));
    }
  }

  /** Fetches the sheet again, after an image failed to load. */
  refresh() {
    this.#shown.sheet &&= "stale";
  }

  /** @param {(data: PreviewData) => Promise<void>} show */
  async #update(show) {
    /** @type {Latest} */
    const { sheet, errors } = await fetchJson("/latest");
    if (sheet && sheet !== this.#shown.sheet) {
      await show(await fetchJson(sheet));
      this.#shown.sheet = sheet;
    }
    if (errors && errors !== this.#shown.errors) {
      this.#showErrors(await fetchJson(errors));
      this.#shown.errors = errors;
    }
  }

  /** @param {Problem[]} errors */
  #showErrors(errors) {
    const note = this.#shown.sheet ? "This is the last good sheet." : "There is no sheet to show yet.";
    const title = element("h2", {}, counted(errors.length, "error"), " ", element("span", { class: "count" }, note));
    this.#errors.replaceChildren(title, problemList(errors));
    this.#errors.hidden = errors.length === 0;
  }
}

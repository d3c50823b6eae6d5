// Sends edits to `bakesheet open`, one at a time, and tells how each one went.

import { element, setText } from "../common/dom.js";

/** @import { Size } from "../common/sheet.js" */
/** @import { Problem } from "../preview/data.js" */
/** @import { Live } from "../preview/live.js" */

/**
 * @typedef {object} EditorStatus What `watch/editor/mod.rs` adds to each poll.
 * @property {string} revision It changes whenever a file of the project does.
 * @property {string | null} undo The label of the step.
 * @property {string | null} redo
 * @property {[name: string, text: string][] | null} draft The files that `init` would write, if there is no spec.
 * @property {{ sheet: string, file: string | null }[]} mends An image that has the wrong size, or else paint.
 *
 * @typedef {object} AnimDetails Each list has an item for each step as written, before the direction is applied.
 * @property {string | null} direction `null` if it plays as its tag says.
 * @property {number[]} steps The first step that plays it.
 * @property {number[]} durations
 *
 * @typedef {object} Details What `edit/describe.rs` says of a sheet.
 * @property {string} name
 * @property {Size | null} cell
 * @property {string[]} images
 * @property {[format: string, isWanted: boolean][]} exports
 * @property {[name: string, color: string][]} slots
 * @property {{ name: string, color: string, ramp: string[] }[]} teams
 * @property {[name: string, AnimDetails][]} anims
 *
 * @typedef {object} Job
 * @property {string} label What Undo calls it.
 * @property {() => unknown} action An `Action` of `watch/editor/mod.rs`. It is made once the earlier jobs are done.
 * @property {Element} [control] A refusal is shown beside it.
 * @property {string} [gesture] Jobs of one gesture are undone together, and only the newest need be sent.
 * @property {Blob} [upload]
 * @property {string[]} [replaced] Gains the drawings that it replaces. Jobs that share the list tell of them all.
 * @property {string} [sheet] If it is not the one that is shown.
 *
 * @typedef {Pick<Problem, "message"> & Partial<Problem>} Reason
 */

/** The limit of `watch/server/request.rs`, less some room for the request itself. */
const MOST_UPLOAD_BYTES = 32 * 2 ** 20;
const MOST_REASONS = 3;
/** @type {Reason} */
const OFFLINE = { message: "bakesheet is not running, so nothing was saved", help: "open your project again" };

export class Refusal extends Error {
  /** @param {Reason[]} reasons */
  constructor(reasons) {
    super(reasons[0].message);
    this.reasons = reasons;
  }
}

/** @param {string} text Users' values are in backquotes. */
function sentence(text) {
  const parts = `${/^[a-z]+ /.test(text) ? text[0].toUpperCase() : text[0]}${text.slice(1)}.`.split(/`([^`]*)`/);
  return parts.map((part, index) => (index % 2 ? element("code", { class: "name" }, part) : part));
}

export class Saver {
  /** @type {EditorStatus} */
  status = { revision: "", undo: null, redo: null, draft: null, mends: [] };
  /** @type {Details | null} */
  details = null;
  /** @type {string | undefined} The name of the sheet that is shown. */
  sheet;
  note = element("p", { class: "saved quiet", role: "status", "aria-label": "Saving" }, "Changes are saved at once.");
  /** Holds a refusal that has no control. */
  refusalHome = element("div");
  #refusal = element("div", { class: "refusal", role: "alert" });
  /** @type {{ job: Job, done: (reasons: Reason[]) => void }[]} The first is under way. */
  #queue = [];
  /** @type {(() => void)[]} */
  #listeners = [];
  #described = "";
  #live;

  /** @param {Live} live */
  constructor(live) {
    this.#live = live;
    live.onLatest = (latest) => this.#follow(/** @type {{ editor?: EditorStatus }} */ (latest).editor);
  }

  get isBusy() {
    return this.#queue.length > 0;
  }

  /** @param {() => void} listener Called when the status or the details change, and when a job ends. */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Throws a {@link Refusal}.
   * @param {object} request A `Request` of `watch/editor/mod.rs`.
   * @param {Blob} [upload]
   * @returns {Promise<any>} JSON, or a picture as a Blob.
   */
  async ask(request, upload) {
    if (upload && upload.size > MOST_UPLOAD_BYTES) {
      const message = `this file is larger than the limit of ${MOST_UPLOAD_BYTES / 2 ** 20} MiB`;
      throw new Refusal([{ message, help: "copy it into the art folder yourself" }]);
    }
    const line = JSON.stringify({ sheet: this.sheet, seen: this.status.revision, ...request });
    const response = await fetch("edit", { method: "POST", body: new Blob([line, "\n", upload ?? ""]) }).catch(
      () => null,
    );
    if (!response?.ok) throw new Refusal([OFFLINE]);
    const answer = await (response.headers.get("Content-Type") === "image/png" ? response.blob() : response.json());
    if (answer.refused) throw new Refusal(answer.refused);
    return answer;
  }

  /**
   * Ends when the page shows the result.
   * @param {Job} job
   * @returns {Promise<Reason[]>} Why it was refused. It is empty if it was saved.
   */
  save(job) {
    const last = this.#queue.length > 1 ? this.#queue.at(-1) : undefined;
    if (job.gesture && last?.job.gesture === job.gesture) this.#queue.pop()?.done([]);
    return new Promise((done) => {
      if (this.#queue.push({ job: { sheet: this.sheet, ...job }, done }) === 1) this.#work();
    });
  }

  /** @param {Reason[]} reasons With none, the last refusal goes away. @param {Element} [control] */
  refuse(reasons, control) {
    this.#refusal.replaceChildren(
      ...reasons.slice(0, MOST_REASONS).map(({ message, help }) => {
        const fix = help ? element("span", { class: "quiet" }, " ", ...sentence(help)) : "";
        return element("p", {}, ...sentence(message), fix);
      }),
    );
    const row = control?.checkVisibility() ? (control.closest(".field") ?? control) : null;
    if (reasons.length === 0) this.#refusal.remove();
    else if (row) row.after(this.#refusal);
    else this.refusalHome.append(this.#refusal);
    this.#refusal.scrollIntoView({ block: "nearest" });
  }

  async #work() {
    while (this.#queue.length > 0) {
      const { job, done } = this.#queue[0];
      const { action, control, upload, replaced = [], ...request } = job;
      /** @type {Reason[]} */
      let reasons = [];
      let outcome = "Not saved.";
      setText(this.note, "Saving…");
      try {
        const [wanted, { status }] = [action(), this];
        const { saved, ...answer } = await this.ask({ ...request, action: wanted }, upload);
        replaced.push(...answer.replaced);
        if (replaced.length > 0) outcome = `Saved over ${replaced.join(", ")}. Undo brings back what was there.`;
        else if (saved.length === 0) outcome = "Nothing changed.";
        else if (wanted === "undo") outcome = `Undone: ${status.undo}`;
        else if (wanted === "redo") outcome = `Redone: ${status.redo}`;
        else outcome = `Saved ${saved.length > 2 ? `${saved.length} files` : saved.join(" and ")}`;
      } catch (error) {
        reasons = error instanceof Refusal ? error.reasons : [{ message: String(error) }];
      }
      await this.#live.catchUp();
      this.#queue.shift();
      if (!this.isBusy) setText(this.note, outcome);
      this.#changed();
      this.refuse(reasons, control);
      done(reasons);
    }
  }

  /** @param {EditorStatus | undefined} status */
  async #follow(status) {
    const wanted = JSON.stringify([status, this.sheet]);
    if (!status || wanted === this.#described) return;
    // A spec that cannot be read has no sheet to describe.
    this.details = await this.ask({ action: "describe" }).catch((error) => {
      if (error.reasons?.[0] === OFFLINE) throw error;
      return null;
    });
    this.status = status;
    this.#described = wanted;
    this.#changed();
  }

  #changed() {
    for (const listener of this.#listeners) listener();
  }
}

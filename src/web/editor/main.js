// The editor beside the preview: its tabs, undo and redo.

import { button } from "../common/controls.js";
import { element, setVariables } from "../common/dom.js";
import { live, pageAdditions } from "../preview/main.js";
import { arrowOf } from "../preview/panel.js";
import { AnimTab } from "./anim-tab.js";
import { Chosen } from "./chosen.js";
import { Cutter } from "./cutter.js";
import { Drops } from "./drops.js";
import { Form } from "./form.js";
import { FrameTab } from "./frame-tab.js";
import { draftOffer, mendOffers } from "./notices.js";
import { Saver } from "./saver.js";
import { SheetTab } from "./sheet-tab.js";
import { TeamsTab } from "./teams-tab.js";

/** @import { Live } from "../preview/live.js" */
/** @import { SheetPanel } from "../preview/sheet-panel.js" */
/** @import { State } from "../preview/state.js" */
/** @typedef {{ node: HTMLElement, update: () => void }} Tab */

const TAB_TITLES = ["Frame", "Animation", "Teams", "Sheet"];
/** As in `editor.css`: the editor is then below the preview, and can be folded. */
const NARROW = matchMedia("(max-width: 760px)");

class Dock {
  node = element("aside", { class: "dock editing", "aria-label": "Editor" });
  /** @type {Map<string, Tab>} Until there is a sheet to show, it has only the last. */
  #tabs = new Map();
  #shown = "Sheet";
  #isFolded = true;
  #tabButtons = TAB_TITLES.map((title) => button(title, () => this.#press(title), { role: "tab" }));
  #tabList = element("div", { role: "tablist" }, ...this.#tabButtons);
  #body = element("div", { class: "dock-body", role: "tabpanel" });
  #undo = button("Undo", () => this.#go("undo"));
  #redo = button("Redo", () => this.#go("redo"));
  /** @type {Chosen | undefined} */
  #chosen;
  #live;
  #saver;
  #cutter;
  #drops;
  #notices;

  /** @param {Live} live */
  constructor(live) {
    const saver = (this.#saver = new Saver(live));
    this.#live = live;
    this.#cutter = new Cutter(saver);
    this.#notices = new Form(saver);
    this.#drops = new Drops(saver, this.#cutter);
    this.#add("Sheet", new SheetTab(saver, this.#drops, this.#cutter, () => this.#chosen));
    const fold = button("▾", () => this.#press(this.#shown), { class: "fold", "aria-label": "Fold the editor" });
    const bar = element("div", { class: "dock-bar" }, this.#undo, this.#redo, saver.note, fold);
    this.#notices.node.classList.add("notices");
    this.node.append(this.#tabList, this.#notices.node, this.#body, saver.refusalHome, bar);
    document.body.append(this.node, this.#cutter.node, this.#drops.hint);
    live.offlineNotice = "bakesheet has stopped. Your changes are saved. Open the project again to go on.";

    saver.onChange(() => this.#update());
    NARROW.addEventListener("change", () => this.#update());
    new ResizeObserver(() => this.#makeRoom()).observe(this.node);
    this.#tabList.addEventListener("keydown", (event) => {
      const usable = this.#tabButtons.filter((tab) => !tab.disabled);
      const from = usable.findIndex((tab) => tab === event.target);
      const next = usable[(from + (arrowOf(event)?.[0] ?? NaN) + usable.length) % usable.length];
      next?.focus();
      next?.click();
    });
    addEventListener("keydown", (event) => this.#onKey(event));
    this.#update();
  }

  /** @param {State} state @param {SheetPanel} panel */
  attach(state, panel) {
    const [saver, drops, chosen] = [this.#saver, this.#drops, (this.#chosen = new Chosen(state, panel))];
    const teams = new TeamsTab(state, chosen, saver);
    this.#add("Frame", new FrameTab(state, chosen, saver, drops, this.#cutter));
    this.#add("Animation", new AnimTab(state, chosen, saver));
    this.#add("Teams", teams);
    this.#shown = "Frame";
    chosen.onChange = (what) => {
      const isPicking = what === "frame" && this.#shown === "Teams" && teams.picker.node.open;
      this.#show(isPicking ? "Teams" : what === "anim" ? "Animation" : "Frame");
      if (!isPicking && chosen.frames.length > 1) this.#body.scrollTo(0, 0);
      if (!NARROW.matches) return;
      // The editor may have just covered what was chosen.
      this.#makeRoom();
      if (what === "frame") panel.reveal(chosen.frame || names()[0]);
      else document.querySelector(".anim.edited")?.scrollIntoView({ block: "nearest" });
    };
    const names = () => [...state.build.sheet.frames.keys()];
    const revealFile = (/** @type {string} */ stem) => {
      const isPiece = (/** @type {string} */ name) =>
        name.startsWith(`${stem}_`) && /^\d+$/.test(name.slice(stem.length + 1));
      chosen.reveal(state.build.sheet.frames.has(stem) ? [stem] : names().filter(isPiece));
    };
    Object.assign(drops, { frameAt: chosen.frameAt.bind(chosen), frameNames: names, onTaken: revealFile });
    this.#cutter.onCut = revealFile;
    state.onChange(() => {
      if (saver.sheet !== state.build.name) this.#live.catchUp();
      saver.sheet = state.build.name;
      this.#update();
    });
  }

  #makeRoom() {
    setVariables(document.documentElement, { dock: `${this.node.offsetHeight}px` });
  }

  /** @param {string} title @param {Tab} tab */
  #add(title, tab) {
    this.#tabs.set(title, tab);
    this.#body.append(tab.node);
  }

  /** @param {string} title */
  #press(title) {
    if (!NARROW.matches || this.#isFolded || title !== this.#shown) return this.#show(title);
    this.#isFolded = true;
    this.#update();
  }

  /** @param {string} title */
  #show(title) {
    if (title !== this.#shown) this.#body.scrollTo(0, 0);
    [this.#shown, this.#isFolded] = [title, false];
    this.#saver.refuse([]);
    this.#update();
  }

  #update() {
    const saver = this.#saver;
    const { draft, mends, undo, redo } = saver.status;
    const isFolded = NARROW.matches && this.#isFolded;
    this.#notices.show([draft, mends], () =>
      draft ? draftOffer(draft, saver) : mendOffers(mends, saver, this.#cutter),
    );
    [this.#tabList.hidden, this.#body.hidden] = [Boolean(draft), Boolean(draft) || isFolded];
    this.node.toggleAttribute("data-ready", saver.status.revision !== "");
    this.node.dataset.tab = this.#body.hidden ? "" : this.#shown;
    this.#body.setAttribute("aria-label", this.#shown);
    this.#tabButtons.forEach((tab, index) => {
      const isShown = TAB_TITLES[index] === this.#shown;
      Object.assign(tab, { disabled: !this.#tabs.has(TAB_TITLES[index]), tabIndex: isShown ? 0 : -1 });
      tab.setAttribute("aria-selected", `${isShown && !isFolded}`);
    });
    for (const [node, label] of /** @type {const} */ ([
      [this.#undo, undo],
      [this.#redo, redo],
    ])) {
      node.setAttribute("aria-disabled", `${label === null}`);
      node.title = label ?? "";
    }
    for (const [title, { node }] of this.#tabs) node.hidden = title !== this.#shown;
    this.#chosen?.update();
    if (!this.#body.hidden) this.#tabs.get(this.#shown)?.update();
  }

  /** @param {"undo" | "redo"} action */
  #go(action) {
    if (this.#saver.isBusy || this.#saver.status[action] !== null)
      this.#saver.save({ label: "", action: () => action });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, ctrlKey, metaKey, shiftKey, target } = event;
    const isTyping =
      target instanceof HTMLInputElement && ["text", "search"].includes(target.type) && target.value !== "";
    if (isTyping || this.#cutter.node.open || !(ctrlKey || metaKey) || !["z", "y"].includes(key.toLowerCase())) return;
    event.preventDefault();
    this.#go(shiftKey || key.toLowerCase() === "y" ? "redo" : "undo");
  }
}

if (live) {
  const dock = new Dock(live);
  pageAdditions.push((state, panel) => dock.attach(state, panel));
}

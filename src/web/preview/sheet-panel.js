// The sheet: one page at a time, under marks for placeholders, search hits and the frame that is pointed at.

import { choice } from "../common/controls.js";
import { element, setText, setVariables } from "../common/dom.js";
import { ARROWS, Zoom, checkbox, counted, panel, remark, whenChanged } from "./panel.js";

/** @import { Region, Sides } from "../common/sheet.js" */
/** @import { Studio } from "./state.js" */

/** @param {string} tag @param {string} className */
function svgElement(tag, className) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  node.setAttribute("class", className);
  return node;
}

/** @param {Sides} sides */
function boxPath([x, y, w, h]) {
  return `M${x} ${y}h${w}v${h}h${-w}z`;
}

export class SheetPanel {
  #studio;
  #page = 0;
  #pointed = "";
  /** @type {[string, Region][]} */
  #onPage = [];
  #image = element("img", { class: "pixels", alt: "", draggable: "false" });
  #marks = svgElement("svg", "marks");
  #flags = svgElement("path", "flags");
  #veil = svgElement("path", "veil");
  #cursor = element("div", { class: "cursor" });
  #paper = element("div", { class: "paper sized checker" }, this.#image, this.#marks, this.#cursor);
  #window = element("div", { class: "window", tabindex: "0", role: "application", "aria-label": "Frames" });
  #facts = element("div", { class: "inspector", role: "status", "aria-label": "Frame" });
  #pager = element("div");
  /** @type {(page: number) => void} */
  #turnTo = () => {};
  #flagging = checkbox("Mark placeholders", true, () => this.#render());
  zoom = new Zoom("the sheet", () => this.#rescale());
  panel = panel("Sheet", this.#pager, this.#flagging.node, this.zoom.node);

  /** @param {Studio} studio */
  constructor(studio) {
    this.#studio = studio;
    this.#marks.append(this.#flags, this.#veil);
    this.#window.append(this.#paper);
    this.panel.body.append(this.#window, this.#facts);
    for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) {
      this.#paper.addEventListener(type, (event) => this.#pointAt(event));
    }
    this.#window.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.reveal(this.#neighbour(...arrow));
    });
    const fillPager = whenChanged((/** @type {number} */ count) => {
      const pages = choice("Page", Array.from({ length: count }, (_, page) => [page, `${page}`]), (page) => {
        this.#page = page;
        this.#render();
      });
      this.#pager.replaceChildren(...(count > 1 ? [pages.node] : []));
      this.#turnTo = pages.choose;
    });
    studio.follow(() => {
      fillPager(studio.build.pages.length);
      this.#turnTo(Math.min(this.#page, studio.build.pages.length - 1));
    });
  }

  /** Points at a frame, and brings it into view. @param {string | undefined} name */
  reveal(name = "") {
    const region = this.#studio.build.sheet.frames.get(name);
    if (!region) return;
    if (region[0] !== this.#page) this.#turnTo(region[0]);
    this.#point(name);
    this.#cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  revealNextHit() {
    const hits = this.#hits();
    this.reveal(hits[(hits.indexOf(this.#pointed) + 1) % hits.length]);
  }

  #hits() {
    return [...this.#studio.build.sheet.frames.keys()].filter((name) => this.#studio.matches(name));
  }

  #render() {
    const { build, look, filter } = this.#studio;
    const { w, h } = build.pages[this.#page];
    this.zoom.startAt(Math.min(8, this.#window.clientWidth / w, Math.max(2, 480 / h)));
    setVariables(this.#paper, { w, h, scale: this.zoom.scale });
    const url = build.sheet.imageOf(this.#page, look)?.src ?? "";
    if (this.#image.src !== url) this.#image.src = url;
    this.#onPage = [...build.sheet.frames].filter(([, [page]]) => page === this.#page);

    const placeholders = this.#onPage.filter(([name]) => build.origins.get(name)?.[1]);
    const flags = placeholders.map(([, [, [x, y, w, h]]]) => {
      const side = Math.min(w, h, 32) / 4;
      // Inset, so that the outline stays off the neighbours.
      return `M${x + 0.5} ${y + 0.5}h${side}l${-side} ${side}z`;
    });
    // Frames that share a rectangle must cut one hole, not fill each other's.
    const holes = new Set(this.#onPage.filter(([name]) => this.#studio.matches(name)).map(([, at]) => boxPath(at[1])));
    this.#marks.setAttribute("viewBox", `0 0 ${w} ${h}`);
    this.#flags.setAttribute("d", this.#flagging.input.checked ? flags.join("") : "");
    this.#veil.setAttribute("d", filter ? [boxPath([0, 0, w, h]), ...holes].join("") : "");
    this.#flagging.node.hidden = placeholders.length === 0;
    const all = counted(build.sheet.frames.size, "frame");
    setText(this.panel.count, filter ? `${this.#hits().length} of ${all}` : `${all} · ${w}×${h}`);
    this.#point(this.#pointed);
  }

  /** Keeps the middle of a scrolled window on the same pixel. */
  #rescale() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } = this.#window;
    const [x, y] = [(scrollLeft + clientWidth / 2) / scrollWidth, (scrollTop + clientHeight / 2) / scrollHeight];
    this.#render();
    const now = this.#window;
    if (scrollLeft > 0) now.scrollLeft = x * now.scrollWidth - now.clientWidth / 2;
    if (scrollTop > 0) now.scrollTop = y * now.scrollHeight - now.clientHeight / 2;
  }

  /** @param {string} name */
  #point(name) {
    this.#pointed = name;
    const [page, [x, y, w, h]] = this.#studio.build.sheet.frames.get(name) ?? [-1, [0, 0, 0, 0]];
    this.#cursor.hidden = page !== this.#page;
    setVariables(this.#cursor, { x, y, w, h });
    this.#facts.replaceChildren(...frameFacts(this.#studio, name));
  }

  /** @param {PointerEvent} event */
  #pointAt({ clientX, clientY }) {
    const { left, top } = this.#paper.getBoundingClientRect();
    const [atX, atY] = [(clientX - left) / this.zoom.scale, (clientY - top) / this.zoom.scale];
    const found = this.#onPage.find(([, [, [x, y, w, h]]]) => atX >= x && atX < x + w && atY >= y && atY < y + h);
    if (found && found[0] !== this.#pointed) this.#point(found[0]);
  }

  /**
   * Left and right go through the page in reading order; up and down go to the nearest frame that way.
   * @param {number} across @param {number} down
   */
  #neighbour(across, down) {
    const frames = this.#onPage.map(([name, [, [x, y]]]) => ({ name, x, y })).sort((a, b) => a.y - b.y || a.x - b.x);
    const index = frames.findIndex(({ name }) => name === this.#pointed);
    if (index < 0 || across !== 0) return frames[index < 0 ? 0 : index + across]?.name;
    const from = frames[index];
    const distance = (/** @type {typeof from} */ to) => Math.abs(to.y - from.y) + 2 * Math.abs(to.x - from.x);
    return frames.filter(({ y }) => (y - from.y) * down > 0).sort((a, b) => distance(a) - distance(b))[0]?.name;
  }
}

const PORTRAIT = 64;
const MOST_TWINS = 3;

/**
 * @param {Studio} studio
 * @param {string} name
 * @returns {HTMLElement[]}
 */
function frameFacts({ build, look }, name) {
  const { sheet, origins, pages } = build;
  const [region, origin] = [sheet.frames.get(name), origins.get(name)];
  if (!region || !origin) return [remark("Point at a frame, or tab to the sheet and use the arrow keys.")];
  const [page, [x, y, w, h], [left, top, wholeW, wholeH]] = region;
  const [file, isPlaceholder, isWanted, pivot] = origin;

  const canvas = element("canvas", { class: "pixels sized", width: `${wholeW}`, height: `${wholeH}` });
  const fit = PORTRAIT / Math.max(wholeW, wholeH);
  setVariables(canvas, { w: wholeW, h: wholeH, scale: Math.floor(fit) || fit });
  sheet.draw(canvas, name, look);

  const twins = [...sheet.frames].filter(
    ([other, [on, at]]) => other !== name && on === page && at[0] === x && at[1] === y,
  );
  const twinNames = twins.length > MOST_TWINS ? counted(twins.length, "frame") : twins.map(([twin]) => twin).join(", ");
  const place = [
    `${x},${y} ${w}×${h}`,
    pages.length > 1 && `page ${page}`,
    (w !== wholeW || h !== wholeH) && `trimmed from ${wholeW}×${wholeH} at ${left},${top}`,
    pivot && `pivot ${pivot.join(", ")}`,
    twins.length > 0 && `shared with ${twinNames}`,
  ];
  const source = isPlaceholder
    ? element("p", { class: "wanted" }, isWanted ? `Placeholder: draw ${name}.png` : "A copy of a placeholder")
    : element("p", { class: "name" }, file ?? "No source file");
  const title = element("h3", { class: "name" }, name);
  const facts = element("div", {}, title, remark(place.filter(Boolean).join(" · ")), source);
  return [element("div", { class: "portrait checker" }, canvas), facts];
}

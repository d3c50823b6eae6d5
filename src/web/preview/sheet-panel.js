// The sheet: one page at a time, with marks for placeholders, search matches and the frame that is pointed at.

import { button, choice } from "../common/controls.js";
import { element, formatNumber, setText, setVariables, svgElement } from "../common/dom.js";
import { expandableList } from "../common/lazy.js";
import { scrollBox } from "../common/scroll-box.js";
import { markColor } from "./color-marks.js";
import { Inspector } from "./inspector.js";
import { Zoom, arrowOf, checkbox, counted, panel, quietText, whenChanged } from "./panel.js";

/** @import { Frame, Rect } from "../common/sheet.js" */
/** @import { State } from "./state.js" */

const FIRST_HITS = 12;
/** A pointer that stays this long has found its frame, and is not just passing over it. */
const RESTING_MS = 400;

/** @param {Rect} rect */
function boxPath({ x, y, w, h }) {
  return `M${x} ${y}h${w}v${h}h${-w}z`;
}

export class SheetPanel {
  #state;
  #page = 0;
  /** The frame that the inspector shows. */
  #pointed = "";
  /** The frame that was clicked, searched for or reached by the keys. The pointer leaves it only for a while. */
  #chosen = "";
  /** @type {[string, Frame][]} */
  #onPage = [];
  #image = element("img", { class: "pixels", alt: "", draggable: "false" });
  #litImage = element("canvas", { class: "lit-part pixels sized" });
  #marks = svgElement("svg", { class: "marks" });
  #corners = svgElement("path", { class: "corners" });
  #dimming = svgElement("path", { class: "dimming" });
  #colorMarks = element("canvas", { class: "marks pixels" });
  #cursor = element("div", { class: "cursor" });
  #chosenMark = element("div", { class: "chosen" });
  #surface = element(
    "div",
    { class: "surface sized checker" },
    this.#image,
    this.#litImage,
    this.#colorMarks,
    this.#marks,
    this.#chosenMark,
    this.#cursor,
  );
  #box = scrollBox(this.#surface, {
    class: "sheet-scroller", tabindex: "0", role: "application", "aria-label": "Frames",
  });
  #scroller = this.#box.scroller;
  #hitList = element("div", { class: "hits", role: "group", "aria-label": "Matches" });
  #inspector;
  #pager = element("div");
  /** @type {(page: number) => void} */
  #showPage = () => {};
  #marking = checkbox("Mark placeholders", true, () => this.#render());
  /** @type {(name: string) => void} Is told of a frame that was searched for, or reached by the keys. */
  onReveal = () => {};
  zoom = new Zoom("the sheet", () => this.#rescale());
  panel = panel("Sheet", this.#pager, this.#marking.node, this.zoom.node);

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    this.#marks.append(this.#corners, this.#dimming);
    this.#inspector = new Inspector(state);
    this.panel.body.append(this.#hitList, this.#box.node, this.#inspector.node);
    this.#followPointer();
    this.#scroller.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#choose("");
      const arrow = arrowOf(event);
      if (arrow) this.reveal(this.#neighbour(...arrow));
    });
    const fillPager = whenChanged((/** @type {number} */ count) => {
      const pages = choice(
        "Page",
        Array.from({ length: count }, (_, page) => [page, `${page}`]),
        (page) => {
          this.#page = page;
          this.#render();
        },
      );
      this.#pager.replaceChildren(...(count > 1 ? [pages.node] : []));
      this.#showPage = pages.choose;
    });
    const listHits = whenChanged(() => this.#listHits());
    const turnToHits = whenChanged(() => (this.#page = this.#pageWithHits(this.#page)));
    state.keepForEachSheet(
      () => ({ page: this.#page, pointed: this.#pointed, chosen: this.#chosen, filter: state.filter }),
      (kept) => {
        const { page = 0, pointed = "", chosen = "", filter = "" } = kept ?? {};
        [this.#pointed, this.#chosen] = [pointed, chosen];
        const wanted = filter === state.filter ? page : this.#pageWithHits(page);
        this.#showPage(Math.min(wanted, state.build.pages.length - 1));
      },
    );
    state.onChange(() => {
      const { build, filter, hits } = state;
      fillPager(build.pages.length);
      turnToHits(filter);
      listHits([filter, build.pages.length, [...hits].map((name) => [name, build.sheet.frames.get(name)?.page])]);
      this.#showPage(Math.min(this.#page, build.pages.length - 1));
    });
    state.onRedraw(() => this.#light());
  }

  /** The element that shows the page, that page's number, and the name of the marked frame. */
  get shown() {
    return { surface: this.#surface, page: this.#page, marked: this.#pointed };
  }

  /** Chooses a frame, and brings it into view. @param {string | undefined} name */
  reveal(name = "") {
    const frame = this.#state.build.sheet.frames.get(name);
    if (!frame) return;
    if (frame.page !== this.#page) this.#showPage(frame.page);
    this.#choose(name);
    this.#cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.onReveal(name);
  }

  revealNextMatch() {
    const matches = [...this.#state.hits];
    this.reveal(matches[(matches.indexOf(this.#chosen) + 1) % matches.length]);
  }

  /** @param {number} preferred */
  #pageWithHits(preferred) {
    const pages = [...this.#state.hits].map((name) => this.#state.build.sheet.frames.get(name)?.page ?? 0);
    return pages.length === 0 || pages.includes(preferred) ? preferred : pages[0];
  }

  #listHits() {
    const { build, filter, hits } = this.#state;
    const list = expandableList("tags", [...hits], FIRST_HITS, (name) => {
      const page = build.pages.length > 1 ? ` page ${build.sheet.frames.get(name)?.page}` : "";
      const link = button(name, () => this.reveal(name), { class: "link name" });
      return element("li", {}, link, element("span", { class: "quiet" }, page));
    });
    this.#hitList.replaceChildren(hits.size > 0 ? list : quietText("No frame of this sheet has that name or file."));
    this.#hitList.hidden = !filter;
  }

  #render() {
    const { build, filter, hits, look, pointedColor } = this.#state;
    const { w, h } = build.pages[this.#page];
    // Left in its old place, it could keep a smaller sheet scrolled past its end.
    this.#litImage.hidden = true;
    this.zoom.startAt(Math.min(8, this.#scroller.clientWidth / w, Math.max(2, 480 / h)), build.name);
    setVariables(this.#surface, { w, h, scale: this.zoom.scale });
    const image = build.sheet.imageOf(this.#page, pointedColor?.variant ?? look.companion ?? this.#state.variant);
    const url = image?.src ?? "";
    this.#colorMarks.hidden = !pointedColor;
    if (pointedColor) markColor(this.#colorMarks, build, this.#page, pointedColor);
    if (this.#image.src !== url) this.#image.src = url;
    this.#onPage = [...build.sheet.frames].filter(([, frame]) => frame.page === this.#page);

    const placeholders = this.#onPage.filter(([name]) => build.frameInfo.get(name)?.isPlaceholder);
    const corners = placeholders.map(([, { rect }]) => {
      const side = Math.min(rect.w, rect.h, 32) / 4;
      // Inset, so that the outline stays off the neighbours.
      return `M${rect.x + 0.5} ${rect.y + 0.5}h${side}l${-side} ${side}z`;
    });
    // A set, because the same hole twice in a path cancels itself, and frames may share a rectangle.
    const matching = this.#onPage.filter(([name]) => hits.has(name));
    const holes = new Set(matching.map(([, frame]) => boxPath(frame.rect)));
    this.#marks.setAttribute("viewBox", `0 0 ${w} ${h}`);
    this.#corners.setAttribute("d", this.#marking.input.checked ? corners.join("") : "");
    this.#dimming.setAttribute("d", filter ? [boxPath({ x: 0, y: 0, w, h }), ...holes].join("") : "");
    this.#marking.node.hidden = placeholders.length === 0;
    const all = counted(build.sheet.frames.size, "frame");
    setText(this.panel.count, filter ? `${formatNumber(hits.size)} of ${all}` : `${all} · ${w}×${h}`);
    this.#point(this.#pointed);
    this.#light();
  }

  /** Under the lamp, a canvas takes the image's place. It holds only the part in view, since a page may be huge. */
  #light() {
    const { build, variant, look, pointedColor } = this.#state;
    const [canvas, isLit] = [this.#litImage, look.isLit && !pointedColor];
    [canvas.hidden, this.#image.hidden] = [!isLit, isLit];
    if (!isLit) return;
    const [{ scrollLeft, scrollTop, clientWidth, clientHeight }, { scale }] = [this.#scroller, this.zoom];
    const [page, x, y] = [build.pages[this.#page], Math.floor(scrollLeft / scale), Math.floor(scrollTop / scale)];
    const w = Math.min(page.w - x, Math.ceil(clientWidth / scale) + 1);
    const h = Math.min(page.h - y, Math.ceil(clientHeight / scale) + 1);
    setVariables(Object.assign(canvas, { width: w, height: h }), { x, y, w, h });
    this.#state.paint(canvas, variant, (context, pages) => context.drawImage(pages[this.#page], -x, -y));
  }

  /** Keeps the marked frame in view if it was, or else the middle of a scrolled sheet on the same pixel. */
  #rescale() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } = this.#scroller;
    const [x, y] = [(scrollLeft + clientWidth / 2) / scrollWidth, (scrollTop + clientHeight / 2) / scrollHeight];
    const [marked, view] = [this.#cursor.getBoundingClientRect(), this.#scroller.getBoundingClientRect()];
    const isAcross = marked.right > view.left && marked.left < view.right;
    const wasInView = !this.#cursor.hidden && isAcross && marked.bottom > view.top && marked.top < view.bottom;
    this.#render();
    const [now, cursor] = [this.#scroller, this.#cursor];
    if (wasInView) {
      now.scrollLeft = cursor.offsetLeft + (cursor.offsetWidth - now.clientWidth) / 2;
      now.scrollTop = cursor.offsetTop + (cursor.offsetHeight - now.clientHeight) / 2;
      return;
    }
    if (scrollLeft > 0) now.scrollLeft = x * now.scrollWidth - now.clientWidth / 2;
    if (scrollTop > 0) now.scrollTop = y * now.scrollHeight - now.clientHeight / 2;
  }

  /** @param {string} name */
  #choose(name) {
    this.#chosen = name;
    this.#point(name);
  }

  /** @param {string} name */
  #point(name) {
    this.#pointed = name;
    this.#mark(this.#cursor, name);
    this.#mark(this.#chosenMark, this.#chosen);
    this.#inspector.show(name);
  }

  /** @param {HTMLElement} mark @param {string} name */
  #mark(mark, name) {
    const frame = this.#state.build.sheet.frames.get(name);
    mark.hidden = frame?.page !== this.#page;
    if (frame) setVariables(mark, frame.rect);
  }

  /** When the pointer leaves, the chosen frame comes back, or else the one that it last rested on. */
  #followPointer() {
    let [rested, timer] = ["", 0];
    this.#surface.addEventListener("click", (event) => this.#choose(this.frameUnder(event)));
    this.#surface.addEventListener("pointermove", (event) => {
      const name = event.pointerType === "touch" ? "" : this.frameUnder(event);
      if (!name || name === this.#pointed) return;
      this.#point(name);
      clearTimeout(timer);
      timer = setTimeout(() => (rested = name), RESTING_MS);
    });
    this.#surface.addEventListener("pointerleave", () => {
      const isOnPage = (/** @type {string} */ name) => this.#state.build.sheet.frames.get(name)?.page === this.#page;
      this.#point([this.#chosen, rested].find(isOnPage) ?? this.#pointed);
      clearTimeout(timer);
    });
  }

  /** Its name, or nothing between frames. @param {MouseEvent} event */
  frameUnder({ clientX, clientY }) {
    const [{ left, top, width }, page] = [this.#surface.getBoundingClientRect(), this.#state.build.pages[this.#page]];
    const [atX, atY] = [clientX - left, clientY - top].map((at) => (at * page.w) / width);
    const isUnder = (/** @type {Rect} */ { x, y, w, h }) => atX >= x && atX < x + w && atY >= y && atY < y + h;
    // Of frames that share a place, the chosen one stays.
    const names = this.#onPage.filter(([, frame]) => isUnder(frame.rect)).map(([name]) => name);
    return names.includes(this.#chosen) ? this.#chosen : (names[0] ?? "");
  }

  /**
   * Left and right go through the page in reading order; up and down go to the nearest frame that way.
   * @param {number} across @param {number} down
   */
  #neighbour(across, down) {
    const frames = this.#onPage.map(([name, { rect }]) => ({ name, ...rect })).sort((a, b) => a.y - b.y || a.x - b.x);
    const index = frames.findIndex(({ name }) => name === this.#pointed);
    if (index < 0 || across !== 0) return frames[index < 0 ? 0 : index + across]?.name;
    const from = frames[index];
    const distance = (/** @type {typeof from} */ to) => Math.abs(to.y - from.y) + 2 * Math.abs(to.x - from.x);
    return frames.filter(({ y }) => (y - from.y) * down > 0).sort((a, b) => distance(a) - distance(b))[0]?.name;
  }
}

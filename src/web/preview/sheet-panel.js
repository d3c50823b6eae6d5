// The sheet: one page at a time, with marks for placeholders, search matches and the frame that is pointed at.

import { choice } from "../common/controls.js";
import { element, setText, setVariables, svgElement } from "../common/dom.js";
import { markColor } from "./color-marks.js";
import { ARROWS, Zoom, checkbox, counted, panel, quietText, whenChanged } from "./panel.js";

/** @import { Frame, Rect } from "../common/sheet.js" */
/** @import { State } from "./state.js" */

/** @param {Rect} rect */
function boxPath({ x, y, w, h }) {
  return `M${x} ${y}h${w}v${h}h${-w}z`;
}

export class SheetPanel {
  #state;
  #page = 0;
  #pointed = "";
  /** @type {[string, Frame][]} */
  #onPage = [];
  #image = element("img", { class: "pixels", alt: "", draggable: "false" });
  #marks = svgElement("svg", { class: "marks" });
  #corners = svgElement("path", { class: "corners" });
  #dimming = svgElement("path", { class: "dimming" });
  #colorMarks = element("canvas", { class: "marks pixels" });
  #cursor = element("div", { class: "cursor" });
  #surface = element(
    "div",
    { class: "surface sized checker" },
    this.#image,
    this.#colorMarks,
    this.#marks,
    this.#cursor,
  );
  #scroller = element("div", { class: "sheet-scroller", tabindex: "0", role: "application", "aria-label": "Frames" });
  #details = element("div", { class: "inspector", role: "status", "aria-label": "Frame" });
  #pager = element("div");
  /** @type {(page: number) => void} */
  #showPage = () => {};
  #marking = checkbox("Mark placeholders", true, () => this.#render());
  zoom = new Zoom("the sheet", () => this.#rescale());
  panel = panel("Sheet", this.#pager, this.#marking.node, this.zoom.node);

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    this.#marks.append(this.#corners, this.#dimming);
    this.#scroller.append(this.#surface);
    this.panel.body.append(this.#scroller, this.#details);
    for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) {
      this.#surface.addEventListener(type, (event) => this.#pointAt(event));
    }
    this.#scroller.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.reveal(this.#neighbour(...arrow));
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
    const startAnew = whenChanged(() => {
      [this.#page, this.#pointed] = [0, ""];
      this.#scroller.scrollTo(0, 0);
    });
    state.onChange(() => {
      startAnew(state.build.name);
      fillPager(state.build.pages.length);
      this.#showPage(Math.min(this.#page, state.build.pages.length - 1));
    });
  }

  /** Points at a frame, and brings it into view. @param {string | undefined} name */
  reveal(name = "") {
    const frame = this.#state.build.sheet.frames.get(name);
    if (!frame) return;
    if (frame.page !== this.#page) this.#showPage(frame.page);
    this.#point(name);
    this.#cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  revealNextMatch() {
    const matches = this.#matches();
    this.reveal(matches[(matches.indexOf(this.#pointed) + 1) % matches.length]);
  }

  #matches() {
    return [...this.#state.build.sheet.frames.keys()].filter((name) => this.#state.matches(name));
  }

  #render() {
    const { build, filter, pointedColor } = this.#state;
    const { w, h } = build.pages[this.#page];
    this.zoom.startAt(Math.min(8, this.#scroller.clientWidth / w, Math.max(2, 480 / h)), build.name);
    setVariables(this.#surface, { w, h, scale: this.zoom.scale });
    const image = build.sheet.imageOf(this.#page, pointedColor?.variant ?? this.#state.variant);
    const url = image?.src ?? "";
    this.#colorMarks.hidden = !(image && pointedColor);
    if (image && pointedColor) markColor(this.#colorMarks, image, pointedColor.color);
    if (this.#image.src !== url) this.#image.src = url;
    this.#onPage = [...build.sheet.frames].filter(([, frame]) => frame.page === this.#page);

    const placeholders = this.#onPage.filter(([name]) => build.frameInfo.get(name)?.isPlaceholder);
    const corners = placeholders.map(
      ([
        ,
        {
          rect: { x, y, w, h },
        },
      ]) => {
        const side = Math.min(w, h, 32) / 4;
        // Inset, so that the outline stays off the neighbours.
        return `M${x + 0.5} ${y + 0.5}h${side}l${-side} ${side}z`;
      },
    );
    // A set, because the same hole twice in a path cancels itself, and frames may share a rectangle.
    const matching = this.#onPage.filter(([name]) => this.#state.matches(name));
    const holes = new Set(matching.map(([, frame]) => boxPath(frame.rect)));
    this.#marks.setAttribute("viewBox", `0 0 ${w} ${h}`);
    this.#corners.setAttribute("d", this.#marking.input.checked ? corners.join("") : "");
    this.#dimming.setAttribute("d", filter ? [boxPath({ x: 0, y: 0, w, h }), ...holes].join("") : "");
    this.#marking.node.hidden = placeholders.length === 0;
    const all = counted(build.sheet.frames.size, "frame");
    setText(this.panel.count, filter ? `${this.#matches().length} of ${all}` : `${all} · ${w}×${h}`);
    this.#point(this.#pointed);
  }

  /** Keeps the middle of a scrolled sheet on the same pixel. */
  #rescale() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight, scrollWidth, scrollHeight } = this.#scroller;
    const [x, y] = [(scrollLeft + clientWidth / 2) / scrollWidth, (scrollTop + clientHeight / 2) / scrollHeight];
    this.#render();
    const now = this.#scroller;
    if (scrollLeft > 0) now.scrollLeft = x * now.scrollWidth - now.clientWidth / 2;
    if (scrollTop > 0) now.scrollTop = y * now.scrollHeight - now.clientHeight / 2;
  }

  /** @param {string} name */
  #point(name) {
    this.#pointed = name;
    const frame = this.#state.build.sheet.frames.get(name);
    this.#cursor.hidden = frame?.page !== this.#page;
    if (frame) setVariables(this.#cursor, frame.rect);
    this.#details.replaceChildren(...describeFrame(this.#state, name));
  }

  /** @param {PointerEvent} event */
  #pointAt({ clientX, clientY }) {
    const { left, top } = this.#surface.getBoundingClientRect();
    const [atX, atY] = [(clientX - left) / this.zoom.scale, (clientY - top) / this.zoom.scale];
    const isUnder = (/** @type {Rect} */ { x, y, w, h }) => atX >= x && atX < x + w && atY >= y && atY < y + h;
    const [name] = this.#onPage.find(([, frame]) => isUnder(frame.rect)) ?? [];
    if (name !== undefined && name !== this.#pointed) this.#point(name);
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

const THUMBNAIL_SIDE = 64;
const MOST_SHARING_NAMES = 3;

/**
 * @param {State} state
 * @param {string} name
 * @returns {HTMLElement[]}
 */
function describeFrame({ build, variant }, name) {
  const { sheet, frameInfo, pages } = build;
  const [frame, info] = [sheet.frames.get(name), frameInfo.get(name)];
  if (!frame || !info) return [quietText("Point at a frame, or tab to the sheet and use the arrow keys.")];
  const { page, rect, whole } = frame;
  const { file, isPlaceholder, isWanted, pivot } = info;

  const canvas = element("canvas", { class: "pixels sized", width: `${whole.w}`, height: `${whole.h}` });
  const fit = THUMBNAIL_SIDE / Math.max(whole.w, whole.h);
  setVariables(canvas, { w: whole.w, h: whole.h, scale: Math.floor(fit) || fit });
  sheet.draw(canvas, name, variant);

  const isSamePlace = (/** @type {Frame} */ at) => at.page === page && at.rect.x === rect.x && at.rect.y === rect.y;
  const sharing = [...sheet.frames].filter(([other, at]) => other !== name && isSamePlace(at)).map(([other]) => other);
  const sharingText = sharing.length > MOST_SHARING_NAMES ? counted(sharing.length, "frame") : sharing.join(", ");
  const place = [
    `${rect.x},${rect.y} ${rect.w}×${rect.h}`,
    pages.length > 1 && `page ${page}`,
    (rect.w !== whole.w || rect.h !== whole.h) && `trimmed from ${whole.w}×${whole.h} at ${whole.x},${whole.y}`,
    pivot && `pivot ${pivot.join(", ")}`,
    sharing.length > 0 && `shared with ${sharingText}`,
  ];
  const source = isPlaceholder
    ? element("p", { class: "wanted" }, isWanted ? `Placeholder: draw ${name}.png` : "A copy of a placeholder")
    : element("p", { class: "name" }, file ?? "No source file");
  const title = element("h3", { class: "name" }, name);
  const details = element("div", {}, title, quietText(place.filter(Boolean).join(" · ")), source);
  return [element("div", { class: "thumbnail checker" }, canvas), details];
}

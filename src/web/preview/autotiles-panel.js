// A board to paint on for each autotile.

import { button } from "../common/controls.js";
import { element, formatNumber, setText, setVariables } from "../common/dom.js";
import { LazyBoxes, expandableList } from "../common/lazy.js";
import { scrollBox } from "../common/scroll-box.js";
import { BY_TOUCH, Zoom, arrowOf, nameMenu, panel, quietText, whenChanged } from "./panel.js";
import { BoardCells } from "./board-cells.js";

/** @import { Autotile } from "./data.js" */
/** @import { State } from "./state.js" */

const FIRST_BOARDS = 24;
const MOST_FLOORS = 200;
const MOST_CANVAS_SIDE = 8192;
const HOW_TO_PAINT = BY_TOUCH ? "Tap to paint or erase." : "Drag to paint or erase, or use the arrow keys and Space.";
const LIKELY_FLOOR = /^(floor|ground|grass|water)$/;

class Board {
  #state;
  #cells;
  /** @type {Map<string | null, string>} */
  #frames = new Map();
  #tile = { w: 1, h: 1 };
  #at = [0, 0];
  /** Until the reader points at a cell, the line below the board says how to paint. */
  #isPointedAt = false;
  /** @type {string | null | undefined} What the pointer paints while it is down. */
  #dragValue;
  /** The state's revision that the canvas shows, or null after an edit. @type {number | null} */
  #drawn = null;
  #floorMenu = nameMenu("Floor");
  #tileMenu = nameMenu("Tile");
  #cursor = element("div", { class: "cursor" });
  #status = element("p", { class: "quiet cell-status", role: "status" }, HOW_TO_PAINT);
  #surface = element("div", { class: "surface sized checker", tabindex: "0", role: "application" });
  #holder = element("div", { class: "sized" });
  #boxes;

  /** @param {State} state @param {Autotile} autotile @param {LazyBoxes} boxes */
  constructor(state, autotile, boxes) {
    this.#state = state;
    this.#boxes = boxes;
    const cells = (this.#cells = new BoardCells(autotile));
    const reset = button(autotile.kind ? "Maze" : "Reset", () => this.#refill(() => cells.reset()));
    const clear = button("Clear", () => this.#refill(() => cells.clear()));
    const kind = element("span", { class: "count" }, autotile.kind ?? "named");
    const title = element("h3", {}, element("span", { class: "name" }, autotile.name), " ", kind);
    const tileMenu = autotile.kind ? "" : this.#tileMenu.node;
    const buttons = element("div", { class: "control" }, reset, clear);
    const header = element("header", {}, title, tileMenu, this.#floorMenu.node, buttons);
    this.#surface.setAttribute("aria-label", autotile.name);
    this.#surface.append(this.#holder, this.#cursor);
    const scroller = scrollBox(this.#surface, { class: "scroller" }).node;
    this.node = element("li", { class: "board" }, header, scroller, this.#status);
    this.#floorMenu.select.addEventListener("change", () => this.#edit(() => {}));
    this.#listen();
    boxes.add(this.#holder, () => {
      const canvas = this.#holder.appendChild(element("canvas", { class: "pixels sized" }));
      this.#drawn = null;
      return () => this.#drawn !== state.revision && this.#draw(canvas);
    });
  }

  /**
   * Takes the newest build's tiles, and gives the board's width.
   * @param {Autotile} autotile
   * @param {string[]} unused The frames that no autotile or animation uses.
   */
  update(autotile, unused) {
    const { sheet } = this.#state.build;
    this.#cells.autotile = autotile;
    this.#frames = new Map(autotile.tiles);
    const size = sheet.sizeOf([...this.#frames.values()]);
    const { w, h } = (this.#tile = { w: size.w || 1, h: size.h || 1 });
    const floors = unused.filter((name) => {
      const whole = sheet.frames.get(name)?.whole;
      return whole?.w === w && whole.h === h;
    });
    const preferred = floors.find((name) => LIKELY_FLOOR.test(name));
    this.#floorMenu.fill({ names: [...new Set(["", preferred ?? "", ...floors.slice(0, MOST_FLOORS)])], preferred });
    if (!autotile.kind) this.#tileMenu.fill({ names: autotile.tiles.map(([key]) => key) });
    setVariables(this.#surface, { w: w * this.#cells.columns, h: h * this.#cells.rows });
    setVariables(this.#cursor, { w, h, x: this.#at[0] * w, y: this.#at[1] * h });
    this.#describeCell();
    return w * this.#cells.columns;
  }

  #listen() {
    const surface = this.#surface;
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    // A finger scrolls, and so does a pen that was not seen above the board. They paint only by a tap.
    let onlyTaps = false;
    surface.addEventListener("pointerdown", (event) => {
      onlyTaps = event.pointerType !== "mouse" && !surface.classList.contains("under-pen");
      if (onlyTaps) return;
      surface.setPointerCapture(event.pointerId);
      this.#moveTo(this.#cellUnder(event));
      this.#dragValue = event.button === 2 ? null : this.#valueToPaint();
      this.#strokeTo(this.#at, this.#dragValue);
    });
    surface.addEventListener("pointermove", (event) => {
      if (event.pointerType === "pen" && event.buttons === 0) surface.classList.add("under-pen");
      if (this.#dragValue === undefined) this.#moveTo(this.#cellUnder(event));
      else this.#strokeTo(this.#cellUnder(event), this.#dragValue);
    });
    surface.addEventListener("click", (event) => {
      if (!onlyTaps) return;
      this.#moveTo(this.#cellUnder(event));
      this.#strokeTo(this.#at, this.#valueToPaint());
    });
    surface.addEventListener("lostpointercapture", () => (this.#dragValue = undefined));
    surface.addEventListener("keydown", (event) => {
      if (event.key === " " || event.key === "Enter") {
        event.preventDefault();
        this.#strokeTo(this.#at, this.#valueToPaint());
      }
      const arrow = arrowOf(event);
      if (!arrow) return;
      const [x, y] = [this.#at[0] + arrow[0], this.#at[1] + arrow[1]];
      if (x >= 0 && y >= 0 && x < this.#cells.columns && y < this.#cells.rows) this.#moveTo([x, y]);
      this.#cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    surface.addEventListener("pointerleave", () => {
      surface.classList.remove("under-pen");
      // A drag may have left the cursor outside.
      const last = [this.#cells.columns - 1, this.#cells.rows - 1];
      this.#moveTo(this.#at.map((at, axis) => Math.max(0, Math.min(at, last[axis]))));
    });
  }

  /** Null if the cell already holds that value, so that a second click erases it. */
  #valueToPaint() {
    const value = this.#cells.autotile.kind ? "#" : this.#tileMenu.select.value;
    return this.#cells.get(this.#at[0], this.#at[1]) === value ? null : value;
  }

  /** @param {MouseEvent} event */
  #cellUnder({ clientX, clientY }) {
    const { left, top, width, height } = this.#surface.getBoundingClientRect();
    const { columns, rows } = this.#cells;
    return [Math.floor(((clientX - left) / width) * columns), Math.floor(((clientY - top) / height) * rows)];
  }

  /** @param {number[]} cell */
  #moveTo([x, y]) {
    this.#at = [x, y];
    setVariables(this.#cursor, { x: x * this.#tile.w, y: y * this.#tile.h });
    this.#isPointedAt = true;
    this.#describeCell();
  }

  #describeCell() {
    if (!this.#isPointedAt) return setText(this.#status, HOW_TO_PAINT);
    const [x, y] = this.#at;
    const isCorner = this.#cells.autotile.kind === "corner16";
    const keys = (isCorner ? [[0, 0], [1, 0], [0, 1], [1, 1]] : [[0, 0]]).map(([across, down]) =>
      this.#cells.keyAt(x + across, y + down),
    );
    const tiles = keys.map((key) => (this.#frames.has(key) ? `${key} → ${this.#frames.get(key)}` : "empty"));
    setText(this.#status, `${x},${y}: ${tiles.join(", ")}`);
  }

  /**
   * Paints every cell on the way, since a fast pointer skips some.
   * @param {number[]} cell
   * @param {string | null} value
   */
  #strokeTo([x, y], value) {
    const [across, down] = [this.#at[0] - x, this.#at[1] - y];
    const steps = Math.max(Math.abs(across), Math.abs(down), 1);
    this.#edit(() => {
      for (let step = 0; step < steps; step++) {
        this.#cells.set(x + Math.round((across * step) / steps), y + Math.round((down * step) / steps), value);
      }
    });
    this.#moveTo([x, y]);
  }

  /** @param {() => void} change It replaces every cell. */
  #refill(change) {
    this.#edit(change);
    this.#isPointedAt = false;
    this.#describeCell();
  }

  /** @param {() => void} change */
  #edit(change) {
    change();
    this.#drawn = null;
    this.#boxes.paint();
  }

  /** @param {HTMLCanvasElement} canvas */
  #draw(canvas) {
    this.#drawn = this.#state.revision;
    const { columns, rows, autotile } = this.#cells;
    const { w, h } = this.#tile;
    const { build, variant } = this.#state;
    const shrink = 1 / Math.ceil(Math.max(columns * w, rows * h) / MOST_CANVAS_SIDE);
    Object.assign(canvas, { width: columns * w * shrink, height: rows * h * shrink });
    this.#state.paint(canvas, variant, (context, pages) => {
      context.scale(shrink, shrink);
      if (autotile.kind === "corner16") context.translate(-(w >> 1), -(h >> 1));
      for (let y = 0; y <= rows; y++) {
        for (let x = 0; x <= columns; x++) {
          build.sheet.drawFrom(pages, context, this.#floorMenu.select.value, x * w, y * h);
          build.sheet.drawFrom(pages, context, this.#frames.get(this.#cells.keyAt(x, y)) ?? "", x * w, y * h);
        }
      }
    });
  }
}

/** @param {State} state */
export function autotilesPanel(state) {
  const boxes = new LazyBoxes();
  const zoom = new Zoom("boards", () => state.changed());
  const own = panel("Autotiles", zoom.node);
  /** @type {Map<string, Board>} Boards are never dropped, so an autotile that comes back keeps its painted cells. */
  const boards = new Map();
  const idOf = (/** @type {Autotile} */ autotile) => JSON.stringify([state.build.name, autotile.kind, autotile.name]);
  const fill = whenChanged((/** @type {string[]} */ ids) => {
    const nodes = ids.flatMap((id) => boards.get(id)?.node ?? []);
    const first = Math.max(FIRST_BOARDS, own.body.querySelectorAll(".board").length);
    const list = expandableList("boards", nodes, first, (node) => node);
    own.body.replaceChildren(ids.length > 0 ? list : quietText("The spec has no autotile maps."));
  });
  state.onChange(() => {
    const { autotiles, sheet } = state.build;
    const tiles = autotiles.flatMap((autotile) => autotile.tiles.map(([, frame]) => frame));
    const used = new Set([...tiles, ...[...sheet.anims.values()].flatMap((anim) => anim.frames)]);
    const unused = [...sheet.frames.keys()].filter((name) => !used.has(name));
    for (const autotile of autotiles) {
      const board = boards.get(idOf(autotile)) ?? new Board(state, autotile, boxes);
      boards.set(idOf(autotile), board);
      zoom.startAt(own.body.clientWidth / board.update(autotile, unused), state.build.name);
    }
    setVariables(own.body, { scale: zoom.scale });
    fill(autotiles.map(idOf));
    zoom.node.hidden = autotiles.length === 0;
    setText(own.count, formatNumber(autotiles.length));
  });
  state.onRedraw(() => boxes.paint());
  return { panel: own, zoom };
}

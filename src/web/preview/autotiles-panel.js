// A board to paint on for each autotile map.

import { button, labelled } from "../common/controls.js";
import { element, formatNumber, setText, setVariables } from "../common/dom.js";
import { LazyBoxes, growingList } from "../common/lazy.js";
import { ARROWS, Zoom, panel, remark, whenChanged } from "./panel.js";
import { Tiling } from "./board-cells.js";

/** @import { TileMap } from "./data.js" */
/** @import { Studio } from "./state.js" */

const FIRST_BOARDS = 24;
const MOST_FLOORS = 200;
const MOST_CANVAS_SIDE = 8192;
const HOW_TO_PAINT = "Drag to paint or erase, or use the arrow keys and Space.";
const LIKELY_FLOOR = /^(floor|ground|grass|water)$/;

/** A menu of names, which keeps its choice when they change. @param {string} label */
function nameMenu(label) {
  const menu = element("select", { "aria-label": label });
  const fill = whenChanged((/** @type {{ names: string[], usual?: string }} */ { names, usual }) => {
    const chosen = menu.length > 0 && names.includes(menu.value) ? menu.value : (usual ?? names[0]);
    menu.replaceChildren(...names.map((name) => new Option(name || "None", name, false, name === chosen)));
  });
  return { node: labelled(label, menu), menu, fill };
}

class Board {
  #studio;
  #tiling;
  /** @type {Map<string | null, string>} */
  #frames = new Map();
  #tile = { w: 1, h: 1 };
  #at = [0, 0];
  /** @type {string | null | undefined} What the pointer paints while it is down. */
  #ink;
  #isStale = true;
  #floor = nameMenu("Floor");
  #brush = nameMenu("Tile");
  #cursor = element("div", { class: "cursor" });
  #readout = element("p", { class: "quiet readout", role: "status" }, HOW_TO_PAINT);
  #paper = element("div", { class: "paper sized checker", tabindex: "0", role: "application" });
  #holder = element("div");
  #boxes;

  /** @param {Studio} studio @param {TileMap} map @param {LazyBoxes} boxes */
  constructor(studio, map, boxes) {
    this.#studio = studio;
    this.#boxes = boxes;
    const tiling = (this.#tiling = new Tiling(map));
    const reset = button(map.kind ? "Maze" : "Reset", () => this.#edit(() => tiling.reset()));
    const clear = button("Clear", () => this.#edit(() => tiling.clear()));
    const kind = element("span", { class: "count" }, map.kind ?? "named");
    const title = element("h3", {}, element("span", { class: "name" }, map.name), " ", kind);
    const header = element("header", {}, title, map.kind ? "" : this.#brush.node, this.#floor.node, reset, clear);
    this.#paper.setAttribute("aria-label", map.name);
    this.#paper.append(this.#holder, this.#cursor);
    const tray = element("div", { class: "tray" }, this.#paper);
    this.node = element("li", { class: "board" }, header, tray, this.#readout);
    this.#floor.menu.addEventListener("change", () => this.#edit(() => {}));
    this.#listen();
    boxes.add(this.#holder, () => {
      const canvas = this.#holder.appendChild(element("canvas", { class: "pixels sized" }));
      this.#isStale = true;
      return () => this.#isStale && this.#draw(canvas);
    });
  }

  /**
   * Takes the newest build's tiles, and gives the board's width.
   * @param {TileMap} map
   * @param {string[]} stills The frames that no map or animation uses.
   */
  update(map, stills) {
    const { sheet } = this.#studio.build;
    this.#tiling.map = map;
    this.#frames = new Map(map.tiles);
    const size = sheet.sizeOf([...this.#frames.values()]);
    const { w, h } = (this.#tile = { w: size.w || 1, h: size.h || 1 });
    const floors = stills.filter((name) => `${sheet.frames.get(name)?.[2].slice(2)}` === `${[w, h]}`);
    const usual = floors.find((name) => LIKELY_FLOOR.test(name));
    this.#floor.fill({ names: [...new Set(["", usual ?? "", ...floors.slice(0, MOST_FLOORS)])], usual });
    if (!map.kind) this.#brush.fill({ names: map.tiles.map(([key]) => key) });
    setVariables(this.#paper, { w: w * this.#tiling.columns, h: h * this.#tiling.rows });
    setVariables(this.#cursor, { w, h, x: this.#at[0] * w, y: this.#at[1] * h });
    this.#isStale = true;
    return w * this.#tiling.columns;
  }

  #listen() {
    const paper = this.#paper;
    paper.addEventListener("contextmenu", (event) => event.preventDefault());
    paper.addEventListener("pointerdown", (event) => {
      paper.setPointerCapture(event.pointerId);
      this.#moveTo(this.#cellUnder(event));
      this.#ink = event.button === 2 ? null : this.#toggled();
      this.#strokeTo(this.#at, this.#ink);
    });
    paper.addEventListener("pointermove", (event) => {
      if (this.#ink === undefined) this.#moveTo(this.#cellUnder(event));
      else this.#strokeTo(this.#cellUnder(event), this.#ink);
    });
    paper.addEventListener("lostpointercapture", () => (this.#ink = undefined));
    paper.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (event.altKey || event.metaKey || !(arrow || event.key === " " || event.key === "Enter")) return;
      event.preventDefault();
      if (!arrow) return this.#strokeTo(this.#at, this.#toggled());
      const [x, y] = [this.#at[0] + arrow[0], this.#at[1] + arrow[1]];
      if (x >= 0 && y >= 0 && x < this.#tiling.columns && y < this.#tiling.rows) this.#moveTo([x, y]);
      this.#cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    // A drag may have left the cursor outside.
    paper.addEventListener("pointerleave", () => {
      const last = [this.#tiling.columns - 1, this.#tiling.rows - 1];
      this.#moveTo(this.#at.map((at, axis) => Math.max(0, Math.min(at, last[axis]))));
    });
  }

  /** Painting a cell with what it holds erases it. */
  #toggled() {
    const ink = this.#tiling.map.kind ? "#" : this.#brush.menu.value;
    return this.#tiling.get(this.#at[0], this.#at[1]) === ink ? null : ink;
  }

  /** @param {PointerEvent} event */
  #cellUnder({ clientX, clientY }) {
    const { left, top, width, height } = this.#paper.getBoundingClientRect();
    const { columns, rows } = this.#tiling;
    return [Math.floor(((clientX - left) / width) * columns), Math.floor(((clientY - top) / height) * rows)];
  }

  /** @param {number[]} cell */
  #moveTo([x, y]) {
    this.#at = [x, y];
    setVariables(this.#cursor, { x: x * this.#tile.w, y: y * this.#tile.h });
    const isCorner = this.#tiling.map.kind === "corner16";
    const keys = (isCorner ? [[0, 0], [1, 0], [0, 1], [1, 1]] : [[0, 0]]).map(([across, down]) =>
      this.#tiling.keyAt(x + across, y + down),
    );
    const tiles = keys.map((key) => (this.#frames.has(key) ? `${key} → ${this.#frames.get(key)}` : "empty"));
    setText(this.#readout, `${x},${y}: ${tiles.join(", ")}`);
  }

  /**
   * Paints every cell on the way, since a fast pointer skips some.
   * @param {number[]} cell
   * @param {string | null} ink
   */
  #strokeTo([x, y], ink) {
    const [across, down] = [this.#at[0] - x, this.#at[1] - y];
    const steps = Math.max(Math.abs(across), Math.abs(down), 1);
    this.#edit(() => {
      for (let step = 0; step < steps; step++) {
        this.#tiling.set(x + Math.round((across * step) / steps), y + Math.round((down * step) / steps), ink);
      }
    });
    this.#moveTo([x, y]);
  }

  /** @param {() => void} change */
  #edit(change) {
    change();
    this.#isStale = true;
    this.#boxes.paint();
  }

  /** @param {HTMLCanvasElement} canvas */
  #draw(canvas) {
    this.#isStale = false;
    const { columns, rows, map } = this.#tiling;
    const { w, h } = this.#tile;
    const { build, look } = this.#studio;
    const shrink = 1 / Math.ceil(Math.max(columns * w, rows * h) / MOST_CANVAS_SIDE);
    Object.assign(canvas, { width: columns * w * shrink, height: rows * h * shrink });
    const context = canvas.getContext("2d");
    if (!context) return;
    context.scale(shrink, shrink);
    if (map.kind === "corner16") context.translate(-(w >> 1), -(h >> 1));
    for (let y = 0; y <= rows; y++) {
      for (let x = 0; x <= columns; x++) {
        build.sheet.stamp(context, this.#floor.menu.value, look, x * w, y * h);
        build.sheet.stamp(context, this.#frames.get(this.#tiling.keyAt(x, y)) ?? "", look, x * w, y * h);
      }
    }
  }
}

/** @param {Studio} studio */
export function boardsPanel(studio) {
  const boxes = new LazyBoxes();
  const zoom = new Zoom("boards", () => studio.changed());
  const own = panel("Autotiles", zoom.node);
  /** @type {Map<string, Board>} A map that a save takes away finds its board again when it comes back. */
  const boards = new Map();
  const idOf = (/** @type {TileMap} */ map) => `${map.kind} ${map.name}`;
  const fill = whenChanged((/** @type {string[]} */ ids) => {
    const nodes = ids.flatMap((id) => boards.get(id)?.node ?? []);
    const first = Math.max(FIRST_BOARDS, own.body.querySelectorAll(".board").length);
    const list = growingList("boards", nodes, first, (node) => node);
    own.body.replaceChildren(ids.length > 0 ? list : remark("The spec has no autotile maps."));
  });
  studio.follow(() => {
    const { maps, sheet } = studio.build;
    const tiles = maps.flatMap((map) => map.tiles.map(([, frame]) => frame));
    const used = new Set([...tiles, ...[...sheet.anims.values()].flatMap((clip) => clip.frames)]);
    const stills = [...sheet.frames.keys()].filter((name) => !used.has(name));
    for (const map of maps) {
      const board = boards.get(idOf(map)) ?? new Board(studio, map, boxes);
      boards.set(idOf(map), board);
      zoom.startAt(own.body.clientWidth / board.update(map, stills));
    }
    setVariables(own.body, { scale: zoom.scale });
    fill(maps.map(idOf));
    zoom.node.hidden = maps.length === 0;
    setText(own.count, formatNumber(maps.length));
    boxes.paint();
  });
  return { panel: own, zoom };
}

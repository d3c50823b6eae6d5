// A board's cells, and the tile that a game would pick for each.

/** @import { Autotile } from "./data.js" */

/** It needs all 16 tiles of `edge16`, and has a block with inner corners. */
const MAZE = [
  "###################",
  "#.....#.......#...#",
  "#.###.#.#####.#.#.#",
  "#.#.....#####...#..",
  "#.#.#.#.###.#.###.#",
  "#...#.#.###.....#.#",
  "###.#####...#.#...#",
  "......#...#...#####",
  "#.#.#.#.#####.....#",
  "#.#.......#...##..#",
  "###################",
];
const NAMED_ROWS = 5;

/**
 * The neighbour for each bit of a mask, lowest first. A `corner16` tile lies between four cells, which are its corners.
 * @type {Record<import("./data.js").TileKind, [number, number][]>}
 */
const MASK_BITS = {
  edge16: [[0, -1], [1, 0], [0, 1], [-1, 0]],
  blob47: [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]],
  corner16: [[0, -1], [0, 0], [-1, 0], [-1, -1]],
};

export class BoardCells {
  columns = MAZE[0].length;
  /** @type {(string | null)[][]} Null for an empty cell. With named tiles, a painted cell holds its key. */
  #cells = [];

  /** @param {Autotile} autotile */
  constructor(autotile) {
    this.autotile = autotile;
    this.rows = autotile.kind ? MAZE.length : NAMED_ROWS;
    this.reset();
  }

  clear() {
    this.#cells = Array.from({ length: this.rows }, () => Array(this.columns).fill(null));
  }

  /** Named tiles have no rule to build a maze by, so they start in their own order, down and across. */
  reset() {
    this.clear();
    if (this.autotile.kind) {
      this.#cells = MAZE.map((row) => [...row].map((cell) => (cell === "#" ? cell : null)));
      return;
    }
    const across = this.columns - 4;
    this.autotile.tiles.forEach(([key], index) => {
      this.set(1, index + 1, key);
      this.set(3 + (index % across), 1 + Math.floor(index / across), key);
    });
  }

  /** @param {number} x @param {number} y */
  get(x, y) {
    return this.#cells[y]?.[x] ?? null;
  }

  /** @param {number} x @param {number} y @param {string | null} value */
  set(x, y, value) {
    if (this.#cells[y]?.[x] !== undefined) this.#cells[y][x] = value;
  }

  /**
   * The key of a cell's tile in the atlas, which lists all 256 masks for `blob47`. Cells beyond the board are empty.
   * @param {number} x @param {number} y
   */
  keyAt(x, y) {
    const { kind } = this.autotile;
    if (!kind || (kind !== "corner16" && this.get(x, y) === null)) return this.get(x, y);
    const bits = MASK_BITS[kind].map(([across, down], bit) => (this.get(x + across, y + down) === null ? 0 : 1 << bit));
    return `${bits.reduce((mask, bit) => mask | bit)}`;
  }
}

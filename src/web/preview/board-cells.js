// A board's cells, and the tile that a game would pick for each.

/** @import { TileMap } from "./data.js" */

/** It has every join of sides, and a block with inner corners. */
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
 * Where each bit of a mask looks, lowest first. A `corner16` tile lies between four cells, which are its corners.
 * @type {Record<import("./data.js").TileKind, [number, number][]>}
 */
const MASK_BITS = {
  edge16: [[0, -1], [1, 0], [0, 1], [-1, 0]],
  blob47: [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]],
  corner16: [[0, -1], [0, 0], [-1, 0], [-1, -1]],
};

export class Tiling {
  columns = MAZE[0].length;
  /** @type {(string | null)[][]} In a map of named tiles, a key. In any other, all that is not null is painted. */
  #cells = [];

  /** @param {TileMap} map */
  constructor(map) {
    this.map = map;
    this.rows = map.kind ? MAZE.length : NAMED_ROWS;
    this.reset();
  }

  clear() {
    this.#cells = Array.from({ length: this.rows }, () => Array(this.columns).fill(null));
  }

  /** Named tiles have no rule to build a maze by, so they start in their own order, down and across. */
  reset() {
    this.clear();
    if (this.map.kind) {
      this.#cells = MAZE.map((row) => [...row].map((cell) => (cell === "#" ? cell : null)));
      return;
    }
    const across = this.columns - 4;
    this.map.tiles.forEach(([key], index) => {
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
   * The key to look up in the atlas, which has all 256 of a blob's. Beyond the board nothing is painted.
   * @param {number} x @param {number} y
   */
  keyAt(x, y) {
    const { kind } = this.map;
    if (!kind || (kind !== "corner16" && this.get(x, y) === null)) return this.get(x, y);
    const bits = MASK_BITS[kind].map(([across, down], bit) => (this.get(x + across, y + down) === null ? 0 : 1 << bit));
    return `${bits.reduce((mask, bit) => mask | bit)}`;
  }
}

// The rules. Blue takes one step for each of red's, and the team with more gems wins.

/**
 * @typedef {{ x: number, y: number }} Place
 * @typedef {keyof typeof STEPS} Facing
 * @typedef {Place & { team: string, facing: Facing, gems: number }} Walker
 */

export const MAZE = [
  "###################",
  "#R..*#.....#*.....#",
  "#.##.#.###.#.####.#",
  "#.#*...#*......*#.#",
  "#.#.####.#.####.#.#",
  "#........*........#",
  "#.#.####.#.####.#.#",
  "#.#*......*#...*#.#",
  "#.####.#.###.#.##.#",
  "#.....*#.....#*..B#",
  "###################",
];
const STEPS = { n: [0, -1], e: [1, 0], s: [0, 1], w: [-1, 0] };
const FACINGS = /** @type {Facing[]} */ (Object.keys(STEPS));

/** @param {string} marks */
export function placesOf(marks) {
  return MAZE.flatMap((row, y) => [...row].flatMap((mark, x) => (marks.includes(mark) ? [{ x, y }] : [])));
}

/** @param {Place} place @param {Facing} facing */
function next({ x, y }, facing) {
  return { x: x + STEPS[facing][0], y: y + STEPS[facing][1] };
}

/** @param {Place} place */
function isWall({ x, y }) {
  return MAZE[y]?.[x] === "#";
}

/** The key of a wall's tile in an `edge16` autotile map: north 1, east 2, south 4, west 8. @param {Place} place */
export function wallMask(place) {
  return FACINGS.reduce((mask, facing, bit) => (isWall(next(place, facing)) ? mask + 2 ** bit : mask), 0);
}

export class Game {
  gems = placesOf("*");
  /** @type {Walker} */
  red = { ...placesOf("R")[0], team: "red", facing: "s", gems: 0 };
  /** @type {Walker} */
  blue = { ...placesOf("B")[0], team: "blue", facing: "s", gems: 0 };

  /** Returns false if red cannot go that way. @param {Facing} facing */
  play(facing) {
    if (this.gems.length === 0 || !this.#walk(this.red, facing)) return false;
    const way = this.#wayToGem(this.blue);
    if (way) this.#walk(this.blue, way);
    return true;
  }

  get status() {
    const score = `Red ${this.red.gems}, blue ${this.blue.gems}.`;
    if (this.gems.length > 0) return score;
    // The number of gems is odd, so there is no draw.
    return `${score} ${this.red.gems > this.blue.gems ? "Red" : "Blue"} wins!`;
  }

  /** @param {Place} place */
  #gemAt({ x, y }) {
    return this.gems.find((gem) => gem.x === x && gem.y === y);
  }

  /** @param {Walker} walker @param {Facing} facing */
  #walk(walker, facing) {
    walker.facing = facing;
    if (isWall(next(walker, facing))) return false;
    Object.assign(walker, next(walker, facing));
    const gem = this.#gemAt(walker);
    if (gem) {
      this.gems.splice(this.gems.indexOf(gem), 1);
      walker.gems++;
    }
    return true;
  }

  /** The first step towards the nearest gem. @param {Place} from */
  #wayToGem(from) {
    const queue = FACINGS.map((first) => ({ first, place: next(from, first) }));
    const seen = new Set();
    for (const { first, place } of queue) {
      const key = `${place.x},${place.y}`;
      if (isWall(place) || seen.has(key)) continue;
      if (this.#gemAt(place)) return first;
      seen.add(key);
      for (const facing of FACINGS) queue.push({ first, place: next(place, facing) });
    }
    return undefined;
  }
}

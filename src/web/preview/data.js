// What `preview.rs` embeds or serves.

import { shapeColors } from "../common/shapes.js";
import { Sheet } from "../common/sheet.js";

/** @import { SheetData, Size } from "../common/sheet.js" */

/**
 * @typedef {object} FrameInfo
 * @property {string} name
 * @property {string[]} files
 * @property {number[]} [pivot]
 * @property {boolean} [isPlaceholder]
 * @property {boolean} [isWanted] Whether it waits for a file of its own.
 * @property {boolean} [ignoresTeams]
 *
 * @typedef {"edge16" | "blob47" | "corner16"} TileKind
 * @typedef {{ name: string, kind: TileKind | null, tiles: [key: string, frame: string][] }} Autotile
 * @typedef {string[]} Color Its hex for each kind of vision, typical first.
 * @typedef {{ name: string, colors: Color[] }} Ramp The first is the neutral ramp, and the others are teams.
 * @typedef {{ visions: string[], slots: string[], ramps: Ramp[], shared: { name: string, color: Color }[] }} Palette
 * @typedef {{ label: string, frames: number, drawn: number, wanted: string[] }} Task
 * @typedef {[near: number, far: number]} BorderPair Left and right, or top and bottom.
 * @typedef {{ name: string } & Record<"across" | "down" | "contentAcross" | "contentDown", BorderPair>} NineSlice
 * @typedef {{ code: string, message: string } & Record<"help" | "place" | "frame" | "sheet", string | null>} Problem
 *
 * @typedef {object} PreviewData One sheet.
 * @property {string} name
 * @property {SheetData} sheet
 * @property {string[]} leftOut Teams and variants whose images are not in the page.
 * @property {Size[]} pages
 * @property {string} sourceFolder It ends in `/`, or is empty. The paths of files start in it.
 * @property {FrameInfo[]} frameInfo
 * @property {Autotile[]} autotiles
 * @property {NineSlice[]} nineSlices
 * @property {Palette | null} palette
 * @property {Task[]} tasks
 *
 * @typedef {ReturnType<typeof readBuild>} Build
 */

/** @param {PreviewData} data @param {Problem[]} lints */
export function readBuild(data, lints) {
  const frameInfo = new Map(data.frameInfo.map((info) => [info.name, info]));
  const sheet = new Sheet(data.sheet);
  return { ...data, sheet, shapeColors: shapeColors([sheet]), frameInfo, lints };
}

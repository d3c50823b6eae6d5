// What `preview.rs` embeds or serves.

import { Sheet } from "../common/sheet.js";

/** @import { SheetData, Size } from "../common/sheet.js" */

/**
 * @typedef {[file: string | null, isPlaceholder: boolean, isWanted: boolean, pivot: number[] | null]} FrameInfoData
 * @typedef {"edge16" | "blob47" | "corner16"} TileKind
 * @typedef {{ name: string, kind: TileKind | null, tiles: [key: string, frame: string][] }} Autotile
 * @typedef {string[]} Color Its hex for each kind of vision, typical first.
 * @typedef {{ visions: string[], slots: string[], ramps: [string, Color[]][], shared: [string, Color][] }} Palette
 * @typedef {{ label: string, frames: number, drawn: number, wanted: string[] }} Task
 * @typedef {{ code: string, message: string, help: string | null, place: string | null, frame: string | null }} Problem
 *
 * @typedef {object} PreviewData
 * @property {string} name
 * @property {SheetData} sheet
 * @property {string[]} leftOut Teams and variants whose images are not in the page.
 * @property {Size[]} pages
 * @property {[string, FrameInfoData][]} frameInfo
 * @property {Autotile[]} autotiles
 * @property {Palette | null} palette
 * @property {Task[]} tasks
 * @property {Problem[]} lints
 *
 * @typedef {ReturnType<typeof readBuild>} Build
 */

/** @param {PreviewData} data */
export function readBuild(data) {
  const frameInfo = new Map(
    data.frameInfo.map(([name, [file, isPlaceholder, isWanted, pivot]]) => [
      name,
      { file, isPlaceholder, isWanted, pivot },
    ]),
  );
  return { ...data, sheet: new Sheet(data.sheet), frameInfo };
}

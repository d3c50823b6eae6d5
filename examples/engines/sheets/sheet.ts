// Written by bakesheet. Change the art or the spec, not this file.
// biome-ignore-all format: generated
// deno-fmt-ignore-file

// prettier-ignore
export type FrameName =
  | "scout_0"
  | "scout_1"
  | "water_0"
  | "water_1"
  | "heart_empty"
  | "heart_half"
  | "heart_full"
  | "key"
  | "wall_0"
  | "wall_1"
  | "wall_2"
  | "wall_3"
  | "wall_4"
  | "wall_5"
  | "wall_6"
  | "wall_7"
  | "wall_8"
  | "wall_9"
  | "wall_10"
  | "wall_11"
  | "wall_12"
  | "wall_13"
  | "wall_14"
  | "wall_15";

// prettier-ignore
export type AnimName =
  | "walk"
  | "water";

// prettier-ignore
export type VariantName =
  | "red";

// prettier-ignore
export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly w: number;
  readonly h: number;
}

// prettier-ignore
export interface Frame extends Rect {
  readonly page: number;
  /** Where the stored pixels belong in the whole frame, and the whole frame's size. */
  readonly trim?: Rect;
  /** As shares of the whole frame's width and height. */
  readonly pivot?: readonly [x: number, y: number];
  readonly nine_slice?: readonly [left: number, top: number, right: number, bottom: number];
  readonly content?: readonly [left: number, top: number, right: number, bottom: number];
  /** In pixels of the whole frame. */
  readonly boxes?: Readonly<Record<string, readonly [x: number, y: number, w: number, h: number]>>;
  readonly points?: Readonly<Record<string, readonly [x: number, y: number]>>;
  readonly data?: unknown;
}

// prettier-ignore
export interface Anim {
  readonly frames: readonly FrameName[];
  /** Milliseconds for each step. */
  readonly durations: readonly number[];
  readonly loop: boolean;
  readonly events?: readonly { readonly step: number; readonly name: string }[];
  readonly data?: unknown;
}

// prettier-ignore
export interface Page {
  readonly image: string;
  readonly w: number;
  readonly h: number;
  readonly variants: Readonly<Record<VariantName, string>>;
  readonly companions?: Readonly<Record<string, string>>;
  readonly premultiplied?: true;
}

// prettier-ignore
export const pages: readonly Page[] = [
  { image: "sheet.png", w: 64, h: 24, variants: { red: "sheet.red.png" } },
];

// prettier-ignore
export const frames: Readonly<Record<FrameName, Frame>> = {
  scout_0: { x: 0, y: 0, w: 8, h: 8, pivot: [0.5, 1], page: 0 },
  scout_1: { x: 8, y: 0, w: 8, h: 8, pivot: [0.5, 1], page: 0 },
  water_0: { x: 16, y: 0, w: 8, h: 8, page: 0 },
  water_1: { x: 24, y: 0, w: 8, h: 8, page: 0 },
  heart_empty: { x: 32, y: 0, w: 8, h: 8, page: 0 },
  heart_half: { x: 40, y: 0, w: 8, h: 8, page: 0 },
  heart_full: { x: 48, y: 0, w: 8, h: 8, page: 0 },
  key: { x: 56, y: 0, w: 8, h: 8, page: 0 },
  wall_0: { x: 0, y: 8, w: 8, h: 8, page: 0 },
  wall_1: { x: 8, y: 8, w: 8, h: 8, page: 0 },
  wall_2: { x: 16, y: 8, w: 8, h: 8, page: 0 },
  wall_3: { x: 24, y: 8, w: 8, h: 8, page: 0 },
  wall_4: { x: 32, y: 8, w: 8, h: 8, page: 0 },
  wall_5: { x: 40, y: 8, w: 8, h: 8, page: 0 },
  wall_6: { x: 48, y: 8, w: 8, h: 8, page: 0 },
  wall_7: { x: 56, y: 8, w: 8, h: 8, page: 0 },
  wall_8: { x: 0, y: 16, w: 8, h: 8, page: 0 },
  wall_9: { x: 8, y: 16, w: 8, h: 8, page: 0 },
  wall_10: { x: 16, y: 16, w: 8, h: 8, page: 0 },
  wall_11: { x: 24, y: 16, w: 8, h: 8, page: 0 },
  wall_12: { x: 32, y: 16, w: 8, h: 8, page: 0 },
  wall_13: { x: 40, y: 16, w: 8, h: 8, page: 0 },
  wall_14: { x: 48, y: 16, w: 8, h: 8, page: 0 },
  wall_15: { x: 56, y: 16, w: 8, h: 8, page: 0 },
};

// prettier-ignore
export const anims: Readonly<Record<AnimName, Anim>> = {
  walk: { frames: ["scout_0", "scout_1"], durations: [166.667, 166.667], loop: true },
  water: { frames: ["water_0", "water_1"], durations: [400, 200], loop: true },
};

// prettier-ignore
export const autotiles = {
  wall: { "0": "wall_0", "1": "wall_1", "2": "wall_2", "3": "wall_3", "4": "wall_4", "5": "wall_5", "6": "wall_6", "7": "wall_7", "8": "wall_8", "9": "wall_9", "10": "wall_10", "11": "wall_11", "12": "wall_12", "13": "wall_13", "14": "wall_14", "15": "wall_15" },
} as const;

// Written by bakesheet. Change the art, the spec or the template, not this file.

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

export type AnimName =
  | "walk"
  | "water";

export type VariantName =
  | "red";

export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly w: number;
  readonly h: number;
}

export interface Frame extends Rect {
  readonly page: number;
  /** Where the stored pixels belong in the whole frame, and the whole frame's size. */
  readonly trim?: Rect;
  readonly pivot?: readonly [number, number];
  /** x, y, width and height, in pixels of the whole frame. */
  readonly boxes?: Readonly<Record<string, readonly [number, number, number, number]>>;
  readonly points?: Readonly<Record<string, readonly [number, number]>>;
  readonly data?: unknown;
}

export interface Anim {
  readonly frames: readonly FrameName[];
  /** Milliseconds for each step. */
  readonly durations: readonly number[];
  readonly loop: boolean;
  readonly events?: readonly { readonly step: number; readonly name: string }[];
  readonly data?: unknown;
}

export interface Page {
  readonly image: string;
  readonly variants: Readonly<Record<VariantName, string>>;
  readonly companions?: Readonly<Record<string, string>>;
}

export const pages: readonly Page[] = [
  {
    image: "sheet.png",
    variants: {
      "red": "sheet.red.png",
    },
  },
];

export const frames: Readonly<Record<FrameName, Frame>> = {
  "scout_0": { page: 0, x: 0, y: 0, w: 8, h: 8, pivot: [0.5, 1] },
  "scout_1": { page: 0, x: 8, y: 0, w: 8, h: 8, pivot: [0.5, 1] },
  "water_0": { page: 0, x: 16, y: 0, w: 8, h: 8 },
  "water_1": { page: 0, x: 24, y: 0, w: 8, h: 8 },
  "heart_empty": { page: 0, x: 32, y: 0, w: 8, h: 8 },
  "heart_half": { page: 0, x: 40, y: 0, w: 8, h: 8 },
  "heart_full": { page: 0, x: 48, y: 0, w: 8, h: 8 },
  "key": { page: 0, x: 56, y: 0, w: 8, h: 8 },
  "wall_0": { page: 0, x: 0, y: 8, w: 8, h: 8 },
  "wall_1": { page: 0, x: 8, y: 8, w: 8, h: 8 },
  "wall_2": { page: 0, x: 16, y: 8, w: 8, h: 8 },
  "wall_3": { page: 0, x: 24, y: 8, w: 8, h: 8 },
  "wall_4": { page: 0, x: 32, y: 8, w: 8, h: 8 },
  "wall_5": { page: 0, x: 40, y: 8, w: 8, h: 8 },
  "wall_6": { page: 0, x: 48, y: 8, w: 8, h: 8 },
  "wall_7": { page: 0, x: 56, y: 8, w: 8, h: 8 },
  "wall_8": { page: 0, x: 0, y: 16, w: 8, h: 8 },
  "wall_9": { page: 0, x: 8, y: 16, w: 8, h: 8 },
  "wall_10": { page: 0, x: 16, y: 16, w: 8, h: 8 },
  "wall_11": { page: 0, x: 24, y: 16, w: 8, h: 8 },
  "wall_12": { page: 0, x: 32, y: 16, w: 8, h: 8 },
  "wall_13": { page: 0, x: 40, y: 16, w: 8, h: 8 },
  "wall_14": { page: 0, x: 48, y: 16, w: 8, h: 8 },
  "wall_15": { page: 0, x: 56, y: 16, w: 8, h: 8 },
};

export const anims: Readonly<Record<AnimName, Anim>> = {
  "walk": {
    frames: ["scout_0", "scout_1"],
    durations: [166.66666666666666, 166.66666666666666],
    loop: true,
  },
  "water": {
    frames: ["water_0", "water_1"],
    durations: [400, 200],
    loop: true,
  },
};

export const autotiles = {
  "wall": {
    "0": "wall_0",
    "1": "wall_1",
    "2": "wall_2",
    "3": "wall_3",
    "4": "wall_4",
    "5": "wall_5",
    "6": "wall_6",
    "7": "wall_7",
    "8": "wall_8",
    "9": "wall_9",
    "10": "wall_10",
    "11": "wall_11",
    "12": "wall_12",
    "13": "wall_13",
    "14": "wall_14",
    "15": "wall_15",
  },
} as const;

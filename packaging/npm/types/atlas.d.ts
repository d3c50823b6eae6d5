// Lists of a fixed length are `number[]`, because that is the type that TypeScript gives them in an imported JSON file.

/** The atlas, `sheet.json`. Name its autotile maps to use them: `Atlas<"wall_tiles">`. */
export type Atlas<Maps extends string = never> = {
  /** The grid's cell: a number, or `[w, h]`. */
  cell?: number | number[];
  frames: Record<string, AtlasFrame>;
  anims: Record<string, AtlasAnimation>;
  meta: AtlasMeta;
} & Record<Maps, AutotileMap>;

/** Pixels, from the top left. */
export interface AtlasRect {
  x: number;
  y: number;
  w: number;
  h: number;
}

export interface AtlasFrame extends AtlasRect {
  /** The index into `meta.pages`. It is left out for page 0. */
  page?: number;
  /** The frame's size before trimming is `w` by `h`. The stored pixels belong at `x`, `y` in it. */
  trim?: AtlasRect;
  /** `[x, y]`, as fractions of the frame's size before trimming. */
  pivot?: number[];
  /** `[left, top, right, bottom]`: the borders that keep their size, in pixels. */
  nine_slice?: number[];
  /** `[left, top, right, bottom]` around a nine-slice's content. An axis with no mark is -1 and -1. */
  content?: number[];
  /** `[x, y, w, h]` by name, in pixels of the frame before trimming. */
  boxes?: Record<string, number[]>;
  /** The `[x, y]` of a pixel by name, in the frame before trimming. */
  points?: Record<string, number[]>;
  /** Any JSON that the spec gives the frame. */
  data?: unknown;
}

export interface AtlasAnimation {
  /** The steps, in playing order. */
  frames: string[];
  fps: number;
  /** Milliseconds for each step. Use them instead of `fps`. */
  durations?: number[];
  /** `false` if it plays once. */
  loop?: boolean;
  /** What happens as a step starts, sorted by step. */
  events?: AtlasEvent[];
  /** Any JSON that the spec gives the animation. */
  data?: unknown;
}

export interface AtlasEvent {
  /** A position in `frames`, from 0. */
  step: number;
  name: string;
}

/** A frame's name for each mask or key. */
export type AutotileMap = Record<string, string>;

export interface AtlasPage {
  /** The page's file, beside the atlas. */
  image: string;
  w: number;
  h: number;
  /** Its file for each team and variant. */
  variants: Record<string, string>;
  /** Its file for each companion sheet, such as a normal map. */
  companions?: Record<string, string>;
}

export interface AtlasMeta {
  /** The version of this format: 1. */
  version: number;
  pages: AtlasPage[];
  /** The frames that have no art yet. */
  placeholders: string[];
  /** All that was written beside the atlas. */
  files: string[];
  /** `true` if the images are palette PNGs. */
  indexed?: boolean;
  /** `true` if clear pixels have the colour beside them. */
  bleed?: boolean;
  /** `true` if colours are multiplied by their alpha. */
  premultiplied?: boolean;
  /** The names of the rows of the `lut` export's table. */
  lut?: string[];
  /** This file's name, if the spec's `atlas` chose it. */
  atlas_file?: string;
  /** The names that exports chose with `file`. */
  export_files?: string[];
  /** A hash of each of `files`, by which bakesheet knows that nobody has changed it. */
  fingerprints?: Record<string, string>;
  /** Outputs that lie among the art, and are no frames. */
  not_art?: string[];
  /** With `each`: the file that the sheet is for. */
  each?: Record<string, string>;
  /** The sheet's name, if the spec's `image` is `"source"` or `false`. */
  sheet?: string;
}

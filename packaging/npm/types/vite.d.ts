import type { Plugin } from "vite";

export interface PluginOptions {
  /** A spec, its folder or a plain folder of images, from Vite's `root`. Default: the nearest `bakesheet.json`. */
  path?: string;
  /** Flags for `pack` and `watch`, such as `["--deny", "warnings"]`. */
  flags?: readonly string[];
}

/** Packs before `vite build`. In `vite dev`, packs on every save, reloads the page and shows errors in the overlay. */
export default function bakesheet(options?: PluginOptions): Plugin;

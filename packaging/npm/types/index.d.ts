export type * from "./atlas.js";

export interface Options {
  /** A spec, its folder or a plain folder of images; or several, as one job. Default: the nearest `bakesheet.json`. */
  path?: string | readonly string[];
  /** The command's flags, such as `["--deny", "warnings"]`. */
  flags?: readonly string[];
  /** The folder that paths start from, in the options and in the result. Default: the current folder. */
  cwd?: string;
}

export interface Diagnostic {
  level: "error" | "warning";
  /** It stays the same in later versions, but `message` may change. */
  code: string;
  message: string;
  file?: string;
  /** From 1. */
  line?: number;
  /** From 1. */
  column?: number;
  frame?: string;
  /** Only in a spec with several sheets. */
  sheet?: string;
  /** All the sheets that have this fault, if several do. */
  sheets?: string[];
}

export interface PackResult {
  written: string[];
  unchanged: string[];
  removed: string[];
  /** The warnings. */
  diagnostics: Diagnostic[];
}

export interface CheckResult {
  /** The files that `pack` would write or remove. It is empty if the sheets are up to date. */
  stale: string[];
  /** The warnings. */
  diagnostics: Diagnostic[];
}

/** The project has an error, a denied lint found something, or the program did not finish. */
export class BakesheetError extends Error {
  private constructor();
  diagnostics: Diagnostic[];
  /** 1 for a denied lint, 2 for an error, and `null` if the program did not start or was killed. */
  exitCode: number | null;
}

/** Builds the sheets, and writes the files that have changed. Rejects with a {@link BakesheetError}. */
export function pack(options?: Options): Promise<PackResult>;

/** Builds the sheets, and writes no output. Rejects with a {@link BakesheetError}, but not for a stale sheet. */
export function check(options?: Options): Promise<CheckResult>;

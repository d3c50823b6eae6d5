import { run } from "./run.js";

export { BakesheetError } from "./run.js";

/** @type {typeof import("../types/index.js").pack} */
export async function pack(options = {}) {
  return (await run("pack", options)).result;
}

/** @type {typeof import("../types/index.js").check} */
export async function check(options = {}) {
  return (await run("check", options)).result;
}

// npm runs a command through `sh -c`, and sends its signals to that shell. Debian's shell passes on none of them, and
// stays when npm has gone. So the launcher has to look for itself.

const fs = require("node:fs");

const POLL_MS = 200;
/** A poll that is this late means that the machine slept or the job was paused, which also wakes the shell. */
const PAUSE_MS = 1000;

/** What Linux tells of a process that is `sh -c …`. @param {number} pid */
function readShell(pid) {
  try {
    const [, flag, script] = fs.readFileSync(`/proc/${pid}/cmdline`, "latin1").split("\0");
    if (flag !== "-c") return undefined;
    const status = fs.readFileSync(`/proc/${pid}/status`, "latin1");
    const isWaitingOnlyForUs = /^State:\s*S/m.test(status) && !/[&|]/.test(script.replaceAll("&&", ""));
    return {
      parent: status.match(/^PPid:\s*(\d+)/m)?.[1],
      sleeps: isWaitingOnlyForUs ? status.match(/^voluntary_ctxt_switches:\s*(\d+)/m)?.[1] : undefined,
    };
  } catch {
    return undefined;
  }
}

/**
 * Calls `stop` once, when npm or its shell has gone.
 * @param {() => void} stop
 * @param {boolean} isEndless Whether to call it for a SIGINT too. The shell holds that back until its command ends, and
 * the only sign of it is that the shell woke and went to sleep again.
 */
function whenNpmStops(stop, isEndless) {
  const parent = process.ppid;
  const first = readShell(parent);
  let sleeps = first?.sleeps;
  let polled = Date.now();
  process.on("SIGCONT", () => (sleeps = undefined));

  const poll = () => {
    const shell = readShell(parent);
    if (Date.now() - polled > PAUSE_MS) sleeps = undefined;
    else sleeps ??= shell?.sleeps;
    polled = Date.now();
    const hasWoken = sleeps !== undefined && shell?.sleeps !== undefined && shell.sleeps !== sleeps;
    if (process.ppid !== parent || shell?.parent !== first?.parent || (isEndless && hasWoken)) stop();
    else later();
  };
  // Node handles signals between a timer and an immediate.
  const later = () => setTimeout(() => setImmediate(poll), POLL_MS);
  later();
}

module.exports = { whenNpmStops };

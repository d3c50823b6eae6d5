// Finds and starts the program. This is CommonJS, which Node loads sooner than a module.

const { spawn } = require("node:child_process");

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"];
const IS_WINDOWS = process.platform === "win32";

/** @param {string} platform @param {string} arch */
function packageName(platform, arch) {
  return `@bakesheet/${platform}-${arch}`;
}

/** @param {string} platform */
function binaryName(platform) {
  return platform === "win32" ? "bakesheet.exe" : "bakesheet";
}

function findBinary() {
  const chosen = process.env.BAKESHEET_BINARY;
  if (chosen) return require("node:path").resolve(chosen);
  const { platform, arch } = process;
  // A package that was built for one kind of machine holds the program itself.
  const own = require("node:path").join(__dirname, "..", binaryName(platform));
  if (require("node:fs").existsSync(own)) return own;
  const name = packageName(platform, arch);
  try {
    return require.resolve(`${name}/${binaryName(platform)}`);
  } catch {
    const help = PLATFORMS.includes(`${platform}-${arch}`)
      ? "Install that package's tarball too, or install again without --omit=optional. If node_modules or the lock " +
        "file came from another kind of machine, delete it first."
      : "There is no such package for this kind of machine, so build bakesheet with cargo.";
    throw new Error(
      `the package ${name}, which holds the bakesheet program, is not installed.\n${help}\n` +
        "To use a program from elsewhere, set BAKESHEET_BINARY to its path.",
    );
  }
}

/**
 * Starts the program so that it cannot outlive this process.
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} options
 */
function startBinary(args, options) {
  const child = spawn(findBinary(), args, options);
  // Windows ends a Node process's children with it.
  if (IS_WINDOWS || child.pid === undefined) return child;
  // However this process ends, the system closes the pipe that this shell is reading.
  const script = 'read -r _; kill -TERM "$0"; kill -CONT "$0"';
  const guard = spawn("/bin/sh", ["-c", script, String(child.pid)], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // The program also works on a system with no shell.
  guard.on("error", () => {});
  child.on("exit", () => guard.kill("SIGKILL"));
  return child;
}

/** @param {Error} error From a child process that did not start. */
function cannotStart(error) {
  const help = process.env.BAKESHEET_BINARY ? "check BAKESHEET_BINARY" : "install it again, on this machine";
  return `cannot start bakesheet (${error.message}); ${help}`;
}

module.exports = { IS_WINDOWS, binaryName, cannotStart, packageName, startBinary };

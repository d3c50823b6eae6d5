// Finds or downloads bakesheet, and runs it.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, input, run, variable } from "./runner.js";

/** @type {Record<string, string | undefined>} */
const TARGETS = {
  "Linux X64": "x86_64-unknown-linux-musl",
  "Linux ARM64": "aarch64-unknown-linux-musl",
  "macOS X64": "x86_64-apple-darwin",
  "macOS ARM64": "aarch64-apple-darwin",
  "Windows X64": "x86_64-pc-windows-msvc",
};
const DOWNLOAD_TRIES = 4;

/**
 * Runs bakesheet. Its diagnostics go to the log, and so do its results unless they are captured.
 * @typedef {(args: string[], options?: { captures: boolean }) => { status: number, stdout: string }} Program
 */

/** @param {string} scratch @returns {Promise<Program>} */
export async function findProgram(scratch) {
  const binary = input("binary") || (await download(scratch));
  // PATH comes first, so that a file in the checkout cannot take an installed program's place.
  const commands = [[binary], [path.resolve(binary)]];
  // npm's launcher is a shell script there.
  if (process.platform === "win32") commands.push(["bash", binary]);
  const command = commands.find((command) => run([...command, "--version"]).status === 0);
  if (!command) throw new Failure(`${binary} is not a program that runs here; correct the input 'binary'`);
  return (args, options) => {
    const stdout = options?.captures ? "pipe" : "inherit";
    const ended = run([...command, ...args], { stdio: ["ignore", stdout, "inherit"] });
    return { status: ended.status ?? 2, stdout: ended.stdout };
  };
}

/** Gives the program of a release, once its checksum is right. @param {string} scratch */
async function download(scratch) {
  const machine = `${variable("RUNNER_OS")} ${variable("RUNNER_ARCH")}`;
  const target = TARGETS[machine];
  if (!target) throw new Failure(`there is no release for ${machine}; build bakesheet, and set the input 'binary'`);
  const isWindows = machine.startsWith("Windows");
  const archive = `bakesheet-${target}.${isWindows ? "zip" : "tar.gz"}`;
  const release = releaseUrl();
  const bytes = await fetchFile(`${release}/${archive}`);

  const listed = async () => {
    const lines = String(await fetchFile(`${release}/SHA256SUMS`)).split(/\r?\n/);
    return lines.map((line) => line.split(/ [ *]/)).find(([, file]) => file === archive)?.[0];
  };
  const wanted = input("sha256") || (await listed());
  const found = createHash("sha256").update(bytes).digest("hex");
  if (found !== wanted?.toLowerCase()) {
    const fault = `has the checksum ${found}, but should have ${wanted ?? "one that SHA256SUMS lists"}`;
    throw new Failure(`${release}/${archive} ${fault}; check the inputs 'version' and 'sha256'`);
  }

  fs.writeFileSync(path.join(scratch, archive), bytes);
  // Windows's own tar reads a zip. Git's, which may come first on PATH, does not.
  const tar = isWindows ? path.join(process.env.SystemRoot ?? "", "System32", "tar.exe") : "tar";
  const unpacked = run([tar, "-xf", archive], { cwd: scratch });
  if (unpacked.status !== 0) throw new Failure(`tar cannot unpack ${archive}: ${unpacked.error ?? unpacked.stderr}`);
  return path.join(scratch, `bakesheet-${target}`, isWindows ? "bakesheet.exe" : "bakesheet");
}

function releaseUrl() {
  const repository = process.env.GITHUB_ACTION_REPOSITORY;
  if (!input("releases-url") && !repository) {
    throw new Failure("a local copy of this action has no releases; set the input 'binary' or 'releases-url'");
  }
  const releases = input("releases-url") || `${variable("GITHUB_SERVER_URL")}/${repository}/releases/download`;
  const manifest = fs.readFileSync(new URL("../../Cargo.toml", import.meta.url), "utf8");
  const version = input("version").replace(/^v/, "") || manifest.match(/^version = "(.*)"/m)?.[1];
  return `${releases.replace(/\/$/, "")}/v${version}`;
}

/** @param {string} url */
async function fetchFile(url) {
  for (let tries = 1; ; tries++) {
    const response = await fetch(url).catch(() => undefined);
    if (response?.ok) return Buffer.from(await response.arrayBuffer());
    if (tries === DOWNLOAD_TRIES || (response && response.status < 500)) {
      const cause = response ? `status ${response.status}` : "no answer";
      throw new Failure(`cannot download ${url} (${cause}); check 'version' and 'releases-url', or set 'binary'`);
    }
    await sleep(1000 * tries);
  }
}

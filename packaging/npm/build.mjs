// Writes the npm tarballs: the main package, and one package for each binary. A single binary goes into the main
// package instead, since a package manager would ask the registry for a second one, even if it is given as a file.

import { execFileSync, execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { binaryName, packageName } from "./lib/binary.cjs";

/** @typedef {{ platform: string, arch: string, libc?: string[], binary: string }} Build */

const HERE = fileURLToPath(new URL(".", import.meta.url));
const REPO = path.join(HERE, "..", "..");
/** Node's names for the system and the processor of each Rust target. */
const TARGETS = new Map([
  ["x86_64-unknown-linux-musl", { platform: "linux", arch: "x64" }],
  ["aarch64-unknown-linux-musl", { platform: "linux", arch: "arm64" }],
  ["x86_64-unknown-linux-gnu", { platform: "linux", arch: "x64", libc: ["glibc"] }],
  ["aarch64-unknown-linux-gnu", { platform: "linux", arch: "arm64", libc: ["glibc"] }],
  ["x86_64-apple-darwin", { platform: "darwin", arch: "x64" }],
  ["aarch64-apple-darwin", { platform: "darwin", arch: "arm64" }],
  ["x86_64-pc-windows-msvc", { platform: "win32", arch: "x64" }],
]);

/** @param {string[]} pairs Each is `RUST_TARGET=BINARY`. @returns {Build[]} */
function readBuilds(pairs) {
  /** @type {Build[]} */
  const builds = [];
  for (const pair of pairs) {
    const [, target, binary] = pair.match(/^(.*?)=(.+)$/s) ?? [];
    const system = TARGETS.get(target);
    if (!system)
      throw new Error(`${pair} is not RUST_TARGET=BINARY; the targets are ${[...TARGETS.keys()].join(", ")}`);
    if (!fs.statSync(binary, { throwIfNoEntry: false })?.isFile()) throw new Error(`${binary} is not a file`);
    if (builds.some(({ platform, arch }) => platform === system.platform && arch === system.arch)) {
      throw new Error(`two binaries are for ${packageName(system.platform, system.arch)}; give one`);
    }
    builds.push({ ...system, binary });
  }
  return builds;
}

function readVersion() {
  const tables = fs.readFileSync(path.join(REPO, "Cargo.toml"), "utf8").split(/^(?=\[)/m);
  const version = tables.find((table) => table.startsWith("[package]"))?.match(/^version\s*=\s*"(.+?)"/m)?.[1];
  if (!version) throw new Error("Cargo.toml has no version under [package]");
  return version;
}

/** @param {string} folder @param {object} manifest */
function startPackage(folder, manifest) {
  // npm's trusted publishing refuses a package that does not name the repository that it was built in.
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = process.env;
  const repository = name ? { type: "git", url: `git+${server}/${name}.git` } : undefined;
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "package.json"), `${JSON.stringify({ ...manifest, repository }, null, 2)}\n`);
  fs.copyFileSync(path.join(REPO, "LICENSE"), path.join(folder, "LICENSE"));
}

/** The keys of a package that holds a binary. Yarn must not leave that in a zip file. @param {Build} build */
function machineKeys({ platform, arch, libc }) {
  return { os: [platform], cpu: [arch], libc, preferUnplugged: true };
}

/** Returns the path of the copy. @param {string} folder @param {Build} build */
function copyBinary(folder, { platform, binary }) {
  const copy = path.join(folder, binaryName(platform));
  fs.mkdirSync(folder, { recursive: true });
  fs.copyFileSync(binary, copy);
  // A binary that was passed between CI jobs has lost its mode.
  fs.chmodSync(copy, 0o755);
  return copy;
}

/** @param {string} folder @param {Build} build @param {string} version */
function writePlatformPackage(folder, build, version) {
  const { platform, arch } = build;
  const description = `The bakesheet program for ${platform} on ${arch}. The package "bakesheet" runs it.`;
  startPackage(folder, {
    name: packageName(platform, arch),
    version,
    description,
    license: "MIT",
    ...machineKeys(build),
  });
}

/** @param {string} folder @param {Build[]} builds @param {string} version @param {string} binary */
function writeMainPackage(folder, builds, version, binary) {
  const manifest = JSON.parse(fs.readFileSync(path.join(HERE, "package.json"), "utf8"));
  // Only those that are built: npm would ask the registry for the others, and take whatever has their name.
  const names = builds.map(({ platform, arch }) => packageName(platform, arch)).sort();
  const optionalDependencies = Object.fromEntries(names.map((name) => [name, version]));
  const programKeys = builds.length === 1 ? machineKeys(builds[0]) : { optionalDependencies };
  startPackage(folder, { name: manifest.name, version, ...manifest, ...programKeys });
  for (const name of ["README.md", "lib", "types"]) {
    fs.cpSync(path.join(HERE, name), path.join(folder, name), { recursive: true });
  }
  fs.mkdirSync(path.join(folder, "schemas"));
  for (const kind of ["spec", "palette", "atlas"]) {
    fs.writeFileSync(path.join(folder, "schemas", `${kind}.schema.json`), execFileSync(binary, ["schema", kind]));
  }
}

/** @param {string} binary @param {string} version */
function requireVersion(binary, version) {
  const { stdout, stderr, error } = spawnSync(binary, ["--version"], { encoding: "utf8" });
  const said = error?.message ?? (stdout + stderr).trim();
  if (said !== `bakesheet ${version}`) {
    throw new Error(`Cargo.toml has version ${version}, but this machine's binary gives "${said}"; build it again`);
  }
}

/** @param {string} out @param {Build[]} builds @param {string} scratch */
function writeTarballs(out, builds, scratch) {
  const version = readVersion();
  let ownBinary;
  for (const build of builds) {
    const folder = path.join(scratch, builds.length === 1 ? "main" : `${build.platform}-${build.arch}`);
    const copy = copyBinary(folder, build);
    if (builds.length > 1) writePlatformPackage(folder, build, version);
    if (build.platform === process.platform && build.arch === process.arch) ownBinary = copy;
  }
  if (!ownBinary) throw new Error("the schemas come from the program, so give a binary that runs on this machine too");
  requireVersion(ownBinary, version);
  writeMainPackage(path.join(scratch, "main"), builds, version, ownBinary);

  // On Windows only a shell can start npm. These folders' names need no quotes.
  const folders = fs.readdirSync(scratch).map((folder) => `./${folder}`);
  execSync(`npm pack --loglevel=error --no-update-notifier ${folders.join(" ")}`, { cwd: scratch });
  fs.mkdirSync(out, { recursive: true });
  for (const name of fs.readdirSync(scratch).filter((name) => name.endsWith(".tgz"))) {
    fs.copyFileSync(path.join(scratch, name), path.join(out, name));
    console.log(path.join(out, name));
  }
}

const [out, ...pairs] = process.argv.slice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "bakesheet-npm-"));
try {
  if (pairs.length === 0) throw new Error("usage: node packaging/npm/build.mjs OUT_DIR RUST_TARGET=BINARY...");
  writeTarballs(out, readBuilds(pairs), scratch);
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 2;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}

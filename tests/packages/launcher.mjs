import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BINARY } from "../support.mjs";
import { BUILD, LAUNCHER, MODULES, NpmProject, until } from "./installed.mjs";

const NPX = ["npx", "--no", "--", "bakesheet"];

async function startWatch(t, command) {
  const project = new NpmProject(t);
  project.json("bakesheet.json", { frames: ["coin"] });
  const child = project.start([...command, "watch"]);
  await until(() => child.output.includes("watching"));
  assert.equal(project.watchers().length, 1);
  return { project, child };
}

test("npx passes on arguments, streams and exit codes", (t) => {
  const project = new NpmProject(t);
  const { version } = JSON.parse(project.read("node_modules/bakesheet/package.json"));
  assert.equal(project.exec([...NPX, "--version"]).stdout, `bakesheet ${version}\n`);
  project.json("my $art/bakesheet.json", { frames: ["coin"] });
  project.exec([...NPX, "check", "my $art"], 1);
  project.exec([LAUNCHER, "pack", "my $art"]);
  project.exec([LAUNCHER, "check", "my $art"]);
  assert.match(project.exec([LAUNCHER, "pack", "nowhere"], 2).stderr, /cannot open nowhere/);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"]) {
  test(`${signal} to the launcher leaves nothing running`, async (t) => {
    const { project, child } = await startWatch(t, [LAUNCHER]);
    child.kill(signal);
    assert.equal(await child.ended, signal === "SIGKILL" ? signal : 0);
    await until(() => project.processes().length === 0);
  });

  test(`${signal} to npx leaves nothing running`, async (t) => {
    const { project, child } = await startWatch(t, NPX);
    child.kill(signal);
    await until(() => project.processes().length === 0);
  });
}

test("a watch under npx goes on after it is paused", async (t) => {
  const { project, child } = await startWatch(t, NPX);
  process.kill(-child.pid, "SIGSTOP");
  await sleep(300);
  process.kill(-child.pid, "SIGCONT");
  await sleep(1000);
  assert.equal(project.watchers().length, 1);
});

test("one Ctrl-C reaches the program once", async (t) => {
  const project = new NpmProject(t);
  project.write(
    "counter",
    `#!/usr/bin/env node
    let count = 0;
    process.on("SIGINT", () => count++ || setTimeout(() => process.exit(10 + count), 300));
    setInterval(() => {}, 1000);
    console.log("ready");`,
  );
  fs.chmodSync(project.path("counter"), 0o755);
  const child = project.start([LAUNCHER], { BAKESHEET_BINARY: "counter" });
  await until(() => child.output.includes("ready"));
  process.kill(-child.pid, "SIGINT");
  await sleep(20);
  child.kill("SIGINT");
  assert.equal(await child.ended, 11);
});

test("git can ask for a password on the terminal", (t) => {
  const project = new NpmProject(t);
  project.write("asker", "#!/bin/sh\necho Password: > /dev/tty");
  fs.chmodSync(project.path("asker"), 0o755);
  // `script` gives its command a terminal.
  const command = ["script", "--quiet", "--return", "--command", `'${LAUNCHER}' diff`, "/dev/null"];
  assert.match(project.exec(command, 0, { BAKESHEET_BINARY: "asker" }).stdout, /^Password:/);
});

test("the launcher ends by the signal that killed the program", async (t) => {
  const { project, child } = await startWatch(t, [LAUNCHER]);
  process.kill(project.watchers()[0], "SIGKILL");
  assert.equal(await child.ended, "SIGKILL");
});

test("a package for one machine needs no other package", () => {
  const manifest = JSON.parse(fs.readFileSync(path.join(MODULES, "bakesheet/package.json"), "utf8"));
  assert.deepEqual([manifest.optionalDependencies, manifest.libc], [undefined, ["glibc"]]);
  assert.ok(!fs.existsSync(path.join(MODULES, "@bakesheet")));
});

test("a release has a package for each machine, and explains a missing one", (t) => {
  const project = new NpmProject(t);
  fs.rmSync(project.path("node_modules"));
  project.write("other", "not for this machine");
  const pairs = [`${os.machine()}-unknown-linux-musl=${BINARY}`, "x86_64-apple-darwin=other"];
  const origin = { GITHUB_SERVER_URL: "https://example.com", GITHUB_REPOSITORY: "team/bakesheet" };
  project.exec(["node", BUILD, "out", ...pairs], 0, origin);
  const [main, darwin, linux] = fs.readdirSync(project.path("out")).sort();
  const unpack = (tarball, folder) => {
    fs.mkdirSync(project.path(folder), { recursive: true });
    project.exec(["tar", "-xzf", `out/${tarball}`, "-C", folder, "--strip-components=1"]);
    const { name, repository } = JSON.parse(project.read(`${folder}/package.json`));
    assert.equal(repository.url, "git+https://example.com/team/bakesheet.git");
    return name;
  };
  unpack(main, "node_modules/bakesheet");
  assert.equal(unpack(darwin, "elsewhere"), "@bakesheet/darwin-x64");

  const command = ["node", "node_modules/bakesheet/lib/launcher.cjs", "--version"];
  assert.match(project.exec(command, 2).stderr, /@bakesheet\/linux-\w+, .*not installed.*--omit=optional/s);
  assert.match(project.exec(command, 2, { BAKESHEET_BINARY: "nowhere" }).stderr, /check BAKESHEET_BINARY/);
  project.exec(command, 0, { BAKESHEET_BINARY: BINARY });
  unpack(linux, `node_modules/@bakesheet/linux-${process.arch}`);
  project.exec(command);
});

test("the build refuses wrong arguments, and writes nothing", (t) => {
  const project = new NpmProject(t);
  project.write("old", "#!/bin/sh\necho bakesheet 0.0.0");
  const linux = ["x86_64-unknown-linux-musl=old", "aarch64-unknown-linux-musl=old"];
  for (const [pairs, message] of [
    [[], /usage/],
    [["wasm32-wasip1=old"], /the targets are/],
    [["x86_64-apple-darwin=nowhere"], /not a file/],
    [["x86_64-apple-darwin=old"], /runs on this machine/],
    [[...linux, "x86_64-unknown-linux-gnu=old"], /two binaries/],
    [linux, /bakesheet 0\.0\.0/],
  ]) {
    assert.match(project.exec(["node", BUILD, "out", ...pairs], 2).stderr, message);
  }
  assert.ok(!fs.existsSync(project.path("out")));
});

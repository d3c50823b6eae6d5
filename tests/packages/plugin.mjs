import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { BLUE, GREEN, RED, openPage, solid } from "../support.mjs";
import { NpmProject, VITE, browser, until } from "./installed.mjs";

const SPEC = { out: "../web/public/sheets" };

/** Vite's root is web/. The page's title tells the atlas's frames, and the colour of its first pixel. */
function game(t, { imports = false, flags = [], server = {} } = {}) {
  const project = new NpmProject(t);
  project.json("art/bakesheet.json", imports ? { out: "../packed" } : SPEC);
  project.png("art/source/coin.png", solid(RED));
  project.write(
    "vite.config.js",
    `import bakesheet from "bakesheet/vite";
    const options = { path: "../art", flags: ${JSON.stringify(flags)} };
    export default { root: "web", server: ${JSON.stringify(server)}, plugins: [bakesheet(options)] };`,
  );
  project.write("web/index.html", '<link rel="icon" href="data:,"><script type="module" src="/main.js"></script>');
  const load = imports
    ? 'import atlas from "../packed/sheet.json"; import src from "../packed/sheet.png";'
    : 'const atlas = await (await fetch("/sheets/sheet.json")).json(), src = "/sheets/sheet.png";';
  project.write(
    "web/main.js",
    `${load}
    const context = document.createElement("canvas").getContext("2d");
    context.drawImage(await createImageBitmap(await (await fetch(src)).blob()), 0, 0);
    const color = [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((n) => n.toString(16).padStart(2, 0));
    document.title = Object.keys(atlas.frames) + " #" + color.join("");`,
  );
  return project;
}

/** Vite's client logs that it is connected a moment before or after the page has loaded. */
async function open(t, vite) {
  const page = await browser.newPage();
  t.after(() => page.close());
  page.isConnected = false;
  page.on("request", (request) => request.isNavigationRequest() && (page.isConnected = false));
  page.on("console", (message) => message.text() === "[vite] connected." && (page.isConnected = true));
  await page.goto(vite.url.href);
  return page;
}

async function hasTitle(page, title) {
  await until(async () => (await page.title().catch(() => "")) === title && page.isConnected);
}

async function overlayWith(page, text) {
  const overlay = page.locator("vite-error-overlay", { hasText: text });
  await overlay.waitFor({ state: "attached", timeout: 60_000 });
  return overlay;
}

for (const imports of [false, true]) {
  const outputs = imports ? "imported outputs" : "public outputs";

  test(`vite build packs first: ${outputs}`, async (t) => {
    const project = game(t, { imports });
    project.exec(["node", VITE, "build"]);
    const preview = await project.startVite("preview");
    const page = await openPage(t, browser, preview.url);
    await until(async () => (await page.title()) === `coin ${RED}`);
    assert.deepEqual(project.watchers(), []);
  });

  for (const vite of ["vite", "vite6"]) {
    test(`${vite} build --watch ships each saved drawing: ${outputs}`, async (t) => {
      const project = game(t, { imports });
      project.start(["node", `node_modules/${vite}/bin/vite.js`, "build", "--watch", "--target=esnext"]);
      const built = () => fs.readdirSync(project.path("web/dist"), { recursive: true, withFileTypes: true });
      const ships = (text) => {
        try {
          return built().some(
            (file) => file.isFile() && fs.readFileSync(`${file.parentPath}/${file.name}`).includes(text),
          );
        } catch {
          // Vite empties the folder for each build.
          return false;
        }
      };
      await until(() => ships("coin"));
      // Vite does not say when its watcher is ready.
      // Only the newest drawing counts, so a sheet that is one behind fails.
      let saves = 0;
      await until(async () => {
        const name = `apple${saves++}x`;
        project.png(`art/source/${name}.png`, solid(GREEN));
        const nextSave = Date.now() + 5000;
        await until(() => ships(name) || Date.now() > nextSave);
        return ships(name);
      });
    });
  }

  test(`vite dev reloads after a save, without Vite's own watcher: ${outputs}`, async (t) => {
    const project = game(t, { imports, server: { watch: null } });
    const page = await open(t, await project.startVite());
    await hasTitle(page, `coin ${RED}`);
    project.png("art/source/apple.png", solid(GREEN));
    await hasTitle(page, `apple,coin ${GREEN}`);
  });
}

test("vite build shows warnings, and fails on an error or a denied lint", (t) => {
  const project = game(t);
  project.json("art/bakesheet.json", { ...SPEC, frames: ["gem"] });
  assert.match(project.exec(["node", VITE, "build"]).output, /warning\[unused-source\]/);
  project.write("art/bakesheet.json", '{\n"colums": 3 }');
  assert.match(project.exec(["node", VITE, "build"], 1).output, /unknown key `colums`.*bakesheet\.json:2:1/s);
  const strict = game(t, { flags: ["--deny", "placeholder"] });
  strict.json("art/bakesheet.json", { ...SPEC, frames: ["coin", "gem"] });
  assert.match(strict.exec(["node", VITE, "build"], 1).output, /`gem` has no art yet/);
  assert.ok(!fs.existsSync(strict.path("web/dist")));
});

test("an error shows as text in every tab, until it is fixed", async (t) => {
  const project = game(t);
  const vite = await project.startVite();
  const first = await open(t, vite);
  await hasTitle(first, `coin ${RED}`);
  project.write("art/bakesheet.json", '{\n\n  "<img src=x>": 3 }');
  await overlayWith(first, "<img src=x>");
  const later = await open(t, vite);
  for (const page of [first, later]) {
    const overlay = await overlayWith(page, "unknown key `<img src=x>`");
    assert.equal(await overlay.locator(".file").textContent(), `${project.path("art/bakesheet.json")}:3:3`);
    assert.equal(await overlay.locator("img").count(), 0);
  }
  // This writes no output, and must still clear the overlay.
  project.json("art/bakesheet.json", SPEC);
  for (const page of [first, later]) {
    await page.locator("vite-error-overlay").waitFor({ state: "detached", timeout: 60_000 });
  }
  project.json("art/bakesheet.json", { ...SPEC, frames: ["gem"] });
  await until(() => vite.output.includes("warning[unused-source]"));
});

test("vite dev starts with a broken spec, and recovers", async (t) => {
  const project = game(t, { imports: true });
  project.write("art/bakesheet.json", '{ "colums": 3 }');
  const page = await open(t, await project.startVite());
  await overlayWith(page, "colums");
  project.json("art/bakesheet.json", { out: "../packed" });
  await hasTitle(page, `coin ${RED}`);
});

test("a wrong flag is shown", async (t) => {
  const page = await open(t, await game(t, { flags: ["--nonsense"] }).startVite());
  await overlayWith(page, /--nonsense.*restart Vite/s);
});

test("one watcher runs after it dies and after a restart, and none after Vite is killed", async (t) => {
  const project = game(t);
  const vite = await project.startVite();
  const page = await open(t, vite);
  await hasTitle(page, `coin ${RED}`);
  process.kill(project.watchers()[0], "SIGKILL");
  await until(() => vite.output.includes("was ended by SIGKILL"));
  project.png("art/source/coin.png", solid(GREEN));
  await hasTitle(page, `coin ${GREEN}`);

  const [before] = project.watchers();
  fs.appendFileSync(project.path("vite.config.js"), "\n");
  await until(() => vite.output.includes("server restarted"));
  assert.equal(project.watchers().length, 1);
  assert.notEqual(project.watchers()[0], before);
  vite.url = new URL(vite.output.match(/http:\/\/127\.0\.0\.1:\d+\//g).at(-1));
  const next = await open(t, vite);
  await hasTitle(next, `coin ${GREEN}`);
  project.png("art/source/coin.png", solid(BLUE));
  await hasTitle(next, `coin ${BLUE}`);

  vite.kill("SIGKILL");
  await until(() => project.processes().length === 0);
});

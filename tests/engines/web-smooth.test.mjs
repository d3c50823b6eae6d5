// What `bleed` and `premultiply` do to the edge of a smoothly scaled sprite.
/* global sheet */

import assert from "node:assert/strict";
import { test } from "node:test";
import { CLEAR, Project, launchChromium, paint, snippet } from "../support.mjs";
import { Stage, importMap, pageWith } from "./web-stage.mjs";

const browser = await launchChromium(["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);

/** The sprite is in this team colour, and so is the background. So any other colour is a halo. */
const GOLD = [240, 200, 80];

/** A diamond with a hole. */
function pack(t, settings, color = "#6a6a6a") {
  const project = new Project(t);
  const isInside = (x, y) => [1, 2, 3, 4, 5].includes(Math.abs(x - 8) + Math.abs(y - 8));
  project.png("source/gem.png", paint(16, 16, (x, y) => (isInside(x, y) ? color : CLEAR)));
  project.json("palette.json", { teams: { gold: { body_mid: `#${Buffer.from(GOLD).toString("hex")}` } } });
  project.json("bakesheet.json", { out: "sheets", ...settings });
  project.run("pack");
  return project;
}

/** Runs in the browser. It draws the page enlarged, with the file's own values and linear filtering. */
async function webgl() {
  const { meta } = await (await fetch("sheets/sheet.json")).json();
  const file = await (await fetch(`sheets/${meta.pages[0].variants.gold}`)).blob();
  const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 128 });
  const gl = canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true });
  const program = gl.createProgram();
  const sources = {
    VERTEX_SHADER: `out vec2 at;
      void main() { at = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(at * 2.0 - 1.0, 0, 1); }`,
    FRAGMENT_SHADER: `precision highp float; uniform sampler2D page; in vec2 at; out vec4 color;
      void main() { color = texture(page, at); }`,
  };
  for (const [kind, source] of Object.entries(sources)) {
    const shader = gl.createShader(gl[kind]);
    gl.shaderSource(shader, `#version 300 es\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  const image = await createImageBitmap(file, { premultiplyAlpha: "none" });
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.enable(gl.BLEND);
  gl.blendFunc(meta.premultiplied ? gl.ONE : gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  return {
    draw(background) {
      gl.clearColor(...background.map((channel) => channel / 255), 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    },
    picture: () => canvas.toDataURL(),
  };
}

/** Runs in the browser, after the manual's snippet. */
async function pixi() {
  const { Application, Sprite } = await import("pixi.js");
  const app = new Application();
  await app.init({ preference: "webgl", width: 128, height: 128, autoStart: false });
  app.stage.addChild(new Sprite({ texture: sheet.textures.gem, scale: 8 }));
  return {
    draw: (background) => void (app.renderer.background.color = background.map((channel) => channel / 255)),
    picture() {
      app.render();
      return app.canvas.toDataURL();
    },
  };
}

/** By how much the red of the worst pixel differs from the background's, from 0 to 255. */
async function halo(t, project, html) {
  const stage = await Stage.open(t, browser, project, html, () => [0, 0]);
  const reds = async (background) => {
    await stage.call("draw", background);
    return (await stage.picture()).data.filter((_, at) => at % 4 === 0);
  };
  assert.ok(new Set(await reds([0, 0, 0])).size > 16, "the sprite is drawn, with a smooth edge");
  return Math.max(...(await reds(GOLD)).map((red) => Math.abs(GOLD[0] - red)));
}

const plainWebgl = pageWith("", "", webgl);
const SOFT = "#f0c85080";

test("with straight alpha, a smoothly scaled sprite has a dark halo", async (t) => {
  // Halfway to a clear pixel, half of a half-black colour is blended in: a quarter of 240.
  assert.ok((await halo(t, pack(t, {}), plainWebgl)) > 50);
});

for (const key of ["bleed", "premultiply"]) {
  test(`with ${key}, it has none`, async (t) => {
    assert.ok((await halo(t, pack(t, { [key]: true }), plainWebgl)) <= 2);
    assert.ok((await halo(t, pack(t, { [key]: true }, SOFT), plainWebgl)) <= 2);
  });
}

test("PixiJS needs neither, and must be told of premultiply", async (t) => {
  const told = pageWith(importMap("pixi.js", "pixi.js/dist/pixi.min.mjs"), snippet("pixi#Smooth filtering"), pixi);
  const untold = told.replace("data: { textureOptions }", "");
  const premultiplied = pack(t, { premultiply: true, exports: ["pixi"] }, SOFT);
  assert.ok((await halo(t, pack(t, { exports: ["pixi"] }, SOFT), untold)) <= 2);
  assert.ok((await halo(t, premultiplied, told)) <= 2);
  assert.ok((await halo(t, premultiplied, untold)) > 50);
});

// The WebGL shaders of docs/shaders.md must draw the baked sheets' exact pixels.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { BLUE, CLEAR, GREY, Project, RED, REPO, assertSamePicture, launchChromium, paint } from "../support.mjs";

const browser = await launchChromium(["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);
const PAGE = fs.readFileSync(path.join(REPO, "docs/shaders.md"), "utf8");
const SHADERS = [...PAGE.matchAll(/^```glsl\n(.*?)^```/gms)].map((found) => found[1]);

/** Runs in the browser. `images` are the sheet and the table, in base64. */
async function drawInWebGl({ shader, images, row }) {
  const blobs = await Promise.all(images.map(async (text) => (await fetch(`data:image/png;base64,${text}`)).blob()));
  const exact = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
  const bitmaps = await Promise.all(blobs.map((blob) => globalThis.createImageBitmap(blob, exact)));
  const { width, height } = bitmaps[0];
  const gl = new globalThis.OffscreenCanvas(width, height).getContext("webgl2", {
    premultipliedAlpha: false,
    antialias: false,
  });
  const corners = `#version 300 es
    out vec2 uv;
    void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); }`;
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, corners],
    [gl.FRAGMENT_SHADER, shader],
  ]) {
    const stage = gl.createShader(kind);
    gl.shaderSource(stage, source);
    gl.compileShader(stage);
    if (!gl.getShaderParameter(stage, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(stage));
    gl.attachShader(program, stage);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  for (const [unit, name] of ["sheet", "table"].entries()) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmaps[unit]);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  }
  gl.uniform1i(gl.getUniformLocation(program, "row"), row);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  const pixels = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return { width, height, data: [...pixels] };
}

for (const index of [false, true]) {
  test(`the shader for ${index ? "an index sheet" : "the base sheet"} draws every team exactly`, async (t) => {
    const project = new Project(t);
    const colors = [GREY, "#6a6a6a33", "#6a6a6b", "#3a3a3a", "#000000", CLEAR, RED];
    for (const name of ["unit", "rock"])
      project.png(
        `source/${name}.png`,
        paint(16, 16, (x, y) => colors[(x + 3 * y) % 7]),
      );
    const frames = ["unit", { name: "rock", team: !index }, { name: "wanted", team: true }];
    project.json("bakesheet.json", { columns: 2, frames, exports: [{ format: "lut", index }] });
    const teams = { red: { body_mid: RED, body_dark: GREY }, blue: { body_mid: BLUE } };
    project.json("palette.json", { teams, variants: { night: { map: { "#000000": "#101040" } } } });
    project.run("pack");
    const rows = JSON.parse(project.read("sheet.json")).meta.lut;
    assert.deepEqual(rows, ["base", "red", "blue", "night"]);

    const page = await browser.newPage();
    const images = [index ? "sheet.index.png" : "sheet.png", "sheet.lut.png"].map((file) =>
      project.read(file).toString("base64"),
    );
    for (const [row, name] of rows.entries()) {
      const drawn = await page.evaluate(drawInWebGl, { shader: SHADERS[Number(index)], images, row });
      const baked = PNG.sync.read(project.read(row === 0 ? "sheet.png" : `sheet.${name}.png`));
      assertSamePicture({ ...drawn, data: Buffer.from(drawn.data) }, baked, `lut ${name}`);
    }
  });
}

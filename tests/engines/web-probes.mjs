// These run in the browser, each after its engine's snippet and with that snippet's variables in scope.
// Each stops the engine's clock, and returns the probe that web-stage.mjs describes.
/* global STAGE, SHEET, PREFIXED, BABYLON */
/* global app, load, still, play, nest, soldier, game, engine, scene, camera, manager, map, image, atlas */

export async function pixi() {
  app.stop();
  app.renderer.resize(STAGE.side, STAGE.side);
  app.renderer.background.color = STAGE.color;
  let shown;
  const show = (sprite) => {
    app.stage.removeChildren();
    shown = app.stage.addChild(sprite);
    shown.position.set(STAGE.side / 2);
    shown.scale.set(STAGE.zoom);
    shown.autoUpdate = false;
    shown.gotoAndPlay?.(0);
  };
  const pages = (team) => load(`sheets/${SHEET}${team ? `.${team}` : ""}.pixi.json`);
  const named = (team, name) => (team && PREFIXED ? `${team}/${name}` : name);
  return {
    own: (index) => show([nest, soldier][index]),
    still: async (team, name) => show(still(await pages(team), named(team, name))),
    play: async (team, name) => show(play(await pages(team), named(team, name))),
    advance: (ms) => shown.update({ deltaTime: (ms * 60) / 1000 }),
    picture() {
      app.render();
      return app.canvas.toDataURL();
    },
  };
}

/** For the snippets of both `phaser` and `aseprite`. */
export async function phaser() {
  while (!game.scene.scenes[0]?.children?.length) await new Promise(requestAnimationFrame);
  const [stage] = game.scene.scenes;
  const own = [...stage.children.list];
  const isAseprite = game.textures.exists("red");
  const key = (team) => (isAseprite ? (team ?? "base") : SHEET + (team ? `.${team}` : ""));
  for (const team of [null, "blue"]) {
    const stem = SHEET + (team ? `.${team}` : "");
    if (isAseprite) stage.load.aseprite(key(team), `${stem}.png`, `${stem}.aseprite.json`);
    else stage.load.multiatlas(stem, `${stem}.phaser.json`).animation(`${stem} anims`, `${stem}.phaser-anims.json`);
  }
  await new Promise((done) => stage.load.once("complete", done).start());
  game.loop.stop();
  game.scale.resize(STAGE.side, STAGE.side);
  stage.cameras.main.setBackgroundColor(STAGE.color);
  let shown;
  const show = (sprite) => {
    stage.children.each((child) => child.setVisible(child === sprite));
    shown = sprite.setPosition(STAGE.side / 2).setScale(STAGE.zoom);
    if (shown.anims?.isPlaying) shown.anims.restart();
  };
  return {
    own: (index) => show(own[index]),
    still: (team, name) => show(stage.add.image(0, 0, key(team), name)),
    play(team, name) {
      const sprite = stage.add.sprite(0, 0);
      if (!isAseprite) return show(sprite.play(`${key(team)}/${name}`));
      stage.anims.createFromAseprite(key(team), undefined, sprite);
      const tag = stage.cache.json.get(key(team)).meta.frameTags.find((tag) => tag.name === name);
      return show(sprite.play({ key: name, repeat: tag.repeat ? Number(tag.repeat) - 1 : -1 }));
    },
    advance(ms) {
      for (let tick = 0; tick < 10; tick++) shown.anims.update(0, ms / 10);
    },
    picture() {
      game.renderer.preRender();
      game.scene.render(game.renderer);
      game.renderer.postRender();
      return game.canvas.toDataURL();
    },
  };
}

export async function babylon() {
  engine.stopRenderLoop();
  engine.setSize(STAGE.side, STAGE.side);
  scene.clearColor = BABYLON.Color4.FromHexString(`${STAGE.color}ff`);
  const half = STAGE.side / STAGE.zoom / 2;
  camera.mode = BABYLON.Camera.ORTHOGRAPHIC_CAMERA;
  Object.assign(camera, { orthoLeft: -half, orthoRight: half, orthoBottom: -half, orthoTop: half });
  await scene.whenReadyAsync();
  const [plane] = scene.meshes;
  const render = (ms) => {
    engine.getDeltaTime = () => ms;
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  };
  const textures = new Map([[image, manager.texture]]);
  const show = async (team, sprite) => {
    const url = `sheets/${team ? atlas.meta.variants[team] : atlas.meta.image}`;
    const { samplingMode } = manager.texture;
    if (!textures.has(url)) textures.set(url, new BABYLON.Texture(url, scene, true, false, samplingMode));
    manager.texture = textures.get(url);
    plane.isVisible = false;
    manager.sprites.splice(0, Infinity, sprite);
    sprite.position.setAll(0);
    await scene.whenReadyAsync();
  };
  return {
    own(index) {
      if (index === 1) soldier.playAnimation(soldier.fromIndex, soldier.toIndex, soldier.loopAnimation, soldier.delay);
      return show("red", [nest, soldier][index]);
    },
    still: (team, name) => show(team, still(name)),
    play: (team, name) => show(team, play(name)),
    /** Shows the map's cell that the snippet set, after putting another frame there if one is named. */
    cell(name) {
      manager.sprites.length = 0;
      plane.isVisible = true;
      const index = map.getTileIdxByName(name ?? "floor");
      const { w, h } = atlas.frames[index].frame;
      if (name) map.changeTiles(0, new BABYLON.Vector2(1, 1), index);
      plane.scaling.set(4 * w, 4 * h, 1);
      map.position.set(w / 2, h / 2, 1);
      // Only that cell is in view, and the rest of the stage stays clear.
      const [width, height] = [w, h].map((side) => (side * STAGE.zoom) / STAGE.side);
      camera.viewport = new BABYLON.Viewport((1 - width) / 2, (1 - height) / 2, width, height);
      Object.assign(camera, { orthoLeft: -w / 2, orthoRight: w / 2, orthoBottom: -h / 2, orthoTop: h / 2 });
      return scene.whenReadyAsync();
    },
    advance(ms) {
      const ticks = Math.ceil(ms / 4);
      for (let tick = 0; tick < ticks; tick++) render(ms / ticks);
    },
    picture() {
      render(0);
      return engine.getRenderingCanvas().toDataURL();
    },
  };
}

export async function css() {
  const own = [...document.querySelectorAll("span")];
  document.body.style.background = STAGE.color;
  let shown;
  const show = async (sprite) => {
    shown = sprite;
    document.body.querySelectorAll("span").forEach((span) => span.remove());
    document.body.append(sprite);
    sprite.style.cssText = `position: absolute; scale: ${STAGE.zoom}`;
    sprite.getAnimations().forEach((animation) => Object.assign(animation, { playbackRate: 0, currentTime: 0 }));
    const loading = new Image();
    loading.src = getComputedStyle(sprite).backgroundImage.slice('url("'.length, -'")'.length);
    await loading.decode();
    place();
  };
  const place = () => {
    const [left, top] = getComputedStyle(shown).transformOrigin.split(" ").map((at) => STAGE.side / 2 - parseFloat(at));
    Object.assign(shown.style, { left: `${left}px`, top: `${top}px` });
  };
  const span = (team, name) => {
    const className = `${SHEET} ${SHEET}-${name.replaceAll(" ", "-")} ${team ? `${SHEET}--${team}` : ""}`;
    return Object.assign(document.createElement("span"), { className });
  };
  return {
    own: (index) => show(own[index]),
    still: (team, name) => show(span(team, name)),
    play: (team, name) => show(span(team, `anim-${name}`)),
    advance(ms) {
      shown.getAnimations().forEach((animation) => (animation.currentTime += ms));
      place();
    },
  };
}

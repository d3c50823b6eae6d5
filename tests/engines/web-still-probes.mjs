// Probes for the snippets that show one frame or panel. Like those of web-probes.mjs, they run in the browser.
/* global STAGE, app, red, game, NineSliceSprite */

export async function pixi() {
  app.stop();
  app.renderer.resize(STAGE.side, STAGE.side);
  app.renderer.background.color = STAGE.color;
  const { Sprite } = await import("pixi.js");
  const show = (sprite) => {
    app.stage.removeChildren();
    app.stage.addChild(sprite);
  };
  return {
    panel: (name, [width, height]) => show(new NineSliceSprite({ texture: red.textures[name], width, height })),
    still(_, name) {
      const centre = STAGE.side / 2;
      show(new Sprite({ texture: red.textures[name], x: centre, y: centre, scale: STAGE.zoom }));
    },
    picture() {
      app.render();
      return app.canvas.toDataURL();
    },
  };
}

export async function phaser() {
  while (!game.scene.scenes[0]?.children?.length) await new Promise(requestAnimationFrame);
  const [stage] = game.scene.scenes;
  game.loop.stop();
  game.scale.resize(STAGE.side, STAGE.side);
  stage.cameras.main.setBackgroundColor(STAGE.color);
  const show = (sprite) => void stage.children.each((child) => child.setVisible(child === sprite));
  return {
    panel: (name, size) => show(stage.add.nineslice(0, 0, "red", name, ...size).setOrigin(0)),
    still: (_, name) => show(stage.add.image(STAGE.side / 2, STAGE.side / 2, "red", name).setScale(STAGE.zoom)),
    picture() {
      game.renderer.preRender();
      game.scene.render(game.renderer);
      game.renderer.postRender();
      return game.canvas.toDataURL();
    },
  };
}

export async function css() {
  const panel = document.querySelector("div");
  document.body.style.cssText = `margin: 0; display: flex; background: ${STAGE.color}`;
  const decoded = () => {
    const src = getComputedStyle(panel).borderImageSource.slice('url("'.length, -'")'.length);
    return Object.assign(new Image(), { src }).decode();
  };
  await decoded();
  return {
    panel(name, [width, height]) {
      panel.classList.replace(panel.classList.item(panel.classList.length - 1), `sheet-${name.replaceAll(" ", "-")}`);
      panel.style.cssText = `width: ${width}px; height: ${height}px`;
      return decoded();
    },
  };
}

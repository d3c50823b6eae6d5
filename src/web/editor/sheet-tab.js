// The whole sheet: new images and frames, cutting, exports, and paint on the sheet.

import { button, wrappingMenu } from "../common/controls.js";
import { element } from "../common/dom.js";
import { quietText } from "../preview/panel.js";
import { Form, captioned, field, fileButton, group, numberInput, submitRow, textInput } from "./form.js";

/** @import { Chosen } from "./chosen.js" */
/** @import { Cutter } from "./cutter.js" */
/** @import { Drops } from "./drops.js" */
/** @import { Saver } from "./saver.js" */

/** @type {Record<string, string | undefined>} What an artist calls each export. */
const EXPORT_TITLES = {
  aseprite: "Aseprite JSON",
  babylon: "Babylon.js",
  bevy: "Bevy",
  css: "CSS",
  defold: "Defold",
  frames: "Loose PNGs",
  gif: "GIFs",
  godot: "Godot",
  libgdx: "libGDX",
  love: "LÖVE",
  lut: "Palette shaders",
  phaser: "Phaser",
  pixelroot32: "PixelRoot32",
  pixi: "PixiJS",
  sparrow: "Starling, HaxeFlixel",
  strips: "GameMaker strips",
  template: "Your own format",
  texturepacker: "TexturePacker",
  tiled: "Tiled",
  tpsheet: "Unity",
  typescript: "TypeScript",
};

/**
 * @param {Saver} saver @param {string | undefined} sheet
 * @param {() => string[]} frames Those that were painted, if that cannot be told from the sheet.
 */
export function takePaintButton(saver, sheet, text = "Take the paint", frames = () => /** @type {string[]} */ ([])) {
  const control = button(text, () => {
    const adopt = frames();
    saver.save({ label: "Take the paint", action: () => ({ adopt }), control, ...(sheet ? { sheet } : {}) });
  });
  return control;
}

export class SheetTab {
  node = element("div");
  #saver;
  #cutter;
  #images;
  #exports;

  /** @param {Saver} saver @param {Drops} drops @param {Cutter} cutter @param {() => Chosen | undefined} chosen */
  constructor(saver, drops, cutter, chosen) {
    this.#saver = saver;
    this.#cutter = cutter;
    this.#images = new Form(saver);
    this.#exports = new Form(saver);
    const add = fileButton("Add images…", (files) => drops.take(files, undefined, add), true);
    const [input, count] = [textInput("Name of the new frame", "Name"), numberInput("How many", 1, 1000)];
    count.value = "1";
    const declare = submitRow([input, captioned("×", count)], "Add frame", async (control) => {
      const [name, many] = [input.value.trim(), count.validity.valid ? count.valueAsNumber : 1];
      if (!(await this.#images.save([`Add ${name}`, { new_frames: { name, count: many } }], control))) return;
      input.value = "";
      chosen()?.reveal([many > 1 ? `${name}_0` : name]);
    });
    const onlyChosen = takePaintButton(saver, undefined, "Only of the chosen frames", () => chosen()?.frames ?? []);
    this.node.append(
      group("Images", field(add, quietText("Or drop them on the page.")), this.#images.node),
      group("A frame to draw later", declare),
      group("Exports", this.#exports.node),
      group(
        "Paint on the sheet",
        quietText("You can draw on the sheet's own PNG, and keep that as your art."),
        field(takePaintButton(saver, undefined), onlyChosen),
      ),
    );
  }

  update() {
    const { images = [], exports = [] } = this.#saver.details ?? {};
    this.#images.show(images, () => (images.length > 0 ? [this.#cutRow(images)] : []));
    // A template needs a file of its own, so it can only be turned off here.
    const formats = exports.filter(([format, isWanted]) => format !== "template" || isWanted).map(([format]) => format);
    this.#exports.show(formats, () => [this.#exportList(formats)]);
  }

  /** @param {string[]} images */
  #cutRow(images) {
    const { node, select, mark } = wrappingMenu("Image to cut");
    for (const file of images) select.append(new Option(file, file));
    mark(0);
    return submitRow([node], "Cut…", (control) => this.#cutter.open({ file: select.value }, control));
  }

  /** @param {string[]} formats */
  #exportList(formats) {
    const title = (/** @type {string} */ format) => EXPORT_TITLES[format] ?? format;
    const boxes = [...formats]
      .sort((a, b) => title(a).localeCompare(title(b), "en"))
      .map((format) =>
        this.#exports.checkbox(
          title(format),
          () => this.#saver.details?.exports.some(([own, isWanted]) => own === format && isWanted) ?? false,
          (isOn) => [`${isOn ? "Export" : "Stop exporting"} ${title(format)}`, { export: { format, is_wanted: isOn } }],
        ),
      );
    return element("div", { class: "exports" }, ...boxes);
  }
}

// Takes images that are dropped on a frame, or anywhere else on the page.

import { element, setText } from "../common/dom.js";

/** @import { Cutter } from "./cutter.js" */
/** @import { Saver } from "./saver.js" */

export class Drops {
  hint = element("p", { class: "drop-hint", hidden: "" });
  /** @type {(event: MouseEvent) => string | undefined} The frame of the sheet that is under the pointer. */
  frameAt = () => undefined;
  /** @type {() => Iterable<string>} */
  frameNames = () => [];
  /** @type {(frame: string) => void} Is told which frame an image is for, or may have become. */
  onTaken = () => {};
  /** @type {[Element, () => string][]} */
  #targets = [];
  #saver;
  #cutter;

  /** @param {Saver} saver @param {Cutter} cutter */
  constructor(saver, cutter) {
    this.#saver = saver;
    this.#cutter = cutter;
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Without this, the browser would leave the page to show the file.
      event.preventDefault();
      const frame = this.#frameUnder(event);
      setText(this.hint, frame ? `Drop to make this the drawing of ${frame}` : "Drop to add to the sheet");
      this.hint.hidden = false;
    });
    addEventListener("dragleave", () => (this.hint.hidden = true));
    addEventListener("drop", (event) => {
      this.hint.hidden = true;
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.take([...event.dataTransfer.files], this.#frameUnder(event));
    });
  }

  /** @param {Element} node @param {() => string} frame The one that it shows. */
  addTarget(node, frame) {
    this.#targets.push([node, frame]);
  }

  /**
   * It stops at the first file that is refused, so that the reason stays in sight.
   * @param {File[]} files @param {string | undefined} target @param {Element} [control]
   */
  async take(files, target, control) {
    if (this.#saver.status.draft) return this.#saver.refuse([{ message: "start the project first" }]);
    /** @type {string[]} */
    const replaced = [];
    for (const upload of files) {
      const [file, stem] = [upload.name, upload.name.replace(/\.[^.]*$/, "")];
      const frame = (files.length === 1 && target) || this.#frameInFolder(stem);
      const action = () => ({ edit: { image: { file, is_upload: true, frame } } });
      const reasons = await this.#saver.save({
        label: frame ? `Draw ${frame}` : `Add ${file}`,
        action,
        upload,
        replaced,
        control,
      });
      const isNew = !frame && ![...this.frameNames()].includes(stem);
      if (reasons.length === 0) this.onTaken(frame ?? stem);
      else if (isNew && reasons[0].code === "wrong-size") await this.#cutter.open({ file, upload }, control);
      else return;
    }
  }

  /** Several files are each taken by their own name, wherever they are dropped. @param {DragEvent} event */
  #frameUnder(event) {
    if ((event.dataTransfer?.items.length ?? 0) > 1) return undefined;
    const target = this.#targets.find(([node]) => event.target instanceof Node && node.contains(event.target));
    return target ? target[1]() : this.frameAt(event);
  }

  /**
   * A browser tells no folder, so `worker.png` is for `ants/worker` if no other frame has that name.
   * @param {string} stem
   */
  #frameInFolder(stem) {
    const alike = [...this.frameNames()].filter((name) => name === stem || name.endsWith(`/${stem}`));
    return alike.length === 1 && alike[0] !== stem ? alike[0] : undefined;
  }
}

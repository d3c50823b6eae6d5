// The chosen frame: its marks and its drawing. With several frames chosen, also a new animation.

import { button } from "../common/controls.js";
import { element, setText, setVariables } from "../common/dom.js";
import { checkbox, counted, quietText } from "../preview/panel.js";
import { Form, captioned, field, fileButton, group, numberInput, submitRow, textInput } from "./form.js";
import { MARK_TYPES, marksOf, valueOf } from "./marks.js";
import { Stage } from "./stage.js";

/** @import { State } from "../preview/state.js" */
/** @import { Chosen } from "./chosen.js" */
/** @import { Cutter } from "./cutter.js" */
/** @import { Drops } from "./drops.js" */
/** @import { LabelledEdit } from "./form.js" */
/** @import { Mark, MarkKind } from "./marks.js" */
/** @import { Saver } from "./saver.js" */

const MOST_THUMBNAILS = 40;
const FARTHEST = 16_384;

/** @param {string} name @param {(name: string) => boolean} isTaken */
export function freeName(name, isTaken) {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name}_${number}`;
  return free;
}

/** What the frames' names start with: `hero_run` for `hero_run_0` and `hero_run_1`. @param {string[]} frames */
function commonStart(frames) {
  let start = frames[0] ?? "";
  while (!frames.every((frame) => frame.startsWith(start))) start = start.slice(0, -1);
  return start.replace(/[\d_\-/ ]+$/, "") || "animation";
}

export class FrameTab {
  node = element("div");
  #title = element("h2", { class: "name" });
  #source = element("p", { class: "quiet" });
  #single = element("div");
  #activeTitle = "";
  /** @type {HTMLInputElement[]} */
  #numberInputs = [];
  #several = checkbox("Choose several", false, () => {
    this.#chosen.addsFrames = this.#several.input.checked;
    this.#chosen.chooseFrames(this.#chosen.addsFrames ? this.#chosen.frames : this.#chosen.frames.slice(-1));
  });
  #state;
  #chosen;
  #saver;
  #stage;
  #forms;
  #cut;

  /**
   * @param {State} state @param {Chosen} chosen @param {Saver} saver @param {Drops} drops
   * @param {Cutter} cutter
   */
  constructor(state, chosen, saver, drops, cutter) {
    this.#state = state;
    this.#chosen = chosen;
    this.#saver = saver;
    this.#stage = new Stage(state);
    const [list, marks, adding] = [new Form(saver), new Form(saver), new Form(saver)];
    this.#forms = { list, marks, adding };
    this.#stage.onPick = (title) => this.#activate(title);
    this.#stage.onMove = (numbers) => this.#numberInputs.forEach((input, at) => (input.value = `${numbers[at]}`));
    this.#stage.onDrop = (mark, gesture) =>
      marks.save(this.#edit("Move", mark, valueOf(mark.kind, mark.numbers)), this.#stage.node, gesture);
    drops.addTarget(this.#stage.node, () => chosen.frame);
    const choose = fileButton("Replace the drawing…", (files) => drops.take(files, chosen.frame, choose));
    const file = () => state.build.frameInfo.get(chosen.frame)?.files[0] ?? "";
    this.#cut = button("Cut…", () => cutter.open({ file: file() }, choose));
    const steps = [-1, 1].map((by) =>
      button(by < 0 ? "‹" : "›", () => this.#step(by), { "aria-label": by < 0 ? "Previous frame" : "Next frame" }),
    );
    this.#single.append(
      field(this.#title, ...steps),
      this.#stage.node,
      marks.node,
      adding.node,
      group("Drawing", this.#source, field(choose, this.#cut)),
    );
    this.node.append(field(this.#several.node, this.#stage.zoom.node), list.node, this.#single);
  }

  update() {
    const [{ build }, { frame, frames, scope, addsFrames }] = [this.#state, this.#chosen];
    this.#several.input.checked = addsFrames;
    this.#forms.list.show(addsFrames || frames.length > 1 ? frames : null, () => this.#chosenList());
    this.#single.hidden = !frame;
    if (!frame) return;
    const marks = marksOf(build, frame);
    const active = marks.find(({ title }) => title === this.#activeTitle) ?? marks.at(0);
    const anims = [...build.sheet.anims].filter(([, anim]) => anim.frames.includes(frame)).map(([name]) => name);
    const { files = [], isPlaceholder } = build.frameInfo.get(frame) ?? {};
    const paths = files.map((file) => build.sourceFolder + file).join(" + ");
    setText(this.#title, frame);
    this.#cut.hidden = files.length !== 1;
    setText(this.#source, isPlaceholder ? "Not drawn yet. Drop your image on the frame." : paths);
    this.#stage.show(
      frame,
      this.#targets().filter((other) => other !== frame),
      marks,
      active,
      this.#saver.isBusy,
    );
    const titles = marks.map(({ title, color }) => [title, color]);
    this.#forms.marks.show([frames, scope, anims, titles, active?.title], () =>
      this.#markControls(marks, active, anims),
    );
    const missing = ["pivot", "nine_slice"].filter((kind) => marks.every((mark) => mark.kind !== kind));
    this.#forms.adding.show(missing, () => this.#addControls(missing));
  }

  /** The frames that get a change to a mark. */
  #targets() {
    const { frames, scope } = this.#chosen;
    return frames.length > 1 ? frames : [...new Set(this.#state.build.sheet.anims.get(scope)?.frames ?? frames)];
  }

  /**
   * @param {string} verb @param {Pick<Mark, "kind" | "name" | "title">} mark @param {unknown} value
   * @returns {LabelledEdit}
   */
  #edit(verb, { kind, name, title }, value) {
    const frames = this.#targets();
    const whose = frames.length > 1 ? counted(frames.length, "frame") : frames[0];
    const label = `${verb} the ${title[0].toLowerCase()}${title.slice(1)} of ${whose}`;
    return [label, { mark: { frames, kind, name, value } }];
  }

  /** @param {string} title */
  #activate(title) {
    this.#activeTitle = title;
    this.update();
  }

  /** Goes through the animation that changes are for, or else through the sheet. @param {number} by */
  #step(by) {
    const all = this.#chosen.scope ? this.#targets() : [...this.#state.build.sheet.frames.keys()];
    this.#chosen.reveal([all[(all.indexOf(this.#chosen.frame) + by + all.length) % all.length]]);
  }

  #chosenList() {
    const [{ frames, addsFrames }, form] = [this.#chosen, this.#forms.list];
    if (!addsFrames && frames.length < 2) return [];
    if (frames.length === 0) return [quietText("Click frames on the sheet, in the order in which they play.")];
    const strip = element("div", { class: "strip" });
    form.onUpdate(() => {
      const cell = (/** @type {string} */ title) =>
        element("span", { class: "checker", title }, this.#chosen.thumbnail(title));
      strip.replaceChildren(...frames.slice(0, MOST_THUMBNAILS).map(cell));
    });
    const suggestion = freeName(commonStart(frames), (name) => this.#state.build.sheet.anims.has(name));
    const input = textInput("Name of the new animation", suggestion);
    const make = submitRow([input], "Make animation", async (control) => {
      const name = input.value.trim() || suggestion;
      if (await form.save([`Make ${name}`, { anim: { name, change: { new: frames } } }], control)) {
        this.#chosen.frames = frames.slice(0, 1);
        this.#chosen.chooseAnim(name);
      }
    });
    return [group(`${counted(frames.length, "frame")} chosen`, strip, make)];
  }

  /** @param {Mark[]} marks @param {Mark | undefined} active @param {string[]} anims Those that play the frame. */
  #markControls(marks, active, anims) {
    const [{ frames, frame }, form] = [this.#chosen, this.#forms.marks];
    const options = [new Option(frames.length > 1 ? `the ${frames.length} chosen frames` : "this frame", "")];
    if (frames.length === 1) options.push(...anims.map((anim) => new Option(`all of ${anim}`, anim)));
    const scope = element("select", { "aria-label": "Changes are for" }, ...options);
    scope.value = frames.length > 1 ? "" : this.#chosen.scope;
    scope.addEventListener("change", () => {
      this.#chosen.scope = scope.value;
      this.update();
    });
    const scopeRow = frames.length > 1 || anims.length > 0 ? field(captioned("Changes are for", scope)) : "";
    this.#numberInputs = [];
    if (!active) return [scopeRow];

    const chips = marks.map(({ title, color }) => {
      const chip = button(title, () => this.#activate(title), {
        class: "shape-label",
        "aria-pressed": `${title === active.title}`,
      });
      setVariables(chip, { shape: color });
      return chip;
    });
    const saved = () => marksOf(this.#state.build, frame).find(({ title }) => title === active.title)?.numbers ?? [];
    const typed = () =>
      valueOf(
        active.kind,
        this.#numberInputs.map((input) => input.valueAsNumber),
      );
    const { fields } = MARK_TYPES[active.kind];
    this.#numberInputs = fields.map((name, at) => {
      const least = active.kind === "nine_slice" ? 0 : at > 1 ? 1 : -FARTHEST;
      const input = numberInput(name, least, FARTHEST);
      return form.bind(
        input,
        () => saved()[at] ?? "",
        () => this.#edit("Move", active, typed()),
      );
    });
    const removal = `Remove ${active.title}`;
    const remove = form.button("×", () => this.#edit("Remove", active, null), {
      "aria-label": removal,
      title: removal,
    });
    const numbers = field(...fields.map((name, at) => captioned(name, this.#numberInputs[at])), remove);
    numbers.classList.add("numbers");
    const places = active.kind === "pivot" ? Object.entries({ Centre: [0.5, 0.5], Feet: [0.5, 1] }) : [];
    const actions = places.map(([text, shares]) => form.button(text, () => this.#edit("Move", active, shares)));
    if (this.#targets().length > 1) {
      actions.unshift(form.button("Give to all", () => this.#edit("Copy", active, valueOf(active.kind, saved()))));
    }
    return [field(...chips), scopeRow, numbers, field(...actions)];
  }

  /** @param {string[]} missing The kinds of which a frame has only one, and this frame has none. */
  #addControls(missing) {
    const input = textInput("Name of the new box or point", "Name, such as hit");
    /** @type {(text: string, kind: MarkKind, usualName: string, place: (w: number, h: number) => number[]) => Node} */
    const add = (text, kind, usualName, place) => {
      const node = button(
        `+ ${text}`,
        async () => {
          const [{ build }, { frame }] = [this.#state, this.#chosen];
          const isTaken = (/** @type {string} */ name) => marksOf(build, frame).some((mark) => mark.name === name);
          const name = usualName && freeName(input.value.trim() || usualName, isTaken);
          const title = (this.#activeTitle = name ? `${text} ${name}` : text);
          const { w, h } = build.sheet.sizeOf([frame]);
          if (!(await this.#forms.adding.save(this.#edit("Add", { kind, name, title }, place(w, h)), node))) return;
          input.value = "";
          this.#stage.node.scrollIntoView({ block: "nearest" });
        },
        { "aria-label": `Add ${text.toLowerCase()}` },
      );
      return node;
    };
    const [half, quarter] = [2, 4].map((parts) => (/** @type {number} */ side) => Math.floor(side / parts));
    const single = [
      missing.includes("pivot") ? add("Pivot", "pivot", "", () => [0.5, 1]) : "",
      missing.includes("nine_slice") ? add("Borders", "nine_slice", "", (w, h) => [w, h, w, h].map(quarter)) : "",
    ];
    const named = [
      add("Box", "boxes", "hit", (w, h) => [quarter(w), quarter(h), half(w) || 1, half(h) || 1]),
      add("Point", "points", "point", (w, h) => [half(w), half(h)]),
    ];
    return [element("div", { class: "group" }, field(...single), field(input, ...named))];
  }
}

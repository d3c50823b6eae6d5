// The chosen animation: its speed, its order, the time and the events of each step, and a mirrored copy.

import { button, wrappingMenu } from "../common/controls.js";
import { element, setVariables } from "../common/dom.js";
import { alignFrames } from "../preview/anim-card.js";
import { quietText } from "../preview/panel.js";
import { Form, captioned, field, group, numberInput, submitRow, textInput } from "./form.js";
import { freeName } from "./frame-tab.js";

/** @import { State } from "../preview/state.js" */
/** @import { Chosen } from "./chosen.js" */
/** @import { LabelledEdit } from "./form.js" */
/** @import { Saver } from "./saver.js" */

const PLAYER_SIDE = 112;
const DIRECTIONS = [
  ["forward", "Forward"],
  ["reverse", "Backward"],
  ["pingpong", "There and back"],
];
const OPPOSITES = [
  ["e", "w"],
  ["east", "west"],
  ["right", "left"],
  ["r", "l"],
];

/** `walk_w` for `walk_e`. @param {string} name */
function mirroredName(name) {
  const word = name.match(/[^_\-/ ]*$/)?.[0] ?? "";
  const opposite = OPPOSITES.find((pair) => pair.includes(word))?.find((other) => other !== word);
  return opposite ? name.slice(0, -word.length) + opposite : `${name}_mirrored`;
}

export class AnimTab {
  node = element("div");
  #canvas = element("canvas", { class: "pixels sized" });
  #player = element("div", { class: "player checker" }, this.#canvas);
  /** The step as written whose time and events are shown. */
  #position = 0;
  #paint = () => {};
  #state;
  #chosen;
  #saver;
  #forms;

  /** @param {State} state @param {Chosen} chosen @param {Saver} saver */
  constructor(state, chosen, saver) {
    this.#state = state;
    this.#chosen = chosen;
    this.#saver = saver;
    const [menu, timing, steps, more] = [0, 1, 2, 3].map(() => new Form(saver));
    this.#forms = { menu, timing, steps, more };
    this.node.append(menu.node, this.#player, timing.node, steps.node, more.node);
    state.onTick.push(() => this.node.hidden || this.#paint());
  }

  get #anim() {
    return this.#state.build.sheet.anims.get(this.#chosen.anim);
  }

  get #details() {
    return this.#saver.details?.anims.find(([name]) => name === this.#chosen.anim)?.[1];
  }

  update() {
    const [{ anim: name }, anim, details] = [this.#chosen, this.#anim, this.#details];
    const { menu, timing, steps, more } = this.#forms;
    const names = [...this.#state.build.sheet.anims.keys()];
    menu.show(names, () => this.#menu(names));
    this.#player.hidden = !anim;
    this.#startPlayer();
    // The details come a moment after the build.
    if (anim && details && this.#saver.isBusy) return;
    const isKnown = Boolean(anim && details);
    this.#position = Math.min(this.#position, Math.max(0, (details?.steps.length ?? 0) - 1));
    timing.show([name, isKnown, details?.direction === null], () => (isKnown ? this.#timing() : []));
    steps.show([name, this.#position, anim?.frames, details?.steps, anim?.events], () =>
      isKnown ? this.#steps() : [],
    );
    more.show([name, isKnown], () => (isKnown ? this.#more() : []));
  }

  /** @param {string} what @param {unknown} change @returns {LabelledEdit} */
  #edit(what, change) {
    const name = this.#chosen.anim;
    return [`${what} ${name}`, { anim: { name, change } }];
  }

  /** @param {string[]} names */
  #menu(names) {
    const start = button(
      "New…",
      () => {
        this.#chosen.addsFrames = true;
        this.#chosen.chooseFrames([]);
      },
      { "aria-label": "New animation" },
    );
    if (names.length === 0) return [quietText("This sheet has no animations yet."), field(start)];
    const { node, select, mark } = wrappingMenu("Chosen animation");
    for (const name of names) select.append(new Option(name, name));
    select.addEventListener("change", () => this.#chosen.chooseAnim(select.value));
    this.#forms.menu.onUpdate(() => mark(names.indexOf(this.#chosen.anim)));
    return [field(node, start)];
  }

  #startPlayer() {
    const [{ build, clock }, anim] = [this.#state, this.#anim];
    this.#paint = () => {};
    if (!anim) return;
    const { w, h, corners } = alignFrames(build, anim, false);
    const fit = PLAYER_SIDE / Math.max(w / 2, h);
    setVariables(Object.assign(this.#canvas, { width: w, height: h }), { w, h, scale: Math.floor(fit) || fit });
    let drawn = -1;
    this.#paint = () => {
      const step = clock.stepOf(anim);
      if (step === drawn) return;
      drawn = step;
      build.sheet.draw(this.#canvas, "", this.#state.variant);
      const context = this.#canvas.getContext("2d");
      if (context)
        build.sheet.drawAt(context, anim.frames[step], this.#state.variant, corners[step][0], corners[step][1]);
    };
    this.#paint();
  }

  #timing() {
    const form = this.#forms.timing;
    const slider = element("input", { type: "range", min: "1", max: "30", "aria-label": "Speed" });
    const exact = numberInput("Steps a second", 0.001, 1000, "any");
    const fps = () => Math.round((this.#anim?.fps ?? 0) * 1000) / 1000;
    for (const input of [slider, exact]) {
      form.bind(input, fps, ({ valueAsNumber }) => this.#edit("Change the speed of", { fps: valueAsNumber }));
    }
    slider.addEventListener("input", () => (exact.value = slider.value));
    const uneven = quietText("The steps have times of their own. A new speed makes them even.");
    form.onUpdate(() => (uneven.hidden = new Set(this.#anim?.durations).size < 2));

    const direction = element(
      "select",
      { "aria-label": "Direction" },
      ...DIRECTIONS.map(([value, text]) => new Option(text, value)),
    );
    if (this.#details?.direction === null)
      direction.prepend(Object.assign(new Option("As its tag says", ""), { disabled: true }));
    form.bind(
      direction,
      () => this.#details?.direction ?? "",
      ({ value }) => this.#edit("Turn", { direction: value }),
    );
    const loop = form.checkbox(
      "Loop",
      () => this.#anim?.loop ?? false,
      (loop) => this.#edit(loop ? "Loop" : "Stop looping", { loop }),
    );
    return [field(captioned("Speed", slider), exact, "fps"), uneven, field(captioned("Plays", direction), loop)];
  }

  #steps() {
    const [form, position] = [this.#forms.steps, this.#position];
    const [{ frames = [], events = [] }, steps] = [this.#anim ?? {}, this.#details?.steps ?? []];
    const eventsAt = (/** @type {number} */ at) =>
      events.filter(({ step }) => step === steps[at]).map(({ name }) => name);
    const strip = steps.map((step, at) => {
      const attributes = { "aria-label": `Step ${at}`, "aria-pressed": `${at === position}`, title: frames[step] };
      const node = button(
        "",
        () => {
          this.#position = at;
          this.update();
        },
        attributes,
      );
      node.classList.toggle("has-event", eventsAt(at).length > 0);
      form.onUpdate(() => {
        const picture = element("span", { class: "checker" }, this.#chosen.thumbnail(frames[step]));
        node.replaceChildren(picture, element("small", {}, `${this.#details?.durations[at]}`));
      });
      return node;
    });
    const time = form.bind(
      numberInput("Milliseconds", 1, 3_600_000),
      () => this.#details?.durations[position] ?? "",
      ({ valueAsNumber: milliseconds }) => this.#edit("Time a step of", { duration: { position, milliseconds } }),
    );
    /** @param {string} name @param {boolean} fires */
    const event = (name, fires) =>
      this.#edit(`${fires ? "Add" : "Remove"} an event of`, { event: { name, position, fires } });
    const chips = eventsAt(position).map((name) =>
      form.button(`${name} ×`, () => event(name, false), { class: "name", "aria-label": `Remove the event ${name}` }),
    );
    const input = textInput("Name of the new event", "Event, such as hit");
    const add = submitRow([input], "Add event", (control) =>
      form.save(event(input.value.trim() || "hit", true), control),
    );
    const lasts = field(captioned(`Step ${position} lasts`, time, "ms"));
    return [group("Steps", element("div", { class: "strip" }, ...strip), lasts, field(...chips), add)];
  }

  #more() {
    const [form, original] = [this.#forms.more, this.#chosen.anim];
    const input = textInput("Name of the mirrored animation");
    form.onUpdate(
      () => (input.placeholder = freeName(mirroredName(original), (name) => this.#state.build.sheet.anims.has(name))),
    );
    const flip = element("select", { "aria-label": "Mirror" }, new Option("↔", "x"), new Option("↕", "y"));
    const mirror = submitRow([input, flip], "Mirror", async (control) => {
      const name = input.value.trim() || input.placeholder;
      const change = { mirror: { original, flip: flip.value } };
      if (await form.save([`Mirror ${original}`, { anim: { name, change } }], control)) this.#chosen.chooseAnim(name);
    });
    const marks = button("Pivot and boxes…", () => {
      this.#chosen.scope = original;
      this.#chosen.chooseFrames(this.#anim?.frames.slice(0, 1) ?? []);
    });
    const remove = form.button("Remove", () => this.#edit("Remove", "remove"), { "aria-label": `Remove ${original}` });
    return [group("A mirrored copy", mirror), element("div", { class: "group" }, field(marks, remove))];
  }
}

// The teams: each one's name, its one colour, and its colour for each slot.

import { element, setVariables } from "../common/dom.js";
import { quietText } from "../preview/panel.js";
import { Form, field, group, submitRow, textInput } from "./form.js";
import { freeName } from "./frame-tab.js";
import { NeutralPicker } from "./neutral.js";

/** @import { State } from "../preview/state.js" */
/** @import { Chosen } from "./chosen.js" */
/** @import { LabelledEdit } from "./form.js" */
/** @import { Saver } from "./saver.js" */

const USUAL_TEAMS = [
  ["red", "#c03028"],
  ["blue", "#2860b8"],
  ["green", "#48b048"],
  ["yellow", "#d8b020"],
  ["purple", "#8848c0"],
];

export class TeamsTab {
  node = element("div");
  picker;
  #chosen;
  #saver;
  #list;
  #adding;

  /** @param {State} state @param {Chosen} chosen @param {Saver} saver */
  constructor(state, chosen, saver) {
    this.#chosen = chosen;
    this.#saver = saver;
    this.#list = new Form(saver);
    this.#adding = new Form(saver);
    this.picker = new NeutralPicker(state, chosen, saver);
    this.node.append(this.#list.node, this.#adding.node, this.picker.node);
  }

  update() {
    const { teams = [], slots = [] } = this.#saver.details ?? {};
    const names = teams.map(({ name }) => name);
    const lead =
      names.length > 0 ? "The round colour sets a whole team. The squares set one shade each." : "No teams yet.";
    this.#list.show([names, slots], () => [quietText(lead), ...names.map((name) => this.#team(name, slots))]);
    this.#adding.show(names, () => [this.#newTeam(names)]);
    this.picker.update();
  }

  /** @param {string} name @param {[name: string, color: string][]} slots */
  #team(name, slots) {
    const form = this.#list;
    const saved = () => this.#saver.details?.teams.find((team) => team.name === name);
    /** @type {(verb: string, change: unknown) => LabelledEdit} */
    const edit = (verb, change) => [`${verb} the team ${name}`, { team: { name, change } }];
    const colorInput = (/** @type {string} */ label) =>
      element("input", { type: "color", "aria-label": label, title: label });
    const picture = element("span", { class: "cell checker" });
    const paint = () => picture.replaceChildren(this.#chosen.thumbnail(this.#chosen.frame, 48, name));
    form.onUpdate(paint);
    const title = form.bind(
      textInput(`Name of ${name}`),
      () => name,
      ({ value }) => edit("Rename", { rename: value.trim() }),
    );
    const whole = form.bind(
      colorInput(`Colour of ${name}`),
      () => saved()?.color ?? "",
      ({ value }) => edit("Recolour", { color: value }),
    );
    whole.classList.add("round");
    const shades = slots.map(([slot, neutral], index) => {
      const input = colorInput(`${slot} of ${name}`);
      setVariables(input, { neutral });
      input.classList.add("shade");
      return form.bind(
        input,
        () => saved()?.ramp[index] ?? "",
        ({ value: color }) => edit("Recolour", { slot: { index, color } }),
      );
    });
    const remove = form.button("×", () => edit("Remove", "remove"), {
      "aria-label": `Remove ${name}`,
      title: `Remove ${name}`,
    });
    return element("div", { class: "team" }, field(picture, title, remove), field(whole, ...shades));
  }

  /** @param {string[]} names */
  #newTeam(names) {
    const [usual, value] = USUAL_TEAMS.find(([name]) => !names.includes(name)) ?? ["team", "#d87020"];
    const input = textInput(
      "Name of the new team",
      freeName(usual, (name) => names.includes(name)),
    );
    const color = element("input", { type: "color", class: "round", value, "aria-label": "Colour of the new team" });
    const add = submitRow([color, input], "Add team", (control) => {
      const name = input.value.trim() || input.placeholder;
      this.#adding.save([`Add the team ${name}`, { team: { name, change: { new: color.value } } }], control);
    });
    return group("A new team", add);
  }
}

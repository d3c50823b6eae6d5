// The controls that every page has.

import { button, choice, labelled } from "./controls.js";
import { element, setText, setVariables } from "./dom.js";

/** @import { Clock } from "./clock.js" */

/** What is behind the art: a checkerboard, or a colour of the reader's own. */
export function groundChoice() {
  const root = document.documentElement;
  const ground = choice("Ground", [["mid", "Mid"], ["dark", "Dark"], ["light", "Light"]], (name) => {
    root.dataset.ground = name;
  });
  const own = element("input", { type: "color", value: "#4a7a3a", "aria-label": "Ground colour" });
  own.addEventListener("input", () => {
    setVariables(root, { "own-ground": own.value });
    root.dataset.ground = "own";
    ground.node.querySelectorAll("input").forEach((radio) => (radio.checked = false));
  });
  ground.node.append(own);
  return ground;
}

/** @param {Clock} clock */
export function motionControl(clock) {
  const keys = { p: () => clock.toggle(), ",": () => clock.step(-1), ".": () => clock.step(1) };
  const play = button("", keys.p, { class: "play" });
  const back = button("‹", keys[","], { "aria-label": "Previous step" });
  const forward = button("›", keys["."], { "aria-label": "Next step" });
  const paint = () => setText(play, clock.playing ? "Pause" : "Play");
  return { node: labelled("Motion", back, play, forward), keys, paint };
}

/** @param {Record<string, string>} keys What each key does. */
export function keyHelp(keys) {
  const hints = Object.entries(keys).map(([key, does]) => element("span", {}, element("kbd", {}, key), ` ${does}`));
  return element("footer", {}, ...hints);
}

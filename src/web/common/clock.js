// One clock for all animations, so that they stay in step and keep their true speed on any display.

/** @import { Anim } from "./sheet.js" */

/** An animation that plays once rests on its last frame this long, and then starts again. */
const REST_MS = 1000;

export class Clock {
  /** Milliseconds of play so far. */
  time = 0;
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** @type {Map<number, number>} The steps taken with {@link Clock.step}, by the time at which they were taken. */
  #stepsTaken = new Map();
  #onTick;
  #request = 0;

  /** @param {() => void} onTick */
  constructor(onTick) {
    this.#onTick = onTick;
    if (this.playing) this.#run();
  }

  toggle() {
    this.playing = !this.playing;
    if (this.playing) this.#run();
    else cancelAnimationFrame(this.#request);
    this.#onTick();
  }

  /**
   * Pauses, and moves every animation by whole steps.
   * @param {number} count
   */
  step(count) {
    if (this.playing) this.toggle();
    if (count !== 0) this.#stepsTaken.set(this.time, (this.#stepsTaken.get(this.time) ?? 0) + count);
    this.#onTick();
  }

  /** @param {number} [last] */
  #run(last) {
    this.#request = requestAnimationFrame((now) => {
      this.time += now - (last ?? now);
      this.#run(now);
      this.#onTick();
    });
  }

  /**
   * The index of the frame that an animation shows now.
   * @param {Anim} anim
   */
  stepOf(anim) {
    const count = anim.frames.length;
    if (count === 0) return 0;
    /** When each step starts, and then when the last one ends. */
    const starts = [0];
    for (let step = 0; step < count; step++) starts.push(starts[step] + (anim.durations?.[step] ?? 1000 / anim.fps));
    const period = starts[count] + (anim.loop ? 0 : REST_MS);
    // After a step by hand, the animation goes on from the start of that step.
    let [from, since] = [0, 0];
    const stepAt = (/** @type {number} */ time) => {
      const position = (from + (time - since)) % period;
      const next = starts.findIndex((start) => start > position);
      return (next < 0 ? count : next) - 1;
    };
    for (const [time, steps] of this.#stepsTaken) {
      [from, since] = [starts[(((stepAt(time) + steps) % count) + count) % count], time];
    }
    return stepAt(this.time);
  }
}

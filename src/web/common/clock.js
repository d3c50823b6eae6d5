// One clock for all animations, so that they stay in step and keep their true speed on any display.

/** @import { Anim } from "./sheet.js" */

/** An animation that plays once rests on its last frame this long, and then starts again. */
const REST_MS = 1000;

export class Clock {
  /** Milliseconds of play so far. */
  time = 0;
  /** Steps taken with {@link Clock.step}, which every animation adds to its own. */
  steps = 0;
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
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
    this.steps += count;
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
    const lengths = anim.frames.map((_, step) => anim.durations?.[step] ?? 1000 / anim.fps);
    let remaining = this.time % lengths.reduce((sum, length) => sum + length, anim.loop ? 0 : REST_MS);
    let step = 0;
    while (step < count - 1 && remaining >= lengths[step]) remaining -= lengths[step++];
    return (((step + this.steps) % count) + count) % count;
  }
}

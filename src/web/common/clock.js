// One clock for all that moves, so that animations stay in step and keep their true speed on any display.

/** @import { Clip } from "./sheet.js" */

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
   * @param {Clip} clip
   */
  stepOf(clip) {
    const count = clip.frames.length;
    if (count === 0) return 0;
    const lengths = clip.frames.map((_, step) => clip.durations?.[step] ?? 1000 / clip.fps);
    let left = this.time % lengths.reduce((sum, length) => sum + length, clip.loop ? 0 : REST_MS);
    let step = 0;
    while (step < count - 1 && left >= lengths[step]) left -= lengths[step++];
    return (((step + this.steps) % count) + count) % count;
  }
}

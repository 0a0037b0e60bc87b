// The buzzers. A browser allows sound only after a click or a key.

import { toggles } from "./bench-dom.js";

const VOLUME = 0.04;
const TUNE = Symbol("tune"); // in place of a part's name

export class Sound {
  #pitches = new Map();
  #voice = null;
  #muted = false;
  #noteTimer = null;

  constructor(muteButton) {
    toggles(muteButton, (muted) => {
      this.#muted = muted;
      this.#play();
    });
    for (const type of ["pointerdown", "pointerup", "keydown"]) addEventListener(type, () => this.#wake());
  }

  set(part, hz) {
    if (hz) this.#pitches.set(part, hz);
    else if (!this.#pitches.delete(part)) return;
    this.#play();
  }

  // Each note is a pitch in hertz and a length in milliseconds. It replaces a tune under way.
  playTune([note, ...rest]) {
    clearTimeout(this.#noteTimer);
    this.set(TUNE, note?.[0]);
    if (note) this.#noteTimer = setTimeout(() => this.playTune(rest), note[1]);
  }

  hush() {
    this.#pitches.clear();
    this.#play();
  }

  #wake() {
    if (!this.#voice) {
      const context = new AudioContext();
      const tone = new OscillatorNode(context, { type: "square" });
      const level = new GainNode(context, { gain: 0 });
      tone.connect(level).connect(context.destination);
      tone.start();
      this.#voice = { context, tone, level };
    }
    this.#voice.context.resume();
  }

  #play() {
    if (!this.#voice) return;
    const { context, tone, level } = this.#voice;
    const hz = this.#muted ? 0 : [...this.#pitches.values()].at(-1);
    if (hz) tone.frequency.setValueAtTime(hz, context.currentTime);
    level.gain.setTargetAtTime(hz ? VOLUME : 0, context.currentTime, 0.002);
  }
}

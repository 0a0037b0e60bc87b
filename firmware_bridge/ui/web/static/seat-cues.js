// A scene's cue as a tune, and confetti for a win. A page that has just opened stays quiet.

import { Sound } from "./bench-sound.js";
import { byId, colourOf, make } from "./seat-dom.js";

const CONFETTI_PIECES = 60;

const sound = new Sound(byId("mute"));
let played = null; // what the last cue was for

function confetti() {
  return Array.from({ length: CONFETTI_PIECES }, (_, at) => {
    const piece = make("i", colourOf(at));
    Object.assign(piece.style, { left: `${Math.random() * 100}%`, animationDelay: `${Math.random() * 1.5}s` });
    return piece;
  });
}

export function playCue({ move, cue, tune = [], result }) {
  const earlier = played;
  played = `${move} ${cue}`;
  if (earlier === null || earlier === played) return;
  sound.playTune(tune);
  byId("confetti").replaceChildren(...(result?.winners.length ? confetti() : []));
}

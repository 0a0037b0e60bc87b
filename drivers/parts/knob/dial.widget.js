// The shape "dial". Its first two actions turn it left and right, and a click presses `part.push`.

import { ARROWS, bearing, drag, el, shortWay } from "/static/bench-dom.js";

const DETENT_DEG = 18;

export const outline = "M7 24a17 17 0 1 0 34 0a17 17 0 1 0 -34 0M24 7v14";
export const digital = true;

export function create(part, hands) {
  const cap = el("span", { class: "cap" });
  const node = el("button", { "aria-label": `${part.name}: the arrow keys turn it` }, cap);
  const turn = (step) => hands.work(part.name, step > 0 ? 1 : 0);
  let last, spare, turned, rolled = 0;
  drag(node, {
    down: (event) => ([last, spare, turned] = [bearing(node, event), 0, false]),
    move(event) {
      spare += shortWay(bearing(node, event) - last);
      last = bearing(node, event);
      for (; Math.abs(spare) >= DETENT_DEG; spare -= Math.sign(spare) * DETENT_DEG) {
        turn(spare);
        turned = true;
      }
    },
    up: (event) => event.type === "pointerup" && !turned && part.push && hands.work(part.push, 0),
  });
  node.addEventListener("wheel", (event) => {
    if (node.disabled) return;
    event.preventDefault();
    rolled += event.deltaMode ? event.deltaY * 50 : event.deltaY;
    if (Math.abs(rolled) < 50) return;
    turn(rolled);
    rolled = 0;
  }, { passive: false });
  node.addEventListener("keydown", (event) => {
    const [x, y] = ARROWS.get(event.key) ?? [];
    if (x === undefined) return;
    event.preventDefault();
    turn(x + y);
  });
  if (part.push) hands.bindKeys(node, part.push, 0);
  return { node, show: (state) => (cap.style.rotate = `${state.angle_deg}deg`) };
}

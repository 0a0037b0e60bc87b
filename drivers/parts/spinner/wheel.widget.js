// The shape "wheel": a disc of `part.sections`. A drag flings it, and a click does its first action.

import { bearing, clamp, drag, el, shortWay, svg } from "/static/bench-dom.js";

const FASTEST_DEG_S = 1500;
const COLOURS = new Map(Object.entries({ red: "#ef6a5e", yellow: "#f5cf4f", green: "#58c184", blue: "#62a4f5" }));

export const outline = "M3 24a21 21 0 1 0 42 0a21 21 0 1 0 -42 0M24 3v42M6 13.5l36 21M6 34.5l36-21";
export const large = true;

function sector(name, index, { length }) {
  const at = (share) => [Math.sin, (a) => -Math.cos(a)].map((f) => 92 * f((share / length) * 2 * Math.PI));
  const fill = COLOURS.get(name.toLowerCase()) ?? `hsl(${(index * 137) % 360} 55% 70%)`;
  const turn = `rotate(${((index + 0.5) * 360) / length - 90})`;
  const size = Math.min(15, 110 / name.length, 360 / length);
  return svg("g", {},
    svg("path", { d: `M0 0L${at(index)}A92 92 0 0 1 ${at(index + 1)}Z`, fill }),
    svg("text", { x: 84, transform: turn, "font-size": size }, name));
}

export function create(part, hands) {
  const disc = svg("g", {}, ...part.sections.map(sector));
  const picture = svg("svg", { viewBox: "-100 -104 200 204", "aria-hidden": true }, disc,
    svg("circle", { r: 11 }), svg("path", { class: "pointer", d: "M-9 -102H9L0 -80Z" }));
  const node = el("button", { "aria-label": `Spin ${part.name}` }, picture);
  let path;
  drag(node, {
    down: (event) => (path = [[event.timeStamp, bearing(node, event)]]),
    move(event) {
      const before = path.at(-1)[1];
      path.push([event.timeStamp, before + shortWay(bearing(node, event) - before)]);
    },
    up(event) {
      const [endMs, endDeg] = path.at(-1);
      if (event.type !== "pointerup") return;
      if (!part.flings || Math.abs(endDeg - path[0][1]) < 8) return hands.work(part.name, 0);
      const [startMs, startDeg] = path.findLast(([ms]) => endMs - ms > 80) ?? path[0];
      const speed = (1000 * (endDeg - startDeg)) / Math.max(1, event.timeStamp - startMs);
      // A disc that turns clockwise brings smaller angles under the pointer.
      hands.send({ type: "fling", part: part.name, deg_s: clamp(-speed, -FASTEST_DEG_S, FASTEST_DEG_S) });
    },
  });
  hands.bindKeys(node, part.name, 0);
  return { node, show: (state) => disc.setAttribute("transform", `rotate(${-state.angle_deg})`) };
}

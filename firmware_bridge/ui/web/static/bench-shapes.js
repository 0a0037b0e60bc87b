// The pictures of lights, motors and displays, and the control of a slider.

import { clamp, el, svg } from "./bench-dom.js";

// A dim LED looks far brighter than a screen's pixel of the same value. The hue is kept.
function glow(...light) {
  const gain = (255 / Math.max(...light, 1)) ** 0.6;
  return `rgb(${light.map((each) => Math.round(each * gain))})`;
}

const drawing = (viewBox, ...children) => el("div", {}, svg("svg", { viewBox, "aria-hidden": true }, ...children));

export function lamp() {
  const node = el("span");
  return { node, show: ({ light }) => node.style.setProperty("--light", light ? glow(...light) : "") };
}

export function reader() {
  const coil = [0, 5, 10].map((inset) => svg("rect", { class: "coil", x: 8 + inset, y: 8 + inset, width: 104 - 2 * inset, height: 64 - 2 * inset, rx: 14 - inset }));
  const tag = svg("g", { class: "tag" }, svg("circle", { cx: 60, cy: 40, r: 24 }), svg("circle", { class: "hole", cx: 60, cy: 24, r: 3.5 }));
  return { node: drawing("0 0 120 80", svg("rect", { class: "card", width: 120, height: 80, rx: 6 }), ...coil, tag) };
}

export function potentiometer({ slider: { low, high } }) {
  const cap = svg("g", {}, svg("circle", { class: "grip", r: 20 }), svg("path", { class: "mark", d: "M0-6v-13" }));
  const node = drawing("-32 -32 64 60", svg("path", { class: "track", d: "M-20 20A28 28 0 1 1 20 20" }), cap);
  return { node, show: ({ slider: value }) => cap.setAttribute("transform", `rotate(${(270 * (value - low)) / (high - low) - 135})`) };
}

export function servo() {
  const holes = [-14, -22, -30].map((cx) => svg("circle", { class: "hole", cx, r: 1.5 }));
  const horn = svg("g", { class: "horn" }, svg("path", { d: "M0-8A8 8 0 0 1 0 8L-33 4A4 4 0 0 1-33-4z" }), ...holes, svg("circle", { class: "hole", r: 3 }));
  const node = drawing("-46 -44 92 78",
    svg("path", { class: "scale", d: "M-44 0h4M44 0h-4M0-44v4M-31-31l3 3M31-31l-3 3" }),
    svg("path", { class: "case", d: "M-14-20h28v7h-28zM-14 26h28v7h-28z" }),
    svg("rect", { class: "case", x: -17, y: -15, width: 34, height: 43, rx: 3 }), horn);
  return { node, show: ({ angle_deg }) => horn.setAttribute("transform", `rotate(${angle_deg})`) };
}

export function motor() {
  const blades = [0, 120, 240].map((deg) => svg("path", { d: "M0 0C-12-10-8-24 0-24S8-10 0 0", transform: `rotate(${deg})` }));
  const rotor = svg("g", { class: "rotor" }, ...blades, svg("circle", { class: "hole", r: 3 }));
  const node = drawing("-32 -32 64 64",
    svg("path", { class: "can", d: "M-20-20h40a29 29 0 0 1 0 40h-40a29 29 0 0 1 0-40z" }), rotor);
  const turning = rotor.animate({ rotate: ["0turn", "1turn"] }, { duration: 500, iterations: Infinity });
  turning.pause();
  function show({ speed }) {
    if (!speed || matchMedia("(prefers-reduced-motion: reduce)").matches) return turning.pause();
    turning.effect.updateTiming({ direction: speed > 0 ? "normal" : "reverse" });
    turning.playbackRate = Math.abs(speed);
    turning.play();
  }
  return { node, show };
}

export function picture(part) {
  const node = el("canvas", { width: 160, height: 128, role: "img", "aria-label": part.name });
  function paint(image) {
    [node.width, node.height] = [image.width, image.height];
    node.style.width = `${image.width * (Math.max(image.width, image.height) > 160 ? 1 : 2)}px`;
    node.getContext("2d").drawImage(image, 0, 0);
  }
  return { node, paint };
}

const MAX_STRIP_LEDS = 50; // in a row, after which a strip wraps
const LEDS_PX = 600;

// An LED that is lit is a large disc, and one that is off is a small one.
export function leds(part) {
  const node = el("canvas", { width: 0, height: 0, role: "img" });
  function paint(image) {
    const source = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    source.drawImage(image, 0, 0);
    const { data } = source.getImageData(0, 0, image.width, image.height);
    const count = data.length / 4;
    const across = image.height > 1 ? image.width : Math.min(count, MAX_STRIP_LEDS);
    const rows = Math.ceil(count / across);
    const pitch = 2 * clamp(Math.floor(Math.min(LEDS_PX / across, LEDS_PX / 2 / rows)), 4, image.height > 1 ? 14 : 22);
    [node.width, node.height] = [across * pitch, rows * pitch];
    node.style.width = `${node.width / 2}px`;
    const pen = node.getContext("2d");
    let lit = 0;
    for (let n = 0; n < count; n++) {
      const light = data.subarray(4 * n, 4 * n + 3);
      const on = light.some(Boolean);
      lit += on;
      pen.fillStyle = on ? glow(...light) : "#39434f";
      pen.beginPath();
      pen.arc(((n % across) + 0.5) * pitch, (Math.floor(n / across) + 0.5) * pitch, pitch * (on ? 0.42 : 0.16), 0, 2 * Math.PI);
      pen.fill();
    }
    node.setAttribute("aria-label", `${part.name}: ${lit} of ${count} LEDs lit`);
  }
  return { node, paint };
}

export function lcd() {
  const node = el("div", { role: "img" });
  let columns = 8;
  function show({ text }) {
    const rows = text.split("\n").map((row) => [...row].map((char) => (char < " " ? "▒" : char)));
    columns = Math.max(columns, ...rows.map((row) => row.length));
    node.setAttribute("aria-label", text);
    node.replaceChildren(...rows.map((row) => el("div", {}, ...Array.from({ length: columns }, (_, n) => el("span", {}, row[n])))));
  }
  return { node, show };
}

const across = (y) => `M5 ${y}l3-3h14l3 3-3 3H8z`;
const upright = (x, y) => `M${x} ${y}l3 3v14l-3 3-3-3v-14z`;
const SEGMENTS = { a: across(4), b: upright(26, 5), c: upright(26, 27), d: across(48), e: upright(4, 27), f: upright(4, 5), g: across(26) };

export function digits() {
  const node = el("div", { role: "img" });
  const lit = (on) => (on ? "on" : "");
  const digit = ([segments, dot, colon]) =>
    svg("svg", { viewBox: "-5 0 44 52" }, svg("g", { transform: "skewX(-5)" },
      ...Object.entries(SEGMENTS).map(([name, d]) => svg("path", { d, class: lit(segments.includes(name)) })),
      svg("circle", { cx: 35, cy: 48, r: 2.6, class: lit(dot) }),
      ...(colon ? [17, 35] : []).map((cy) => svg("circle", { cx: 36.5, cy, r: 2.6, class: "on" }))));
  function show(state) {
    node.setAttribute("aria-label", state.text);
    node.style.setProperty("--light", state.light?.some(Boolean) ? glow(...state.light) : "");
    node.replaceChildren(...state.digits.map(digit));
  }
  return { node, show };
}

export function slider(part, hands) {
  const { low, high, unit } = part.slider;
  const input = el("input", { type: "range", min: low, max: high, step: "any", "aria-label": part.name });
  const output = el("output");
  input.addEventListener("input", () => hands.send({ type: "slide", part: part.name, value: clamp(input.valueAsNumber, low, high) }));
  // The arrow keys are also the knob's.
  input.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
  function show({ slider: value, status }) {
    if (!input.matches(":active")) input.value = value;
    output.textContent = `${Number(value.toPrecision(high - low > 100 ? 4 : 3))} ${unit}`.trim();
    output.hidden = Boolean(status); // the part's own words are below it
    input.setAttribute("aria-valuetext", status || output.textContent);
  }
  return { node: el("div", { class: "range" }, input, output), show };
}

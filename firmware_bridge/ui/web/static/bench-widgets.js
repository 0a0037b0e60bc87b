// The widgets of parts. `node` is a widget's picture, and `show` takes the part's state.

import { ARROWS, clamp, drag, el, svg } from "./bench-dom.js";
import { digits, lamp, lcd, leds, motor, picture, potentiometer, reader, servo, slider } from "./bench-shapes.js";
import { toyStatus } from "./bench-status.js";
import { partWidgets } from "./part-widgets.js";

// CSS takes these words for colours too.
const NOT_COLORS = /^(menu|mark|field|canvas|window|background|highlight|scrollbar|transparent|initial|inherit|unset|revert)/i;
const PEN_MS = 16; // keeps a fast mouse under the server's limit on messages

function glass(part) {
  const node = el("canvas", { width: 128, height: 64, role: "img", "aria-label": part.name });
  function show({ frame }) {
    if (!frame) return;
    const bytes = atob(frame);
    const height = (bytes.length / 128) * 8;
    if (node.height !== height) node.height = height;
    const image = new ImageData(128, node.height);
    for (let at = 0; at < 128 * node.height; at++) {
      const y = at >> 7;
      if ((bytes.charCodeAt((y >> 3) * 128 + (at & 127)) >> (y & 7)) & 1) image.data.set([200, 236, 255, 255], at * 4);
    }
    node.getContext("2d").putImageData(image, 0, 0);
  }
  return { node, show };
}

function button(part, hands, label = part.name) {
  const node = el("button", { "aria-label": part.name }, label, keyCap(part.handles[0]));
  hands.bind(node, part.name, 0);
  return { node, show: ({ lit }) => node.setAttribute("aria-pressed", lit), uses: 1, named: true };
}

function pad(part, hands) {
  const ink = svg("path");
  const nib = svg("circle", { r: 0.02, cx: 0.5, cy: 0.5 });
  const picture = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, ink, nib);
  const label = `${part.name}: the arrow keys move the pen, and Space lights it or puts it out`;
  const node = el("button", { "aria-label": label }, picture);
  node.style.aspectRatio = part.aspect;
  let [x, y, lit, sentMs, line] = [0.5, 0.5, false, 0, ""];
  let kept = ""; // the strokes that the game has, which take over from this page's own line
  function followToy() {
    const strokes = (toyStatus.latest.strokes ?? []).map((points) => `M${points.join("L")}`).join("");
    if (strokes !== kept || toyStatus.latest.drawing === false) line = lit ? line.slice(line.lastIndexOf("M")) : "";
    ink.setAttribute("d", (kept = strokes) + line);
  }
  toyStatus.addEventListener("change", followToy);
  followToy();
  node.addEventListener("dblclick", () => toyStatus.latest.strokes || ink.setAttribute("d", (line = "")));
  function touch(toX, toY, down) {
    [x, y] = [clamp(toX, 0, 1), clamp(toY, 0, 1)];
    if (down) line += `${lit ? "L" : "M"}${x} ${y}`;
    else if (toyStatus.latest.drawing === false) line = "";
    [lit, sentMs] = [down, performance.now()];
    ink.setAttribute("d", kept + line);
    nib.setAttribute("cx", x);
    nib.setAttribute("cy", y);
    hands.send({ type: "touch", part: part.name, x, y, down });
  }
  function point(event, down) {
    const box = node.getBoundingClientRect();
    touch((event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height, down);
  }
  drag(node, {
    down: (event) => point(event, true),
    move: (event) => performance.now() - sentMs >= PEN_MS && point(event, true),
    up: (event) => (event.type === "pointerup" ? point(event, false) : touch(x, y, false)),
  });
  node.addEventListener("keydown", (event) => {
    const step = ARROWS.get(event.key);
    if (step) touch(x + step[0] / 25, y + step[1] / 25, lit);
    else if (event.key !== " ") return;
    else if (!event.repeat) touch(x, y, !lit);
    event.preventDefault();
  });
  node.addEventListener("blur", () => lit && touch(x, y, false));
  return { node };
}

const GENERIC = new Map(Object.entries({
  glass: { create: glass },
  button: { create: button, digital: true },
  pad: { create: pad, large: true },
  lamp: { create: lamp },
  speaker: { create: lamp },
  reader: { create: reader },
  potentiometer: { create: potentiometer, onRealToy: "lamp" },
  servo: { create: servo, onRealToy: "lamp" },
  motor: { create: motor, onRealToy: "lamp" },
  leds: { create: leds, onRealToy: "lamp", display: true },
  lcd: { create: lcd, onRealToy: "lamp", display: true },
  digits: { create: digits, onRealToy: "lamp", display: true },
  picture: { create: picture, onRealToy: "glass", display: true },
}));

// What draws a shape, in the form of a part's widget module, or undefined.
export const widgetType = (shape) => GENERIC.get(shape) ?? partWidgets.get(shape);

// The row of the stage that a part stands in.
export const tierOf = ({ shape }, simulated) =>
  shape === "glass" || (simulated && widgetType(shape)?.display) ? "display" : widgetType(shape)?.large ? "large" : "control";

function keyCap(handle) {
  return handle?.key && el("kbd", { "aria-hidden": true }, handle.key);
}

function handleButton(part, hands, number) {
  const handle = part.handles[number];
  const node = el("button", { "aria-label": `${part.name} ${handle.label}`.trim() }, handle.label || part.name, keyCap(handle));
  hands.bind(node, part.name, number);
  return node;
}

// Its colour is its `color` key, or else a word of its name, as in red_button.
function tint(node, { color, name }) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const found = [color.replaceAll(" ", ""), ...name.split(/[^a-z]+/)].find((word) => CSS.supports("color", word) && !NOT_COLORS.test(word));
  if (!found) return;
  pen.fillStyle = found;
  const [red, green, blue] = pen.fillStyle.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  node.style.setProperty("--tint", pen.fillStyle);
  node.style.setProperty("--ink", 0.3 * red + 0.59 * green + 0.11 * blue > 125 ? "#101317" : "#fff");
}

// A part's picture, its name and text, and a button for each handle that the picture leaves.
export function widget(part, hands, simulated, label) {
  const turns = part.slider && part.type === "potentiometer";
  const known = widgetType(part.shape) ? part.shape : turns ? "potentiometer" : "lamp";
  const shape = (!simulated && widgetType(known).onRealToy) || known; // only a twin shows its outputs
  const { create, large } = widgetType(shape);
  const { node: face, show, paint, uses = 0, named } = create(part, hands, label, simulated);
  face.classList.add("picture");
  const range = simulated && part.slider && slider(part, hands);
  face.hidden = Boolean(range) && part.shape === "plain" && !turns;
  const text = el("span", { class: "text" });
  const handles = simulated ? part.handles.map((_, number) => handleButton(part, hands, number)).slice(uses) : [];
  const node = el("div", { class: `part ${shape === "picture" ? "screen" : shape}`, "data-part": part.name }, face, range?.node,
    !named && el("p", { class: "name" }, part.name, text),
    handles.length && el("div", { class: "handles" }, ...handles));
  Object.assign(node.dataset, { type: part.type, role: part.role });
  tint(node, part);
  node.classList.toggle("large", Boolean(large));
  if (!simulated && face.matches("button")) face.disabled = true;
  return {
    node,
    show(state) {
      node.classList.toggle("lit", state.lit);
      text.textContent = state.status;
      show?.(state);
      range?.show?.(state);
    },
    async paint({ url, error }) {
      if (error) return (text.textContent = error);
      const image = new Image();
      await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject, src: url }));
      paint?.(image);
    },
  };
}

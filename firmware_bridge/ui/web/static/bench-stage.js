// Where the parts stand: at their places from the unit file, or else in rows, and all scaled to fit.

import { $, clamp, el } from "./bench-dom.js";

const GAP_PX = 4;
const PX_PER_MM = { least: 1, usual: 3, most: 8 };
const MAX_ZOOM = 2.2;
const WIDTHS_PX = [420, 520, 640, 760, 880, 1000, 1150, 1300, 1500, 1800];
const NARROW = matchMedia("(max-width: 759px)");

const group = (name, nodes) => (nodes.length ? [el("div", { class: name }, ...nodes)] : []);

// The smallest scale at which no part covers another.
function spacing(boxes) {
  const needs = boxes.flatMap((one, n) => boxes.slice(0, n).map((other) =>
    Math.min(...[0, 1].map((axis) => ((one.size[axis] + other.size[axis]) / 2 + GAP_PX) / Math.abs(one.at[axis] - other.at[axis])))));
  const possible = needs.filter(Number.isFinite);
  return possible.length ? clamp(Math.max(...possible), PX_PER_MM.least, PX_PER_MM.most) : PX_PER_MM.usual;
}

export class Stage {
  #room;
  #parts;
  #placed = el("div", { class: "placed" });
  #nodes = new Map();
  #places = {};
  #originMm = [0, 0];
  #pxPerMm = PX_PER_MM.usual;
  #zoom = 1;
  #arranging = false;
  #fitting = false;
  #sizes = new ResizeObserver(() => this.#fitSoon());

  constructor(send, wires, within = document) {
    this.#room = $("#stage", within);
    this.#parts = $("#parts", within);
    this.send = send;
    this.wires = wires;
    this.#parts.addEventListener("pointerdown", (event) => this.#arranging && this.#drag(event), true);
  }

  // `tierOf` gives a part's row: "display", "large" or "control".
  begin(unit, nodes, tierOf) {
    [this.unit, this.#nodes, this.tierOf] = [unit, nodes, tierOf];
    this.#places = unit.places;
    this.#build();
  }

  move(places) {
    const changed = JSON.stringify(places) !== JSON.stringify(this.#places);
    this.#places = places;
    if (changed && !this.#arranging) this.#build();
  }

  arrange(on) {
    this.#arranging = on;
    document.body.classList.toggle("arranging", on);
    if (!on && this.unit) this.#build();
  }

  #isPlaced = (name) => Object.hasOwn(this.#places, name);

  #build() {
    const { rows, board, parts } = this.unit;
    const free = (name) => this.#nodes.has(name) && !this.#isPlaced(name);
    const nodesOf = (names) => names.map((name) => this.#nodes.get(name));
    const gridded = new Set([...rows.flat().filter(Boolean).map(([name]) => name), ...board]);
    const tier = (wanted) => nodesOf(parts.filter((part) => free(part.name) && !gridded.has(part.name) && this.tierOf(part) === wanted).map((part) => part.name));
    const tiles = rows.filter((row) => row.some((cell) => cell && free(cell[0])))
      .map((row) => el("div", {}, ...row.map((cell) => (cell && free(cell[0]) ? this.#nodes.get(cell[0]) : el("span")))));
    for (const node of this.#nodes.values()) node.style.translate = node.style.left = node.style.top = "";
    this.#placed.replaceChildren(...nodesOf([...this.#nodes.keys()].filter(this.#isPlaced)));
    this.#parts.replaceChildren(
      this.wires.overlay, ...tier("display"), ...tier("large"), ...group("controls", tier("control")),
      this.#placed, ...group("board", nodesOf(board.filter(free))), ...group("tiles", tiles), this.wires.boards,
    );
    this.#sizes.disconnect();
    for (const node of [this.#room, this.#parts, ...this.#parts.querySelectorAll("canvas, .lcd .picture, .digits .picture")]) this.#sizes.observe(node);
    this.#fit();
  }

  #fitSoon() {
    if (this.#fitting || this.#arranging) return;
    this.#fitting = true;
    requestAnimationFrame(() => {
      this.#fitting = false;
      this.#fit();
    });
  }

  #place() {
    const boxes = [...this.#placed.children].filter((node) => this.#isPlaced(node.dataset.part))
      .map((node) => ({ node, at: this.#places[node.dataset.part], size: [node.offsetWidth, node.offsetHeight] }));
    const scale = (this.#pxPerMm = spacing(boxes));
    if (!boxes.length) return 0;
    const edges = (axis, side) => boxes.map(({ at, size }) => at[axis] * scale + (side * size[axis]) / 2);
    const low = [0, 1].map((axis) => Math.min(...edges(axis, -1)));
    const [width, height] = [0, 1].map((axis) => Math.max(...edges(axis, 1)) - low[axis]);
    this.#originMm = low.map((px) => px / scale);
    Object.assign(this.#placed.style, { width: `${width}px`, height: `${height}px` });
    for (const { node, at } of boxes) Object.assign(node.style, { left: `${at[0] * scale - low[0]}px`, top: `${at[1] * scale - low[1]}px` });
    return width;
  }

  // Of several widths, the one at which the toy can be drawn largest. A phone scrolls down instead.
  #fit() {
    const { style } = this.#parts;
    const leastPx = this.#place() + 48;
    const [across, down] = [this.#room.clientWidth, NARROW.matches ? Infinity : this.#room.clientHeight];
    const tried = (NARROW.matches ? [across] : [leastPx, ...WIDTHS_PX]).map((wanted) => {
      style.width = `${Math.max(wanted, leastPx, NARROW.matches ? 0 : WIDTHS_PX[0])}px`;
      const overflow = this.#parts.scrollWidth - this.#parts.clientWidth;
      const width = this.#parts.offsetWidth + 2 * overflow;
      return { width, zoom: Math.min(across / width, down / this.#parts.offsetHeight, MAX_ZOOM) };
    });
    const best = tried.reduce((one, other) => (other.zoom > one.zoom * 1.01 ? other : one));
    this.#zoom = best.zoom;
    Object.assign(style, { width: `${best.width}px`, scale: best.zoom });
    this.#room.style.height = NARROW.matches ? `${this.#parts.offsetHeight * best.zoom}px` : "";
    this.wires.draw(this.#nodes, best.zoom);
  }

  #millimetres(node) {
    const anyPlaced = this.#placed.children.length > 0;
    const [box, frame] = [node, anyPlaced ? this.#placed : this.#parts].map((each) => each.getBoundingClientRect());
    const px = [box.x + box.width / 2 - frame.x, box.y + box.height / 2 - frame.y];
    return px.map((each, axis) => Math.round(each / this.#zoom / this.#pxPerMm + (anyPlaced ? this.#originMm[axis] : 0)));
  }

  #drag(down) {
    const node = down.target.closest(".part");
    if (!node || down.button) return;
    down.stopPropagation();
    const from = JSON.parse(node.style.translate ? node.dataset.moved : "[0,0]");
    const ended = new AbortController();
    const on = (type, handle) => node.addEventListener(type, handle, { signal: ended.signal });
    let moved = false;
    node.setPointerCapture(down.pointerId);
    on("pointermove", ({ clientX, clientY }) => {
      const to = [from[0] + (clientX - down.clientX) / this.#zoom, from[1] + (clientY - down.clientY) / this.#zoom];
      moved = true;
      node.dataset.moved = JSON.stringify(to);
      node.style.translate = `${to[0]}px ${to[1]}px`;
      this.wires.draw(this.#nodes, this.#zoom);
    });
    on("lostpointercapture", () => {
      ended.abort();
      if (moved) this.#save(node);
    });
  }

  // Parts that have no place yet get the one where they stand, or they would close the gap.
  #save(dragged) {
    const places = [...this.#nodes].filter(([name, node]) => node === dragged || !this.#isPlaced(name))
      .map(([name, node]) => [name, this.#millimetres(node)]);
    const PER_MESSAGE = 25; // the server limits a message's size
    while (places.length) this.send({ type: "place", places: Object.fromEntries(places.splice(0, PER_MESSAGE)) });
  }
}

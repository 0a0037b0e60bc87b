// The simulated unit that a person practises on, drawn with the bench's widgets.
// It is in a shadow tree, which keeps the bench's styles and the station's apart.

import { $, el } from "./bench-dom.js";
import { Hands } from "./bench-hands.js";
import { Sound } from "./bench-sound.js";
import { Stage } from "./bench-stage.js";
import { tierOf, widget } from "./bench-widgets.js";
import { Wires } from "./bench-wires.js";
import { loadStyle, loadWidgets } from "./part-widgets.js";
import { link } from "./station.js";

const PERFORM_KEY = "F2"; // which no serial number contains

const host = $("#practice");
let practice = null; // only a station in practice mode has one
let handled = Promise.resolve(); // later messages wait while the widgets load

class Practice {
  #root = host.attachShadow({ mode: "open" });
  #perform = el("button", { id: "perform", class: "primary", disabled: "" });
  #mute = el("button", { "aria-pressed": false });
  #sound = new Sound(this.#mute);
  #hands = new Hands((input) => link.send({ type: "practice-input", input }), () => {});
  #widgets = new Map();
  #styles = new Set();
  #stage;

  constructor() {
    const tools = el("div", { id: "practice-tools" }, this.#perform, this.#mute);
    this.#root.append(el("div", { id: "toy", role: "group" }, el("div", { id: "stage" }, el("div", { id: "parts" })), tools));
    this.#stage = new Stage(() => {}, new Wires(), this.#root);
    tools.addEventListener("mousedown", (event) => event.preventDefault()); // the entry keeps the focus
    this.#perform.addEventListener("click", () => link.send({ type: "practice-perform" }));
    addEventListener("keydown", (event) => {
      if (event.key !== PERFORM_KEY) return;
      event.preventDefault();
      this.#perform.click();
    });
  }

  async begin({ labels }) {
    this.end();
    $("#toy", this.#root).ariaLabel = labels.unit;
    this.#perform.replaceChildren(el("kbd", {}, PERFORM_KEY), ` ${labels.perform}`);
    this.#mute.textContent = labels.mute;
    await this.#style(["base", "bench", "station-practice"]);
  }

  async unit(unit) {
    await Promise.all([loadWidgets(unit.widgets, { styled: false }), this.#style(unit.widgets.map((shape) => `${shape}.widget`))]);
    this.#hands.begin({ parts: unit.parts }); // with none of the bench's keys, which a scan would press
    const labels = new Map(unit.rows.flat().filter(Boolean));
    const drawn = unit.parts.filter((part) => part.shape !== "chip");
    this.#widgets = new Map(drawn.map((part) => [part.name, widget(part, this.#hands, true, labels.get(part.name))]));
    host.hidden = false;
    this.#stage.begin(unit, new Map([...this.#widgets].map(([name, { node }]) => [name, node])), (part) => tierOf(part, true));
  }

  looks({ looks }) {
    for (const [name, look] of Object.entries(looks)) {
      this.#widgets.get(name)?.show(look);
      this.#sound.set(name, look.hz);
    }
  }

  picture(picture) {
    return this.#widgets.get(picture.part)?.paint(picture);
  }

  task({ part, can_perform }) {
    for (const [name, { node }] of this.#widgets) node.classList.toggle("marked", name === part);
    this.#perform.disabled = !can_perform;
  }

  end() {
    host.hidden = this.#perform.disabled = true;
    this.#sound.hush();
  }

  #style(names) {
    const fresh = names.filter((name) => !this.#styles.has(name));
    for (const name of fresh) this.#styles.add(name);
    return Promise.all(fresh.map((name) => loadStyle(`/static/${name}.css`, this.#root)));
  }
}

document.addEventListener("station-message", ({ detail: message }) => {
  const [family, method = "begin"] = message.type.split("-");
  if (family !== "practice") return;
  practice ??= new Practice();
  handled = handled.then(() => practice[method](message)).catch(reportError);
});

// The simulated unit that a person practises on, drawn with the bench's widgets.
// It is in a shadow tree, which keeps the bench's styles and the station's apart.

import { $, el } from "./bench-dom.js";
import { Hands } from "./bench-hands.js";
import { Stage } from "./bench-stage.js";
import { tierOf, widget } from "./bench-widgets.js";
import { Wires } from "./bench-wires.js";
import { loadStyle, loadWidgets } from "./part-widgets.js";
import { link, sound } from "./station.js";

const PERFORM_KEY = "F2"; // which no serial number contains
const STYLES = ["base", "bench", "station-practice"];

const host = $("#practice");
const perform = $("#perform");
let practice = null; // only a station in practice mode has one
let handled = Promise.resolve(); // later messages wait while the widgets load

class Practice {
  #root = host.attachShadow({ mode: "open" });
  #hands = new Hands((input) => link.send({ type: "practice-input", input }), () => {});
  #widgets = new Map();
  #styles = new Map(); // by name, the promise that each is loaded
  #stage;

  constructor() {
    this.#root.append(el("div", { id: "toy" }, el("div", { id: "stage" }, el("div", { id: "parts" }))));
    this.#stage = new Stage(() => {}, new Wires(), this.#root);
    this.#loadStyles(STYLES);
    perform.addEventListener("click", () => link.send({ type: "practice-perform" }));
    addEventListener("keydown", (event) => {
      if (event.key !== PERFORM_KEY) return;
      event.preventDefault();
      perform.click();
    });
  }

  async unit(unit) {
    await Promise.all([loadWidgets(unit.widgets, { styled: false }), this.#loadStyles(unit.widgets.map((shape) => `${shape}.widget`))]);
    this.#hands.begin({ parts: unit.parts }); // with none of the bench's keys, which a scan would press
    const labels = new Map(unit.rows.flat().filter(Boolean));
    const drawn = unit.parts.filter((part) => part.shape !== "chip");
    this.#widgets = new Map(drawn.map((part) => [part.name, widget(part, this.#hands, true, labels.get(part.name))]));
    host.hidden = perform.hidden = false;
    this.#stage.begin(unit, new Map([...this.#widgets].map(([name, { node }]) => [name, node])), (part) => tierOf(part, true));
  }

  states({ states }) {
    for (const [name, state] of Object.entries(states)) {
      this.#widgets.get(name)?.show(state);
      sound.set(name, state.hz);
    }
  }

  picture(picture) {
    return this.#widgets.get(picture.part)?.paint(picture);
  }

  task({ part, can_perform }) {
    for (const [name, { node }] of this.#widgets) node.classList.toggle("marked", name === part);
    perform.disabled = !can_perform;
  }

  end() {
    host.hidden = perform.hidden = perform.disabled = true;
    for (const name of this.#widgets.keys()) sound.set(name, 0);
  }

  #loadStyles(names) {
    for (const name of names) if (!this.#styles.has(name)) this.#styles.set(name, loadStyle(`/static/${name}.css`, this.#root));
    return Promise.all(this.#styles.values());
  }
}

document.addEventListener("station-message", ({ detail: message }) => {
  const [family, method] = message.type.split("-");
  if (family !== "practice") return;
  practice ??= new Practice();
  handled = handled.then(() => practice[method](message)).catch(reportError);
});

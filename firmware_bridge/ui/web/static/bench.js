// The bench page: it lays the toy out from the feed's description, and keeps it up to date.

import { Commands } from "./bench-commands.js";
import { $, el, isOn, toggles } from "./bench-dom.js";
import { Hands } from "./bench-hands.js";
import { Faults, Log } from "./bench-logs.js";
import { Scope } from "./bench-scope.js";
import { Sound } from "./bench-sound.js";
import { statusHandlers, toyStatus } from "./bench-status.js";
import { Stage } from "./bench-stage.js";
import { tierOf, widget } from "./bench-widgets.js";
import { Wires } from "./bench-wires.js";
import { connect } from "./link.js";
import { loadWidgets } from "./part-widgets.js";
import { codesButton } from "./seat-code.js";
import { player, setNames } from "./seat-dom.js";

const STATES = {
  online: "Live",
  offline: "Offline. Trying again…",
  refused: "Refused. Open the address that the command printed.",
};

const send = (message) => link.send(message);
const scope = new Scope(send);
const sound = new Sound($("#mute"));
const hands = new Hands(send, (part) => scope.follow(part));
const events = new Log($("#events"), (last, next) => last.text !== next.text);
const bus = new Log($("#bus"), (last, next) => last.text === next.text);
const faults = new Faults($("#faults"), send);
const commands = new Commands($("#outputs"), send);
const wires = new Wires();
const stage = new Stage(send, wires);
let widgets = new Map();
let laidOut = "";
let linked = "";
let simulated = false;
let handled = Promise.resolve(); // later messages wait while a unit's widgets load

function layOut(unit) {
  const labels = new Map(unit.rows.flat().filter(Boolean));
  const drawn = unit.parts.filter((part) => part.shape !== "chip");
  widgets = new Map(drawn.map((part) => [part.name, widget(part, hands, simulated, labels.get(part.name))]));
  wires.begin(unit);
  stage.begin(unit, new Map([...widgets].map(([name, { node }]) => [name, node])), (part) => tierOf(part, simulated));
  const chips = unit.parts.filter((part) => part.shape === "chip");
  $("#chips").replaceChildren(...chips.map((part) => el("span", { class: "chip", "data-chip": part.name }, el("b", {}, part.name), ` ${part.kind}`)));
  faults.begin(unit.faults);
  commands.begin(unit.commands);
  for (const tab of tabs) tab.hidden = panelOf(tab).hidden;
}

const tabs = document.querySelectorAll("#tools [aria-controls]");
const panelOf = (tab) => $(`#${tab.getAttribute("aria-controls")}`);
for (const tab of tabs) {
  toggles(tab, (on) => {
    panelOf(tab).classList.toggle("open", on);
    if (on) panelOf(tab).scrollIntoView({ block: "nearest" });
  });
}
toggles($("#show-wires"), (on) => {
  wires.switch(on);
  send({ type: "wires", on });
});
toggles($("#arrange"), (on) => {
  $("#placing").textContent = on ? "Drag a part to its place. Press Arrange again when you are done." : "";
  stage.arrange(on);
});
// After a click the keyboard still works the toy.
$("#tools").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

function markBroken({ parts, behind }) {
  for (const node of document.querySelectorAll("[data-part], [data-chip]")) {
    const name = node.dataset.part ?? node.dataset.chip;
    const cause = Object.hasOwn(behind, name) && behind[name];
    node.classList.toggle("faulty", parts.includes(name));
    node.classList.toggle("behind", Boolean(cause));
    node.title = parts.includes(name) ? `${name} has a fault` : cause ? `${name} is behind ${cause}, which has a fault` : "";
  }
}

function showLinks({ game, table, seats, codes, names, taken }) {
  setNames(names);
  const page = (href, text) => el("a", { href, target: "_blank", rel: "noopener" }, text);
  $("#links").replaceChildren(
    el("span", { class: "muted" }, game),
    page(table, "Table"),
    ...seats.map((url, seat) => page(url, player(seat))),
    codesButton(codes, taken, (seat) => link.send({ type: "free", seat })),
  );
}

const handlers = {
  ...statusHandlers(send),
  async unit(unit) {
    await loadWidgets(unit.widgets, { styled: true });
    simulated = unit.simulated;
    document.title = `${unit.unit} · tablewire bench`;
    document.body.classList.toggle("real", !simulated);
    $("#unit").textContent = unit.unit;
    $("#mode").textContent = simulated ? "Twin" : "Hardware monitor";
    $("#mode").hidden = false;
    $("#mute").hidden = $("#hint").hidden = !simulated;
    $("#caption").hidden = true;
    $("#links").replaceChildren();
    linked = "";
    $("#arrange").hidden = !simulated;
    send({ type: "wires", on: isOn($("#show-wires")) });
    hands.begin(unit);
    // The same unit keeps its widgets, and so the focus.
    const description = JSON.stringify({ ...unit, now_us: 0 });
    if (description !== laidOut) layOut(unit);
    laidOut = description;
    scope.begin(unit);
    bus.clear();
  },
  states({ states }) {
    for (const [name, state] of Object.entries(states)) {
      widgets.get(name)?.show(state);
      sound.set(name, state.hz);
    }
  },
  picture: (picture) => widgets.get(picture.part)?.paint(picture),
  faults: ({ on }) => faults.show(on),
  broken: markBroken,
  levels: ({ levels }) => wires.show(levels),
  answer: (answer) => commands.answer(answer),
  places: ({ places }) => stage.move(places),
  placed: ({ text }) => ($("#placing").textContent = text),
  mistake: ({ text }) => ($("#mistake").textContent = text && `The saved unit file has a mistake, so the twin goes on as it was.\n${text}`),
  past(past) {
    events.clear();
    events.add(past.events);
  },
  batch(batch) {
    scope.add(batch.traces, batch.now_us);
    events.add(batch.events);
    bus.add(batch.bus, batch.routines);
    if (!simulated) scope.follow(batch.events.at(-1)?.part);
  },
  scene(scene) {
    $("#caption").hidden = false;
    for (const id of ["title", "news", "prompt", "choice"]) {
      if ($(`#${id}`).textContent !== scene[id]) $(`#${id}`).textContent = scene[id];
    }
    const links = JSON.stringify([scene.game, scene.seats, scene.names, scene.taken]);
    if (links !== linked) showLinks(scene);
    linked = links;
  },
};

const link = connect({
  onMessage: (message) => (handled = handled.then(() => handlers[message.type]?.(message)).catch(reportError)),
  onState(state) {
    document.body.dataset.state = state;
    $("#state").textContent = state === "offline" && toyStatus.hasQuit ? "Quit" : STATES[state];
    if (state !== "online") sound.hush();
  },
});

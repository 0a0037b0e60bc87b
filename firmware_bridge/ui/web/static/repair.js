// The repair bench. Every answer quotes the test that is on the screen.

import { $, el } from "./bench-dom.js";
import { connect } from "./link.js";

const PAGES_BY_KEY = { ArrowUp: -0.2, ArrowDown: 0.2, PageUp: -0.8, PageDown: 0.8 };
const entry = $("#entry");
const note = $("#note");
let labels = {};
let record = "";

const link = connect({
  onMessage: (message) => ({ setting, status, view })[message.type]?.(message),
  onState(state) {
    $("#link").hidden = state === "online";
    document.body.classList.toggle("offline", state !== "online");
  },
});

const send = (message) => link.send({ ...message, record, note: note.value });

function say(node, text) {
  node.textContent = text;
  node.hidden = !text;
}

function setting(message) {
  labels = message.labels;
  document.documentElement.lang = message.language;
  for (const node of document.querySelectorAll("[data-label]")) node.textContent = labels[node.dataset.label];
  for (const field of [entry, note]) field.placeholder = field.ariaLabel = labels[field.id];
  note.maxLength = message.max_note_chars;
  $("#simulated").hidden = !message.simulated;
  say($("#repairer"), message.repairer);
}

function status({ text }) {
  say($("#status"), text);
}

function view({ unit, confirmed, notice }) {
  const changed = record !== (unit?.record ?? "");
  record = unit?.record ?? "";
  if (changed || !notice) {
    note.value = "";
    $("#other").open = false;
  }
  if (changed) $("main").scrollTop = 0;
  say($("#notice"), notice);
  $("#confirmed").hidden = !confirmed;
  $("#confirmed strong").textContent = confirmed;
  $("#serial").textContent = unit?.serial ?? labels.title;
  $("#serial").classList.toggle("unit", Boolean(unit));
  $("#scan").hidden = Boolean(unit);
  $("#unit").hidden = note.hidden = !unit;
  if (unit) showUnit(unit);
  // On a phone, focus would bring up a keyboard over the findings.
  if (!unit || matchMedia("(pointer: fine)").matches) entry.focus();
}

function showUnit(unit) {
  const answer = (part, attributes, ...children) => {
    const button = el("button", { ...attributes, "aria-pressed": unit.found.includes(part) }, ...children);
    return sends(button, { type: "found", part });
  };
  const suspect = ({ key, part, where, causes }) => {
    const lines = causes.map((cause) => el("span", { class: "cause" }, cause));
    const text = el("span", {}, el("strong", {}, part), where && ` (${where})`, ...lines);
    return part ? answer(part, { class: "answer" }, el("kbd", {}, `+${key}`), text) : text;
  };
  const finding = ({ measured, suspects }, index, all) => {
    const count = all.length > 1 && el("strong", { class: "count" }, `${index + 1}/${all.length}`);
    const head = el("div", {}, count, ...measured.map((line) => el("p", {}, line)));
    return el("div", { class: "finding panel" }, head, ...suspects.map(suspect));
  };
  const repair = ([id, line]) =>
    el("li", {}, line, sends(el("button", {}, labels.undo), { type: "undo", repair: id }));

  $("#summary").textContent = unit.summary;
  $("#warnings").replaceChildren(...unit.warnings.map((text) => el("p", { class: "warning" }, text)));
  $("#findings").replaceChildren(...unit.findings.map(finding));
  $("#no-fault").setAttribute("aria-pressed", unit.found.includes(""));
  $("#parts").replaceChildren(...unit.other_parts.map((part) => answer(part, {}, part)));
  const history = unit.history.map((line) => el("li", {}, line));
  $("#history").replaceChildren(...history, ...Object.entries(unit.repairs).map(repair));
}

// The second click of a double click could land on another button, once the first has moved them.
function sends(button, message) {
  button.addEventListener("click", (event) => event.detail > 1 || send(message));
  return button;
}

sends($("#no-fault"), { type: "found", part: "" });

// Some scanners end with Tab.
const endsLine = (event) => ["Enter", "Tab"].includes(event.key) && !event.shiftKey && !event.isComposing;

entry.addEventListener("keydown", (event) => {
  if (!endsLine(event) || !entry.value.trim()) return;
  event.preventDefault();
  send({ type: "enter", text: entry.value });
  entry.value = "";
});

note.addEventListener("keydown", (event) => {
  if (!endsLine(event) || !note.value) return;
  event.preventDefault();
  send({ type: "note" });
  entry.focus();
});

// Any character moves the focus to the entry, so a scan's Enter never presses a button.
document.addEventListener("keydown", (event) => {
  if (event.key in PAGES_BY_KEY && !event.isComposing) {
    event.preventDefault();
    $("main").scrollBy(0, PAGES_BY_KEY[event.key] * $("main").clientHeight);
  } else if (event.key.length === 1 && !event.ctrlKey && !event.metaKey && event.target !== note) {
    entry.focus();
  }
});

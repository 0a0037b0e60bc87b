// Draws steps, repairs and whole records, for the station's page and for its printed ticket.

import { el } from "./bench-dom.js";

export const SIGNS = {
  pass: "✔", fail: "✖", aborted: "■", error: "▲", timeout: "■", running: "▶", waiting: "·", "not run": "–",
};

export function stepRow({ part, name, status, measurements }, labels) {
  const values = measurements.map(({ text, passed }) => el("small", { "data-passed": passed }, text));
  return el(
    "li",
    { "data-status": status },
    el("span", { role: "img", "aria-label": labels[status], title: labels[status] }, SIGNS[status]),
    el("span", {}, part && el("b", {}, `${part} `), name),
    el("span", {}, ...values),
  );
}

export const repairItem = ([title, ...details]) =>
  el("li", {}, el("strong", {}, title), ...details.map((line) => el("p", {}, line)));

function summary(record, labels) {
  const facts = Object.entries(record.facts).filter(([, value]) => value);
  return [
    el("p", { class: "outcome", "data-outcome": record.outcome }, `${SIGNS[record.outcome]} ${record.word} ${record.serial}`),
    el("dl", {}, ...facts.map(([key, value]) => el("div", {}, el("dt", {}, labels[key]), el("dd", {}, value)))),
    el("p", {}, record.text),
    el("ol", { class: "repairs" }, ...record.repairs.map(repairItem)),
  ];
}

export const drawRecord = (record, labels) => [
  ...summary(record, labels),
  el("ol", { class: "steps" }, ...record.rows.map((row) => stepRow(row, labels))),
];

export const drawTicket = (record, { title, simulated, labels }) => [
  el("h1", {}, labels.ticket, simulated && ` (${labels.simulated})`),
  el("p", {}, title),
  ...summary(record, labels),
  el("p", { class: "write-in" }, labels.found),
  el("small", {}, record.id),
];

// The test station's page. Its commands are function keys, which no serial number contains.

import { $, el } from "./bench-dom.js";
import { Sound } from "./bench-sound.js";
import { connect } from "./link.js";
import { loadWidgets } from "./part-widgets.js";
import { readLines } from "./station-entry.js";
import { drawParts } from "./station-picture.js";
import { SIGNS, drawRecord, drawTicket, repairItem, stepRow } from "./station-results.js";

const TUNES = {
  pass: [[880, 120], [1320, 260]],
  fail: [[220, 300], [0, 90], [220, 300], [0, 90], [165, 500]],
  other: [[440, 150], [0, 90], [440, 150]],
};
const SCROLL_PAGES = { ArrowDown: 0.3, ArrowUp: -0.3, PageDown: 0.85, PageUp: -0.85 };

const entry = $("#entry");
const earlier = $("#earlier");
const settings = $("#settings");
export const sound = new Sound($("#mute"));
export const link = connect({ onMessage, onState });
export const label = (key) => setting?.labels[key] ?? "";
let setting = null;
let view = null;
let recent = [];
let opened = null; // the ID of the earlier test on show

function say(selector, text) {
  const node = $(selector);
  if (node.textContent !== text) node.textContent = text;
  node.hidden = !text;
}

function onState(state) {
  say("#link", state === "online" ? "" : label(state) || "There is no link to the station.");
  document.body.classList.toggle("offline", state !== "online");
  if (state !== "online") sound.hush();
}

function onMessage(message) {
  const show = { setting: showSetting, view: showView, steps: showSteps, shift: showShift, record: showRecord };
  if (!Object.hasOwn(show, message.type)) {
    document.dispatchEvent(new CustomEvent("station-message", { detail: message }));
  } else if (setting || message.type === "setting") {
    show[message.type](message);
  }
}

function showSetting(message) {
  setting = message;
  document.documentElement.lang = setting.tag;
  for (const node of document.querySelectorAll("[data-label]")) node.textContent = label(node.dataset.label);
  say("#title", setting.title);
  say("#database", setting.database);
  entry.ariaLabel = label("entry");
  $("#steps").ariaLabel = label("steps");
  $("#simulated").hidden = !setting.simulated;
  $("#translated").hidden = !setting.translated;
  $("#language").replaceChildren(...Object.entries(setting.languages).map(([key, name]) => new Option(name, key)));
  loadWidgets(setting.widgets, { styled: false }).then(() => view && showPicture());
}

function showView(message) {
  const last = view;
  view = message;
  const testing = view.phase === "testing";
  Object.assign(document.body.dataset, { phase: view.phase, outcome: view.outcome ?? "" });
  $("#labels").textContent = `${label("operator")}: ${view.operator || "–"} · ${label("lot")}: ${view.lot || "–"}`;
  Object.assign($("#unsent"), { textContent: view.unsent_text, hidden: Boolean(setting.database) });
  $("#unsent").classList.toggle("some", view.unsent > 0);
  say("#serial", view.serial);
  say("#verdict", view.outcome ? `${SIGNS[view.outcome]} ${view.word}` : "");
  say("#text", view.phase === "ready" ? label("scan") : view.text);
  for (const key of ["fixture", "notice", "history", "ignored", "unchecked"]) say(`#${key}`, view[key]);
  say("#send-error", view.send_error);
  $("#repairs").replaceChildren(...view.repairs.map(repairItem));
  if (last?.ask?.number !== view.ask?.number || last?.text !== view.text) {
    $("#choices").replaceChildren(...buttons(view.ask)); // not under a finger that is pressing one
  }
  $("aside").hidden = !testing && view.phase !== "done";
  $("#picture").hidden = !testing && !view.repairs.length;
  $("#picture").ariaLabel = view.parts.join(", ");
  showPicture();
  $("#progress").hidden = !testing || !view.step;
  Object.assign($("progress"), { max: view.steps || 1, value: view.step });
  say("#step", view.progress);
  $("#abort").hidden = !testing;
  $("#print").hidden = !view.record || view.outcome === "pass";
  entry.placeholder = view.ask ? label(view.ask.how) : testing ? "" : label("next");
  if (last?.phase !== view.phase || last?.serial !== view.serial) onNewPhase(last);
  else if (view.ignored && view.ignored !== last.ignored) sound.playTune(TUNES.other);
  if (view.ask && view.ask.number !== last?.ask?.number) closeEarlier();
  showMore();
}

function onNewPhase(last) {
  closeEarlier();
  $("#result").scrollTop = 0;
  if (view.phase === "done") $("#steps [data-status=fail]")?.scrollIntoView({ block: "center" });
  if (last?.phase === "testing" && view.outcome) sound.playTune(TUNES[view.outcome] ?? TUNES.other);
  else if (last && (view.phase === "retest" || view.notice)) sound.playTune(TUNES.other);
}

function showPicture() {
  $("#picture").replaceChildren(...drawParts(setting, view.parts));
}

function showMore() {
  const { scrollTop, clientHeight, scrollHeight } = $("#result");
  $("#more").hidden = scrollTop + clientHeight + ($("#more").hidden ? 0 : 1) >= scrollHeight - 2;
}

function showSteps({ count, rows }) {
  const list = $("#steps");
  while (list.children.length > count) list.lastChild.remove();
  while (list.children.length < count) list.append(el("li"));
  for (const [at, row] of Object.entries(rows)) list.children[at].replaceWith(stepRow(row, setting.labels));
  const running = $("[data-status=running]", list);
  if (running) list.scrollTop = running.offsetTop - list.clientHeight * 0.6;
}

function showShift({ tests, units, passed_first, cycle_s, recent: records }) {
  recent = records;
  $("#tests").textContent = tests;
  // Rounded down, so that 100% means all.
  $("#yield").textContent = units ? `${Math.floor((1000 * passed_first) / units) / 10}% (${passed_first}/${units})` : "–";
  $("#cycle").textContent = cycle_s === null ? "–" : `${Math.round(cycle_s)} s`;
  $("#recent-title").hidden = !recent.length;
  $("#recent").replaceChildren(
    ...recent.map(({ id, serial, outcome }) => {
      const node = el("button", { "data-outcome": outcome }, `${SIGNS[outcome]} ${serial}`);
      node.onclick = () => open(id);
      return node;
    }),
  );
}

const open = (id, print = false) => id && link.send({ type: "open", id, print });

function showRecord(record) {
  if (record.print) {
    $("#ticket").replaceChildren(...drawTicket(record, setting));
    print();
  } else {
    opened = record.id;
    $("#record").replaceChildren(...drawRecord(record, setting.labels));
    earlier.hidden = false;
    $("#record").scrollTop = 0;
  }
}

function closeEarlier() {
  opened = null;
  earlier.hidden = true;
}

function buttons(ask) {
  function button(key, text, message) {
    const node = el("button", {}, el("kbd", {}, key), text !== key && ` ${text}`);
    node.onclick = () => {
      lines.clear();
      link.send({ ...message, asked: ask.number });
    };
    return node;
  }
  if (ask?.how === "confirm") return [button("Enter", label("done"), { type: "confirm" })];
  return (ask?.choices ?? []).map(([key, text]) => button(key.toUpperCase(), text, { type: "choose", key }));
}

function openSettings() {
  if (!view) return;
  $("#operator").value = view.operator;
  $("#lot").value = view.lot;
  $("#language").value = setting.language;
  settings.showModal();
  $("#operator").select();
}

function saveSettings() {
  link.send({ type: "labels", operator: $("#operator").value, lot: $("#lot").value });
  if ($("#language").value !== setting.language) link.send({ type: "language", language: $("#language").value });
  settings.close();
}

function escape() {
  if (opened) return closeEarlier();
  lines.clear();
  link.send({ type: "abort" });
}

// The repairs scroll first, and the steps once those have reached their end.
function scroll(pages) {
  for (const pane of opened ? [$("#record")] : [$("#result"), $("#steps")]) {
    const before = pane.scrollTop;
    pane.scrollTop += pages * pane.clientHeight;
    if (pane.scrollTop !== before) return;
  }
}

const COMMANDS = {
  Escape: escape,
  F3: () => open(recent[(recent.findIndex(({ id }) => id === opened) + 1) % recent.length]?.id),
  F4: openSettings,
  F8: () => open(opened ?? view?.record, true),
  F9: () => $("#mute").click(),
};

const lines = readLines(
  entry,
  () => ({ asked: view?.ask?.number ?? null, begun_in_test: view?.phase === "testing" }),
  (line) => {
    closeEarlier();
    link.send({ type: "enter", ...line });
  },
);

document.addEventListener("keydown", (event) => {
  if (settings.open) return;
  entry.focus();
  if (Object.hasOwn(SCROLL_PAGES, event.key)) scroll(SCROLL_PAGES[event.key]);
  else if (Object.hasOwn(COMMANDS, event.key) && !event.altKey) COMMANDS[event.key]();
  else return;
  event.preventDefault();
});

// A scanner ends with Enter or Tab, so neither may save: a unit's scan would become the operator.
settings.addEventListener("keydown", (event) => {
  if (event.key === "F4") saveSettings();
  else if (event.key !== "Enter" || event.isComposing) return;
  else $(event.target === $("#operator") ? "#lot" : "#operator").select();
  event.preventDefault();
  event.stopPropagation();
});

entry.addEventListener("blur", () => setTimeout(() => settings.open || entry.focus()));
settings.addEventListener("close", () => entry.focus());
addEventListener("resize", showMore);
$("#result").addEventListener("scroll", showMore);
$("#abort").onclick = () => link.send({ type: "abort" });
$("#print").onclick = $("#print-earlier").onclick = COMMANDS.F8;
$("#close-earlier").onclick = closeEarlier;
$("#change").onclick = openSettings;
$("#save").onclick = saveSettings;

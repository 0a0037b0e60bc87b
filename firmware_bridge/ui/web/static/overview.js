// The overview of the line. It only shows what it is sent.

import { connect } from "./link.js";
import { byId, make, say } from "./seat-dom.js";

const LINK_TEXTS = {
  online: "",
  offline: "The overview's program cannot be reached. Trying again…",
  refused: "This address is no longer valid. Use the one that `tablewire qa overview` printed.",
};

function stationRow({ cells, state, drifts, unsent }, columns) {
  const row = make("tr", unsent ? "unsent" : "");
  row.dataset.state = state;
  cells.forEach((text, at) => {
    const cell = row.appendChild(make(at ? "td" : "th", "", text));
    cell.dataset.column = columns[at];
  });
  if (drifts) row.firstChild.append(" ", make("mark", "", "DRIFT"));
  return row;
}

function show({ error, figures }) {
  say("error", error);
  if (!figures) return;
  const { headline, time, columns, rows, alerts, notes } = figures;
  say("headline", headline);
  say("time", `As of ${time}`);
  say("notes", notes.join(" "));
  byId("alerts").replaceChildren(...alerts.map((text) => make("li", "", text)));
  byId("columns").replaceChildren(...columns.map((text) => make("th", "", text)));
  byId("stations").replaceChildren(...rows.map((row) => stationRow(row, columns)));
  // Nobody scrolls a wall screen, so the type shrinks as lines are added.
  document.body.style.setProperty("--lines", rows.length + 1.5 * alerts.length);
}

connect({ onMessage: show, onState: (state) => say("link", LINK_TEXTS[state]) });

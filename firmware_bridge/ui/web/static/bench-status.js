// What the toy is waiting for, or that it is asleep or has quit.

import { $, el } from "./bench-dom.js";

const QUIT = "The toy has quit. Run the command again, and this page carries on.";

const line = el("p", { id: "advice", role: "status" });
$("#caption")?.before(line); // the station has the widgets, but no caption

// Widgets read the toy's last `status` message here, and listen for "change".
export const toyStatus = Object.assign(new EventTarget(), { latest: {}, hasQuit: false });

function say(text) {
  if (line.textContent !== text) line.textContent = text;
}

export const statusHandlers = (send) => ({
  status(latest) {
    Object.assign(toyStatus, { latest, hasQuit: false });
    say(latest.text);
    toyStatus.dispatchEvent(new Event("change"));
  },
  quit() {
    toyStatus.hasQuit = true;
    say(QUIT);
    $("#caption").hidden = true;
    send({ type: "goodbye" });
  },
});

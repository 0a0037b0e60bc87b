// The one field that takes all that is scanned or typed. Only Enter or Tab sends it, so no key of
// a serial number is ever a command.

const PAUSE_MS = 500; // no scanner stops for this long within a code
const SCANNER_KEY_MS = 60; // on average; nobody types a serial number this fast
const MIN_SCAN_KEYS = 3;

// Whether a scan was added to keys that were already in the field.
function isMixed(timesMs) {
  const gaps = timesMs.slice(1).map((ms, at) => ms - timesMs[at]);
  const pause = gaps.findLastIndex((gap) => gap >= PAUSE_MS);
  const after = gaps.slice(pause + 1);
  const tookMs = timesMs.at(-1) - timesMs[pause + 1];
  return pause >= 0 && after.length + 1 >= MIN_SCAN_KEYS && tookMs < after.length * SCANNER_KEY_MS;
}

// `onLine` gets the line, and what `context` returned when its first key came.
export function readLines(entry, context, onLine) {
  let begun = null;
  let timesMs = [];

  function clear() {
    entry.value = "";
    begun = null;
    timesMs = [];
  }

  entry.addEventListener("input", (event) => {
    if (!entry.value) return clear();
    if (entry.value === event.data) [begun, timesMs] = [null, []]; // it replaced a selection
    begun ??= context();
    timesMs.push(event.timeStamp);
  });

  entry.addEventListener("keydown", (event) => {
    if ((event.key !== "Enter" && event.key !== "Tab") || event.isComposing) return;
    event.preventDefault();
    if (event.repeat) return;
    onLine({ text: entry.value, mixed: isMixed(timesMs), ...(begun ?? context()) });
    clear();
  });

  return { clear };
}

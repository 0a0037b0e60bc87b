// Loads the widgets that parts keep in their own folders, as SHAPE.widget.js and SHAPE.widget.css.
//
// The module exports:
//   create(part, hands, label, simulated)  the bench page's picture, as { node, show }
//   outline  the station page's icon, as an SVG path in a box of 48 by 48
//   large    optional: true if it is laid out beside the screen, not among the small controls
//   digital  optional: true if its signals are only on and off, so that others are plotted first

import { el } from "./bench-dom.js";

export const partWidgets = new Map();

export function loadStyle(href, parent = document.head) {
  return new Promise((resolve) => {
    const link = el("link", { rel: "stylesheet", href });
    link.onload = link.onerror = resolve;
    parent.append(link);
  });
}

// A shape whose widget does not load is drawn plainly.
export function loadWidgets(shapes, { styled }) {
  async function load(shape) {
    const path = `/static/${shape}.widget`;
    const [module] = await Promise.all([import(`${path}.js`), styled && loadStyle(`${path}.css`)]);
    partWidgets.set(shape, module);
  }
  return Promise.all(shapes.filter((shape) => !partWidgets.has(shape)).map((shape) => load(shape).catch(reportError)));
}

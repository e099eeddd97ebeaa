// Observable Plot, under a Content-Security-Policy and at any width.

import { html, show } from "./dom.js";

export const ACCENT = "var(--accent)";
export const SECOND = "var(--second)";

/** `options` takes the width, and is called again when that changes. */
export function chart(ariaLabel, options) {
  const holder = html("div", { class: "chart", "aria-busy": "true" });
  let drawn = 0;
  new ResizeObserver(() => {
    const width = holder.clientWidth;
    if (!width || width === drawn) return;
    const plot = Plot.plot({ width: (drawn = width), ariaLabel, ...options(width) });
    plot.querySelector("style").remove(); // The policy refuses it, so results.css stands in.
    requestAnimationFrame(() => show(holder, plot).removeAttribute("aria-busy"));
  }).observe(holder);
  return holder;
}

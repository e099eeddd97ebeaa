// A style as a small drawing, in its colour and pattern.

import { html, svg } from "../dom.js";
import { attributesOf, categoryOf, groupOf } from "../vocabulary.js";
import { shapeOf } from "./shapes.js";

const UNDYED = "#e9e3d9";
const COLORS = {
  black: "#232124",
  white: "#ffffff",
  grey: "#9b9ba0",
  beige: "#d9c3a0",
  brown: "#7d5638",
  red: "#be2f35",
  pink: "#eda3b9",
  orange: "#e8843c",
  yellow: "#efca4b",
  green: "#4f7f58",
  blue: "#5588c7",
  navy: "#243459",
  purple: "#7b529c",
};
const RAINBOW = ["red", "yellow", "green", "blue"].map((name) => COLORS[name]);
// Each is drawn on a tile of 8.
const PATTERNS = {
  striped: "M0 2h8M0 6h8",
  plaid: "M0 4h8M4 0v8",
  floral: "M4 2v4M2 3l4 2M2 5l4-2",
  dotted: "M2 2h.4M6 6h.4",
  graphic: "M2 6l2-4 2 4z",
  animal: "M1 3q1-2 2 0M5 6q1 2 2-1",
  geometric: "M0 6l4-4 4 4",
};

let tiles = 0;

function cloth({ color, pattern }) {
  const base = Object.hasOwn(COLORS, color) ? COLORS[color] : UNDYED;
  const ink = d3.lab(base).l < 58 ? "#ffffff88" : "#2a222577";
  const id = `cloth${tiles++}`;
  const bands = color === "multicolor" ? RAINBOW : [base];
  const tile = svg(
    "pattern",
    { id, width: 8, height: 8 * bands.length, patternUnits: "userSpaceOnUse" },
    bands.map((fill, index) => svg("rect", { x: -1, y: 8 * index - 1, width: 10, height: 10, fill })),
    PATTERNS[pattern] && svg("path", { d: PATTERNS[pattern], stroke: ink, "stroke-width": 1.3, fill: "none" }),
  );
  return { tile, ink, fill: `url(#${id})` };
}

function drawing([outline, seams], attributes, box = {}) {
  const { tile, ink, fill } = cloth(attributes);
  return svg(
    "svg",
    { class: "swatch", viewBox: "0 0 64 64", "aria-hidden": "true", ...box },
    tile,
    svg("path", { d: outline, fill }),
    seams && svg("path", { d: seams, fill: "none", stroke: ink }),
  );
}

export const swatch = (key, box) => drawing(shapeOf(categoryOf(key), groupOf(key)), attributesOf(key), box);

/** A dot of cloth, for the dimensions that can be drawn. */
export const attributeSwatch = (dimension, value) =>
  ["color", "pattern"].includes(dimension) &&
  drawing(["M32 14a18 18 0 1 0 .01 0z"], { [dimension]: value }, { viewBox: "12 12 40 40" });

/** The clothes of an outfit laid out as they are worn: outer layers to the side, and bottoms below. */
export function sketch(keys) {
  const worn = (...groups) => groups.flatMap((group) => keys.filter((key) => groupOf(key) === group));
  const [above, below] = [worn("outer", "top", "full", "role"), worn("bottom")];
  const left = (index) => 60 + 38 * (index - (above.length - 1) / 2);
  const place = (key, middle, y, size) => swatch(key, { x: middle - size / 2, y, width: size, height: size });
  const tall = (key) => !below.length && ["full", "role"].includes(groupOf(key));
  const width = 38 * (Math.max(above.length, 1) + 1);
  return html(
    "span",
    { class: "sketch" },
    svg(
      "svg",
      { viewBox: `${60 - width / 2} 0 ${width} 124`, "aria-hidden": "true" },
      below.map((key) => place(key, left(Math.max(above.length - 1, 0)), /^(shorts|skirt)/.test(key) ? 36 : 48, 74)),
      above.map((key, index) => (tall(key) ? place(key, left(index), 6, 108) : place(key, left(index), 0, 62))),
    ),
  );
}

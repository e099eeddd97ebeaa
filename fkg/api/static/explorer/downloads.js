// What can be taken away from a panel: its numbers as CSV, and its picture as PNG.

import { failure, html, show } from "./dom.js";

// A spreadsheet takes a text that starts like this for a formula, unless an apostrophe comes first.
const FORMULA_START = /^(\s*[=+\-@]|[\t\r])/;
// Without it, Excel does not read the file as UTF-8.
const BYTE_ORDER_MARK = "\ufeff";
const LONGEST_NAME = 100;

/** Saves a file that is named after the page's heading and a title: "what-to-wear-beach-styles.csv". */
export function save(blob, title, extension) {
  const words = `${document.querySelector("h1").textContent} ${title}`.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  const name = [...words.join("-")].slice(-LONGEST_NAME).join("");
  const href = URL.createObjectURL(blob);
  html("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Columns are named by their path in the row: `{style: {name}}` gives "style.name". */
function cells(value, path = []) {
  if (value && typeof value === "object")
    return Object.entries(value).flatMap(([name, inner]) => cells(inner, [...path, name]));
  if (value == null) return [];
  return [[path.join("."), typeof value === "string" ? value.replace(FORMULA_START, "'$1") : value]];
}

function csv(rows) {
  const text = d3.csvFormat(rows.map((row) => Object.fromEntries(cells(row))));
  return new Blob([BYTE_ORDER_MARK, text, "\n"], { type: "text/csv" });
}

/** Of a copy of the panel that is light, has no buttons, hides nothing by scrolling, and says what it rests on. */
async function picture(section) {
  const copy = section.cloneNode(true);
  const sizes = section.closest("dialog") ? [] : [...document.querySelectorAll(".slice-size > *")];
  const heading = html("p", { class: "size" }, document.querySelector("h1").textContent);
  copy.prepend(heading, ...sizes.map((size) => size.cloneNode(true)));
  const hidden = d3.max(section.querySelectorAll(".scrolling"), (one) => one.scrollWidth - one.clientWidth) ?? 0;
  const holder = html("div", { class: "printed", inert: true, style: { width: `${section.offsetWidth + hidden}px` } });
  section.after(show(holder, copy));
  return modernScreenshot.domToBlob(copy, { scale: 2, font: false }).finally(() => holder.remove());
}

/** The buttons for the `.panel` that they stand in. `rows` gives a list of objects, which may be nested. */
export function downloads(title, rows) {
  const status = html("div");
  async function download(extension, make, section) {
    show(status);
    try {
      save(await make(section), title, extension);
    } catch (error) {
      show(status, failure(error));
    }
  }
  const button = (text, extension, make) =>
    html("button", { type: "button", onclick: ({ target }) => download(extension, make, target.closest(".panel")) }, text);
  return html(
    "div",
    { class: "downloads" },
    button("Download CSV", "csv", async () => csv(await rows())),
    button("Download picture", "png", picture),
    status,
  );
}

// The user's own photo: taking it, and choosing a person in it. It lives only in this page, and never in the URL.

import { readPhoto } from "../api/server.js";
import { action, awaiting, html, show, svg, warning } from "../dom.js";
import { changeControls } from "../state.js";
import { overlay, rectangle } from "./pictures.js";

// `chosen` is one of `people`. Each has `garments` as they were read, and `wearing` as the user has corrected them.
export let photo;
let latest;
// It outlives a redrawing, so that the controls can be used while the photo is being read.
const status = html("div");

function choose(person) {
  photo.chosen = person;
  changeControls({ wearing: person.wearing, garment: "" });
}

const personOf = ({ styles, embeddings, boxes, ...traits }) => ({
  ...traits,
  wearing: styles.join("+"),
  garments: styles.map((key, at) => ({ key, embedding: embeddings[at], box: boxes[at] })),
});

async function read(file) {
  const found = await readPhoto(file);
  const image = html("img", { src: found.photo, alt: "Your photo" });
  await image.decode();
  if (file !== latest) return null;
  const people = found.people.filter(({ styles }) => styles.length).map(personOf);
  if (!people.length)
    return warning("Nobody’s clothes could be made out. Try a sharp photo of a whole, standing person.");
  photo = { image, people: d3.sort(people, ({ box }) => box[0]), chosen: people[0] };
  if (status.isConnected) choose(photo.chosen);
  return null;
}

/** What was said of the last photo goes at once, so that it is never taken for this one's. */
function take([file]) {
  if (!file) return;
  [photo, latest] = [undefined, file];
  show(status, awaiting(read(file), "Reading the photo. The first takes longer, while the models load…"));
  changeControls({ wearing: "", garment: "" });
}

export function dropZone() {
  const ondrop = (event) => {
    event.preventDefault();
    take(event.dataTransfer.files);
  };
  const onchange = () => take(input.files);
  const input = html("input", { id: "photo", type: "file", accept: "image/*,.heic,.heif", onchange });
  const words = [
    html("strong", {}, photo ? "Choose another photo" : "Drop a photo here, or choose one"),
    html("small", {}, "The server reads it in memory, and stores nothing."),
  ];
  return [
    html("label", { class: "drop", ondrop, ondragover: (event) => event.preventDefault() }, input, words),
    status,
  ];
}

/** The people are numbered from the left. The smaller ones are drawn last, so that each can be clicked. */
function outlines(width, height) {
  const outline = (person, index) => {
    const [box, radius] = [rectangle(person.box, width, height), Math.max(width, height) / 36];
    const [x, y] = [box.x + box.width / 2, Math.min(box.y + box.height, height - radius)];
    return svg(
      "g",
      { class: person === photo.chosen ? "person chosen" : "person", onclick: () => choose(person) },
      svg("rect", box),
      svg("circle", { cx: x, cy: y, r: radius }),
      svg("text", { x, y, "font-size": 1.2 * radius }, `${index + 1}`),
    );
  };
  return d3.sort(
    photo.people.map(outline),
    ({ firstChild: { width, height } }) => -width.baseVal.value * height.baseVal.value,
  );
}

/** The photo, with a mark around `box` if there is one. In a group, each person can be chosen. */
export function shownPhoto(box) {
  const isGroup = photo.people.length > 1;
  const drawn = (...size) => [
    isGroup && outlines(...size),
    box && svg("rect", { class: "mark", ...rectangle(box, ...size) }),
  ];
  const button = (person, index) =>
    action(`Person ${index + 1}`, () => choose(person), {
      id: `person-${index}`,
      "aria-pressed": `${person === photo.chosen}`,
    });
  return [
    html("div", { class: "photo" }, photo.image, overlay(photo.image, drawn)),
    isGroup && html("p", { class: "actions" }, photo.people.map(button)),
  ];
}

import { advice } from "../advice.js";
import { commonOccasions, gender, occasionPills, row } from "../controls.js";
import { awaiting, html, show, warning } from "../dom.js";
import { readPhoto } from "../server.js";
import { changeControls } from "../state.js";
import { sketch } from "../swatches.js";
import { capital, sliceName, styleName } from "../vocabulary.js";

// What the server read in the photo. It lives only in this page: the URL has the garments, and never the photo.
let photo, latest;
// It outlives a redrawing, so that an occasion can be chosen while the photo is being read.
const status = html("div");

const wearer = ({ gender, styles }) => ({ wearing: styles.join("+"), gender });

async function read(file) {
  const found = await readPhoto((latest = file));
  if (file !== latest || !status.isConnected) return null;
  const first = found.people.find(({ styles }) => styles.length);
  if (!first) return warning("Nobody’s clothes could be made out. Try a sharp photo of a whole, standing person.");
  photo = found;
  changeControls(wearer(first));
  return null;
}

function take([file]) {
  if (file) show(status, awaiting(read(file), "Reading the photo. The first takes longer, while the models load…"));
}

function dropZone() {
  const ondrop = (event) => {
    event.preventDefault();
    take(event.dataTransfer.files);
  };
  const onchange = () => {
    take(input.files);
    input.value = ""; // Or choosing the same file again would be no change.
  };
  const input = html("input", { id: "photo", type: "file", accept: "image/*,.heic,.heif", onchange });
  const words = [
    html("strong", {}, "Drop a photo here, or choose one"),
    html("small", {}, "The server reads it in memory, and stores nothing."),
  ];
  return [
    html("label", { class: "drop", ondrop, ondragover: (event) => event.preventDefault() }, input, words),
    status,
  ];
}

function people({ wearing }) {
  const button = (person, index) =>
    person.styles.length &&
    html(
      "button",
      {
        id: `person-${index}`,
        type: "button",
        class: "action",
        "aria-pressed": `${wearer(person).wearing === wearing}`,
        onclick: () => changeControls(wearer(person)),
      },
      `Person ${index + 1}`,
    );
  return photo.people.length > 1 && html("p", { class: "people" }, photo.people.map(button));
}

function annotated(state) {
  if (!photo?.people.some((person) => wearer(person).wearing === state.wearing))
    return sketch(state.wearing.split("+"));
  const alt = capital(state.wearing.split("+").map(styleName).join(", "));
  return [html("img", { class: "annotated", src: photo.picture, alt }), people(state)];
}

export default {
  name: "Check my outfit",
  defaults: () => ({ occasion: commonOccasions()[0] }),
  controls: () => [occasionPills(), row(gender())],
  heading: (state) => `Check my outfit: ${sliceName(state)}`,
  results: (state) =>
    state.wearing
      ? html("div", { class: "columns" }, html("div", {}, annotated(state), dropZone()), html("div", {}, advice(state)))
      : html("div", { class: "inviting" }, dropZone()),
};

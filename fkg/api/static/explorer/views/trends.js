import { ACCENT, chart } from "../chart.js";
import { attribute, category, detail, filters, occasion, row, select } from "../controls.js";
import { note, warning } from "../dom.js";
import { gapChart, legend } from "../gaps.js";
import { dimensionsOf, field, query, sliceOf, STYLE, styleInput, SUPPORT } from "../graphql.js";
import { inFull, interval, signed, THIN_SLICE } from "../numbers.js";
import { panel, sliceSize } from "../panel.js";
import { changeControls } from "../state.js";
import {
  attributesOf,
  capital,
  dimensionsOn,
  known,
  members,
  phraseOf,
  sliceName,
  styleName,
  taxonomy,
} from "../vocabulary.js";

const PERIODS = { month: "%b %Y", quarter: "Q%q %Y", year: "%Y" };
// A look with no date fails any filter by date.
const EARLIEST = "0001-01-01";

function misfit(category, key) {
  if (!members(category).length) return null; // Only the server knows a synonym.
  const asked = taxonomy.dimensions.filter(({ name }) => name in attributesOf(key));
  const applies = asked.every((one) => dimensionsOn(category).includes(one));
  return !applies && note("This attribute does not apply to this garment. Choose another of either.");
}

function line(points, step) {
  if (!points.length) return note("No dated look here shows whether it is worn. Try fewer filters.");
  const data = points.map(({ start, support }) => ({ ...support, start: new Date(start), ends: interval(support) }));
  const period = d3.utcFormat(PERIODS[step]);
  const describe = (one) => `${period(one.start)}\n${inFull(one)}`;
  const thin = ({ total }) => total < THIN_SLICE;
  const [xy, band] = [
    { x: "start", y: "share" },
    { x: "start", y1: ({ ends }) => ends[0], y2: ({ ends }) => ends[1] },
  ];
  return [
    chart("The share in each period, with its 95% interval", (width) => ({
      height: 340,
      marginRight: 30,
      x: {
        label: null,
        tickFormat: period,
        ticks: data.map(({ start }) => start).filter((_, at) => at % Math.ceil((90 * data.length) / width) === 0),
      },
      y: { label: null, tickFormat: "%", grid: true, zero: true, ticks: 6, tickSize: 0 },
      marks: [
        Plot.areaY(data, { ...band, fill: ACCENT, fillOpacity: 0.1 }),
        Plot.ruleX(data, { ...band, stroke: ACCENT, strokeOpacity: 0.25 }),
        Plot.lineY(data, { ...xy, stroke: ACCENT, strokeWidth: 2 }),
        Plot.dot(data, {
          ...xy,
          ariaLabel: describe,
          r: 3.5,
          stroke: ACCENT,
          fill: (one) => (thin(one) ? "var(--card)" : ACCENT),
        }),
        Plot.tip(data, Plot.pointerX({ ...xy, title: describe })),
      ],
    })),
    data.some(thin) && warning(`Hollow points rest on under ${THIN_SLICE} looks, which is too thin to trust.`),
  ];
}

function trend(state) {
  const key = [state.category, state.attribute].filter(Boolean).join("|");
  return panel({
    title: `${capital(styleName(key))} over time`,
    lede: `The ${phraseOf(key) ? "estimated " : ""}share of the looks that wear it. The band is a 95% interval.`,
    graphql: query(field("trend", { style: styleInput(key), ...sliceOf(state), step: state.step }, "start", SUPPORT)),
    draw: (points) => misfit(state.category, key) || line(points, state.step || "month"),
  });
}

function chartStyle(category, ...attributes) {
  changeControls({ category, attribute: attributes.join("|") });
  scrollTo(0, 0);
}

function changes(found) {
  if (!found.length)
    return note("No style has changed beyond chance. It takes dated looks from two years in a row to tell.");
  const rows = found.map(({ style, change, support, supportBefore }) => ({
    style,
    supports: [support, supportBefore],
    remark: `${signed(100 * change, 1)} points`,
    onclick: () => chartStyle(...style.key.split("|")),
  }));
  return [
    legend([found[0].period, found[0].yearBefore].map(({ since, until }) => `${since} to ${until}`)),
    gapChart(rows),
  ];
}

function rising(state) {
  const selection = [
    STYLE,
    "change period { since until } yearBefore { since until }",
    SUPPORT,
    SUPPORT.replace("support", "supportBefore"),
  ];
  return panel({
    title: "Rising and falling",
    lede: `The latest three months against the same days a year before, at a fixed mix of occasions and genders.
      Click a style to chart it.`,
    graphql: query(field("rising", { ...sliceOf(state), by: dimensionsOf(state.by) }, ...selection)),
    draw: changes,
  });
}

export default {
  name: "Trends",
  defaults: () => ({ category: "dress", step: "quarter", by: "category" }),
  controls: () => [
    filters([occasion()]),
    row(
      category([]),
      attribute(),
      select(
        "step",
        "Per",
        Object.keys(PERIODS).map((one) => [one, capital(one)]),
      ),
      detail("Split risers by"),
    ),
  ],
  heading: (state) => `Trends: ${sliceName(state)}`,
  results: (state) => [
    sliceSize({ ...state, since: state.since || EARLIEST }, "dated posts only"),
    trend(state),
    rising(state),
  ],
  lacking: () => !known.date && "Trends need dates, and no post has one. They come from EXIF or a table of posts.",
};

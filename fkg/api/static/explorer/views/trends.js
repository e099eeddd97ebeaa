import { ACCENT, chart, SECOND } from "../chart.js";
import { filters, occasion, row, select } from "../controls.js";
import { note, warning } from "../dom.js";
import { detail, garment, pooling } from "../garments.js";
import { gapChart, legend } from "../gaps.js";
import { acrossCategories, dimensionsOf, field, query, sliceOf, STYLE, styleInput, SUPPORT } from "../graphql.js";
import { counted, inFull, interval, signed, THIN_SLICE } from "../numbers.js";
import { panel, sliceSize } from "../panel.js";
import { changeControls } from "../state.js";
import { capital, known, phraseOf, sliceName, styleName } from "../vocabulary.js";

const PERIODS = { week: "%-d %b %Y", month: "%b %Y", quarter: "Q%q %Y", year: "%Y" };
// A look with no date fails any filter by date.
const EARLIEST = "0001-01-01";
// If no smaller change of share could have been found, finding none says little.
const TELLING_CHANGE = 0.1;

function line(points, step) {
  if (!points.length) return note("No dated look here shows whether it is worn. Try fewer filters.");
  const data = points.map(({ start, support, yearBefore, beyondSeason }) => ({
    ...support,
    start: new Date(start),
    ends: interval(support),
    before: yearBefore?.discountedShare,
    beyondSeason,
  }));
  const beyond = data.filter(({ beyondSeason }) => beyondSeason);
  const period = d3.utcFormat(PERIODS[step]);
  const describe = (one) => `${period(one.start)}\n${inFull(one)}`;
  const thin = ({ total }) => total < THIN_SLICE;
  const [xy, band] = [
    { x: "start", y: "discountedShare" },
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
        Plot.lineY(data, { x: "start", y: "before", stroke: SECOND, strokeDasharray: "4 4" }),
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
    data.some(({ before }) => before !== undefined) &&
      note(
        "The dashed line is the year before. ",
        beyond.length
          ? `Beyond the season and chance, the share differs from it in ${counted(beyond.length, step)}, ` +
              `first in ${period(beyond[0].start)}.`
          : `No ${step} differs from it beyond chance, so any rise may be only the season’s.`,
      ),
    data.some(thin) && warning(`Hollow points rest on under ${THIN_SLICE} looks, which is too thin to trust.`),
  ];
}

function trend(state) {
  const key = [state.category, state.attribute].filter(Boolean).join("|");
  const selection = ["start", SUPPORT, "yearBefore { discountedShare } beyondSeason"];
  return panel({
    title: `${capital(styleName(key))} over time`,
    lede: `The ${phraseOf(key) ? "estimated " : ""}share of the looks that wear it, with each author counted once.
      The band is a 95% interval.`,
    graphql: query(field("trend", { style: styleInput(key), ...sliceOf(state), step: state.step }, ...selection)),
    draw: (points) => line(points, state.step || "month"),
  });
}

function chartStyle(category, ...attributes) {
  changeControls({ category, attribute: attributes.join("|") });
  scrollTo(0, 0);
}

function nothingFound({ period, yearBefore, leastChange }) {
  if (!period) return warning("Too few posts to tell: none here has a date.");
  const size = ({ since, until, posts, authors }) =>
    `${counted(posts, "post")} by ${counted(authors, "author")} from ${since} to ${until}`;
  const sizes = `${size(period)}, against ${size(yearBefore)}.`;
  if (leastChange === null) return warning(`Too few posts to tell: ${sizes}`);
  const limit = `No change of under ${(100 * leastChange).toFixed(1)} points could have been found.`;
  if (leastChange > TELLING_CHANGE) return warning(`Too few posts to tell: ${sizes} ${limit}`);
  return note(`No style has changed beyond chance in ${sizes} ${limit}`);
}

function changes(report) {
  const { found, period, yearBefore } = report;
  if (!found.length) return nothingFound(report);
  const rows = found.map(({ style, change, support, supportBefore }) => ({
    style,
    supports: [support, supportBefore],
    remark: `${signed(100 * change, 1)} points`,
    onclick: () => chartStyle(...style.key.split("|")),
  }));
  return [legend([period, yearBefore].map(({ since, until }) => `${since} to ${until}`)), gapChart(rows)];
}

function rising(state) {
  const selection = [
    "period { since until posts authors } yearBefore { since until posts authors } leastChange",
    field("found", {}, STYLE, "change", SUPPORT, SUPPORT.replace("support", "supportBefore")),
  ];
  const values = { ...sliceOf(state), by: dimensionsOf(state.by), acrossCategories: acrossCategories(state) };
  return panel({
    title: "Rising and falling",
    lede: `The latest three months against the same days a year before, at a fixed mix of occasions and genders.
      Click a style to chart it.`,
    graphql: query(field("changes", values, ...selection)),
    draw: changes,
  });
}

export default {
  name: "Trends",
  defaults: () => ({ category: "dress", step: "quarter", by: "category" }),
  controls: () => [
    filters([occasion()]),
    row(
      garment(),
      select(
        "step",
        "Per",
        Object.keys(PERIODS).map((one) => [one, capital(one)]),
      ),
      detail("Split risers by"),
      pooling(),
    ),
  ],
  heading: (state) => `Trends: ${sliceName(state)}`,
  results: (state) => [
    sliceSize({ ...state, since: state.since || EARLIEST }, "dated posts only"),
    trend(state),
    rising(state),
  ],
  lacking: () =>
    !known.date &&
    `Trends need dates, and no post has one. They come from EXIF or a table of posts. To try this view on generated
      posts, run “make run DEMO=trends”.`,
};

// How counted facts read, and how far they can be trusted.

export const THIN_SLICE = 30;
export const FEW_POSTS = 5;
// A style that is less distinctive than this is worn about as much as usual, or else is seen too seldom to tell.
export const DISTINCTIVE = 1.15;
// A number that allows for authors is given beside the plain one if they are this far apart.
export const NOTABLE = 0.03;

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

export const times = (lift) => (lift < 0.05 ? "<0.1×" : `${lift.toFixed(lift < 10 ? 1 : 0)}×`);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const signed = (number, digits = 2) => d3.format(`+.${digits}f`)(number);

/** Whether the share is notably another when each author counts once. */
export const isSwayed = ({ share, discountedShare }) => Math.abs(share - discountedShare) >= NOTABLE;

/** The discounted share's 95% interval. */
export const interval = ({ weight, upperBound }) => [weight, upperBound];

const range = (support) => `likely ${interval(support).map(percent).join(" to ")}`;

export const outOf = ({ count, total }) => `${count.toLocaleString("en")} of ${counted(total, "look")}`;

export const againstUsual = ({ share, lift }) =>
  [share, share / lift].map(d3.format(".2~p")).join(" against the usual ");

export function inFull(support) {
  const { share, discountedShare } = support;
  const voted = percent(share) === percent(discountedShare) ? "" : `${percent(discountedShare)} by author, `;
  return `${percent(share)}, ${outOf(support)} (${voted}${range(support)})`;
}

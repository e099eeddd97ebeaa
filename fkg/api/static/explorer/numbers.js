// How counted facts read, and how far they can be trusted.

export const THIN_SLICE = 30;
export const FEW_POSTS = 5;
const NOTABLE_DISCOUNT = 0.03;

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const signed = (number, digits = 2) => d3.format(`+.${digits}f`)(number);

/** Whether the share is notably another when each author counts once. */
export const isSwayed = ({ share, discountedShare }) => Math.abs(share - discountedShare) >= NOTABLE_DISCOUNT;

/** The discounted share's 95% interval. */
export const interval = ({ weight, upperBound }) => [weight, upperBound];

export const range = (support) => interval(support).map(percent).join(" to ");

export const outOf = ({ count, total }) => `${count.toLocaleString("en")} of ${counted(total, "look")}`;

export function inFull(support) {
  const { share, discountedShare, authors, lift } = support;
  const looks = `${outOf(support)}, ${lift.toFixed(1)}× the usual share`;
  if (percent(share) === percent(discountedShare)) return `${percent(share)} (${range(support)}), ${looks}`;
  const discounted = `${percent(discountedShare)} (${range(support)}) with each author counted once`;
  return `${discounted}. From ${counted(authors, "author")}: ${percent(share)}, ${looks}`;
}

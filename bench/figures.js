export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];
}

export const median = (values) => percentile(values, 0.5);

/** Round by round, because a shared machine's speed drifts between rounds. */
export const medianRatio = (values, others) => median(values.map((value, round) => value / others[round]));

const figure = (value) =>
  typeof value === "number" ? Number(value.toPrecision(3)).toLocaleString("en-US") : value;

/** Prints a Markdown table, with numbers to three digits. */
export function table(title, header, rows) {
  const line = (cells) => `| ${cells.map(figure).join(" | ")} |`;
  console.log(
    [`\n### ${title}\n`, line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n"),
  );
}

export const atLeast = (what, value, target) => [
  what,
  `at least ${target}`,
  value,
  value >= target ? "met" : "**missed**",
];
export const atMost = (what, value, target) => [
  what,
  `at most ${target}`,
  value,
  value <= target ? "met" : "**missed**",
];

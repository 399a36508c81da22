/** One line of a metric. Label values are not escaped, so they must never come from a request. */
export interface Series {
  /** For the parts of a histogram, such as `_sum`. */
  readonly suffix?: string;
  readonly labels: Readonly<Record<string, string | number>>;
  readonly value: number;
}

export interface Metric {
  readonly name: string;
  readonly type: "counter" | "gauge" | "histogram";
  readonly help: string;
  readonly series: readonly Series[];
}

/** A metric in Prometheus' text format. */
export function exposition(prefix: string, { name, type, help, series }: Metric): string {
  const lines = series.map(({ suffix = "", labels, value }) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}="${text}"`);
    return `${prefix}${name}${suffix}${pairs.length === 0 ? "" : `{${pairs.join()}}`} ${value}\n`;
  });
  return `# HELP ${prefix}${name} ${help}\n# TYPE ${prefix}${name} ${type}\n${lines.join("")}\n`;
}

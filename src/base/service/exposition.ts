import type { Registry } from "prom-client";

const PREFIX = "fieldgate_";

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
function exposition({ name, type, help, series }: Metric): string {
  const lines = series.map(({ suffix = "", labels, value }) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}="${text}"`);
    return `${PREFIX}${name}${suffix}${pairs.length === 0 ? "" : `{${pairs.join()}}`} ${value}\n`;
  });
  return `# HELP ${PREFIX}${name} ${help}\n# TYPE ${PREFIX}${name} ${type}\n${lines.join("")}\n`;
}

let processFigures: Registry | undefined;

/** These metrics and the figures of the process, which prom-client collects from the first scrape on. */
export async function scrape(metrics: readonly Metric[]): Promise<{ contentType: string; text: string }> {
  const { collectDefaultMetrics, Registry } = await import("prom-client");
  if (processFigures === undefined) {
    processFigures = new Registry();
    collectDefaultMetrics({ register: processFigures, prefix: PREFIX });
  }
  const text = metrics.map(exposition).join("") + (await processFigures.metrics());
  return { contentType: processFigures.contentType, text };
}

// A value that holds a variable with no value is left unjudged, and counted.
import { valueAt } from "../../base/json/values.js";
import { counted, listed } from "../../base/text/words.js";
import type { Finding } from "../../engine/finding.js";
import { valuesBehind } from "../report/placeholder-hint.js";
import type { Summary } from "../report/report.js";
import type { Manifest } from "./manifest-stream.js";

const MAX_NAMED = 5;

export function restsOnUnknown({ error }: Finding, { object, unknown }: Manifest): boolean {
  if (!unknown?.size) return false;
  const keys = error.path.segments.map((segment) => valueAt(segment, ["name"]));
  return [...valuesBehind(error, object), ...keys].some(
    (value) => typeof value === "string" && unknown.has(value),
  );
}

export class UnknownValues {
  readonly #names = new Set<string>();
  #count = 0;

  add({ unknown }: Manifest): void {
    this.#count += unknown?.size ?? 0;
    for (const name of unknown?.values() ?? []) this.#names.add(`\${${name}}`);
  }

  tell(summary: Summary): void {
    const names = [...this.#names];
    if (names.length === 0) return;
    const shown =
      names.length > MAX_NAMED ? [...names.slice(0, MAX_NAMED), `${names.length - MAX_NAMED} more`] : names;
    summary.unjudged = this.#count;
    summary.skipped.add(
      `${counted(this.#count, "value")} left unjudged, since ${listed(shown, "and")} ${names.length > 1 ? "look like variables" : "looks like a variable"} with no value; give --var NAME=VALUE`,
    );
  }
}

// Judges one value by some keywords of its own schema, and not by those of the values inside it.

import { type JsonObject, listAt, without } from "../../base/json/values.js";
import { memoized } from "../../base/memoized.js";
import { runOwnRules } from "../structural/cel-rules.js";
import { Compiler } from "../structural/compiler.js";
import { withDefaults } from "../structural/defaults.js";
import { embeddedTypeErrors } from "../structural/embedded.js";
import { CEL_RULES } from "../structural/keywords.js";
import { breaksLaterFormat } from "../structural/later-formats.js";
import { listKeyErrors } from "../structural/list-keys.js";
import type { SchemaNode } from "../structural/nodes.js";
import type { Minor } from "../versions.js";
import type { Outcome, Threat } from "./threat.js";

/** All that a schema demands of its own value. */
export const demandsOf: (schema: JsonObject) => JsonObject = memoized((schema) =>
  without(schema, ["properties", "items", "additionalProperties"]),
);

export class DemandJudge {
  readonly #compiler = new Compiler();
  readonly #minor: Minor;

  constructor(minor: Minor) {
    this.#minor = minor;
  }

  refuses({ demands, now }: Threat, value: unknown, old?: unknown): boolean {
    return ["refused", "unforgivable"].includes(this.judge(demands, now, value, old));
  }

  /** `node` gives the defaults, and the types for CEL. With `old`, the write is an update. */
  judge(demands: JsonObject, node: SchemaNode, given: unknown, old?: unknown): Outcome {
    const value = withDefaults(given, node.schema);
    // Outside a list, such a null is dropped before anything is validated.
    if (value === null && node.schema.nullable !== true && node.parent?.schema.type !== "array")
      return "passes";
    const described = { value, schema: demands, path: node.field };
    const isRefused =
      !this.#compiler.compile(demands)(value) ||
      breaksLaterFormat(demands, value, this.#minor) ||
      listKeyErrors(described).length > 0;
    if (isRefused) return "refused";
    if (embeddedTypeErrors(described).length > 0) return "unforgivable";
    const { errors, skipped } = runOwnRules(
      listAt(demands, [CEL_RULES]),
      { ...described, schema: node.schema },
      old === undefined ? undefined : withDefaults(old, node.schema),
    );
    if (errors.length === 0) return skipped.size > 0 ? "unknown" : "passes";
    return errors.every(({ judged }) => judged) ? "refused" : "unforgivable";
  }
}

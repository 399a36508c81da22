// Looks for a whole object that one version of the old CRD accepts, and that the new CRD refuses for a given reason.

import { isObject, type JsonObject } from "../../base/json/values.js";
import { itemKeyOf } from "../structural/correlation.js";
import { settingOf } from "../structural/keyword-table.js";
import { listMapKeys } from "../structural/keywords.js";
import type { SchemaNode } from "../structural/nodes.js";
import type { Minor } from "../versions.js";
import { DemandJudge, demandsOf } from "./demands.js";
import { Drawer } from "./drawer.js";
import { routeTo, withHeader } from "./header.js";
import { combined, type Hints, keywordHints, NO_HINTS } from "./hints.js";
import { Prover } from "./prover.js";
import { type Evidence, type Example, isAboutChange, type Threat, type VersionPair } from "./threat.js";

/** How many values are tried for the field that changed, and how many whole objects are built around those that fail. */
const VALUE_TRIES = 1500;
const OBJECT_TRIES = 30;
/** How many steps may be taken for each of those two. */
const VALUE_STEPS = 100_000;
const OBJECT_STEPS = 8000;
/** For a rule about a change, each value is paired with this many of the first ones, and of the latest. */
const PARTNERS = 6;
/** etcd stores an object of up to 1.5 MiB. */
const MAX_WITNESS_LENGTH = 1_000_000;

/** An item of a list that is a map is compared only with the old item that has its key. */
function canBePaired({ parent }: SchemaNode, value: unknown, before: unknown): boolean {
  const keys = listMapKeys(parent?.schema ?? {});
  return before === undefined || keys === undefined || itemKeyOf(value, keys) === itemKeyOf(before, keys);
}

/** Each value by itself and, with `areUpdates`, before and after its partners. */
function* writesOf(
  sources: readonly Iterable<unknown>[],
  areUpdates: boolean,
): Generator<[value: unknown, before?: unknown]> {
  const earlier: unknown[] = [];
  for (const values of sources) {
    for (const value of values) {
      yield [value];
      for (const other of [...earlier.slice(0, PARTNERS), ...earlier.slice(PARTNERS).slice(-PARTNERS)]) {
        yield [value, other];
        yield [other, value];
      }
      if (areUpdates) earlier.push(value);
    }
  }
}

export class WitnessSearch {
  readonly #root: SchemaNode;
  readonly #judge: DemandJudge;
  readonly #prover: Prover;

  constructor(pair: VersionPair, minor: Minor) {
    this.#root = withHeader(...pair.old);
    this.#judge = new DemandJudge(minor);
    this.#prover = new Prover(pair, this.#judge, minor);
  }

  /** The plainest object that the old CRD accepts. */
  plainObject(): JsonObject | undefined {
    const drawer = new Drawer(this.#judge).allowing(VALUE_STEPS);
    for (const object of drawer.values(this.#root, NO_HINTS, OBJECT_TRIES) as Iterable<JsonObject>)
      if (this.#prover.oldAccepts({ object })) return object;
    return undefined;
  }

  /** Whether the old schema has so few values that all could be tried, and the threat refuses none. */
  isHarmless(threat: Threat): boolean {
    const { schema } = threat.old;
    const values =
      settingOf(schema, "enum") ??
      (schema.type === "boolean" ? [true, false, ...(schema.nullable ? [null] : [])] : undefined);
    if (!Array.isArray(values) || isAboutChange(threat)) return false;
    return [...values, ...(threat.values ?? [])].every(
      (value) => this.#judge.judge(threat.demands, threat.now, value) === "passes",
    );
  }

  find(threat: Threat): Evidence | undefined {
    const isUpdated = isAboutChange(threat) || `${threat.old.field}`.startsWith("status");
    const drawer = new Drawer(this.#judge, isUpdated);
    const route = routeTo(threat.old, this.#root);
    const hints = combined(keywordHints(threat.demands), threat.hints ?? NO_HINTS);
    let unproven: Evidence | undefined;
    let tries = 0;
    for (const example of this.#examples(threat, route.at(-1) ?? this.#root, hints)) {
      const object = drawer.allowing(OBJECT_STEPS).around(this.#root, { route, value: example.value });
      const isUsable = isObject(object) && JSON.stringify(object).length <= MAX_WITNESS_LENGTH;
      const proof = isUsable ? this.#prover.smallestProof(object, threat, example.before) : undefined;
      if (proof) return proof;
      if (!isUsable) unproven ??= { ...example, write: undefined };
      if (++tries === OBJECT_TRIES) break;
    }
    return unproven;
  }

  *#examples(threat: Threat, node: SchemaNode, hints: Hints): Generator<Example> {
    const drawer = new Drawer(this.#judge).allowing(VALUE_STEPS);
    const given = (threat.values ?? []).filter((value) => drawer.accepts(node, value));
    const values = [given, drawer.values(node, hints, VALUE_TRIES)];
    for (const [value, before] of writesOf(values, isAboutChange(threat))) {
      if (!this.#judge.refuses(threat, value, before)) continue;
      const isAllowed =
        before === undefined || this.#judge.judge(demandsOf(node.schema), node, value, before) === "passes";
      if (isAllowed && canBePaired(threat.now, value, before)) yield { value, before };
    }
  }
}

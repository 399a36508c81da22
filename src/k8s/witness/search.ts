// Looks for a whole object that one version of the old CRD accepts, and that the new CRD refuses for a given reason.

import { DNS_SUBDOMAIN } from "../../base/formats/dns-name.js";
import {
  isContainer,
  type JsonObject,
  type JsonPath,
  listAt,
  textAt,
  valueAt,
  without,
} from "../../base/json/values.js";
import { readsOldSelf } from "../cel/old-self.js";
import type { Definition, Version } from "../crd/definition.js";
import { editedValue } from "../editing/edit.js";
import type { Path } from "../field/path.js";
import { apiVersionOf } from "../identity.js";
import { CrdSchema } from "../structural/crd-schema.js";
import { settingOf } from "../structural/keyword-table.js";
import { CEL_RULES, propertiesOf, propertySchema } from "../structural/keywords.js";
import { ancestorsOf, propertyNode, type SchemaNode } from "../structural/nodes.js";
import type { Minor } from "../versions.js";
import { DemandJudge, demandsOf, type Outcome } from "./demands.js";
import { Drawer } from "./drawer.js";
import { combined, type Hints, keywordHints, NO_HINTS } from "./hints.js";
import { shrunk } from "./shrink.js";

/** How many values are tried for the field that changed, and how many whole objects are built around those that fail. */
const VALUE_TRIES = 1500;
const OBJECT_TRIES = 30;
/** How many values may be judged, at any depth, for each of those two. */
const VALUE_STEPS = 60_000;
const OBJECT_STEPS = 4000;
const PARTNERS = 6;
/** etcd stores an object of up to 1.5 MiB. */
const MAX_WITNESS_LENGTH = 1_000_000;

/** Keywords of the new CRD that may refuse a value which the old CRD accepts. */
export interface Threat {
  readonly old: SchemaNode;
  readonly now: SchemaNode;
  readonly demands: JsonObject;
  readonly hints?: Hints;
  /** Values to try first. */
  readonly values?: readonly unknown[];
}

/** A create, or with `from` an update of that stored object. */
export interface Write {
  readonly object: JsonObject;
  readonly from?: JsonObject | undefined;
  readonly subresource?: "status" | undefined;
}

/** A value of the threat's field that the old schema of that field accepts, and the threat refuses. */
interface Example {
  readonly value: unknown;
  /** For a rule about a change, the value before it. */
  readonly before?: unknown;
  readonly outcome: Outcome;
}

export interface Evidence extends Example {
  /** `undefined` if no whole object could be built around the value. */
  readonly write: Write | undefined;
}

export interface VersionPair {
  readonly old: readonly [Definition, Version];
  readonly now: readonly [Definition, Version];
}

/** The root's schema, with what the API server demands of every object. */
function withHeader({ group, kind }: Definition, { name: version, root }: Version): SchemaNode {
  const own = propertySchema(propertySchema(root.schema, "metadata") ?? {}, "name");
  const name = {
    type: "string",
    ...own,
    allOf: [
      { pattern: DNS_SUBDOMAIN.pattern.source, maxLength: DNS_SUBDOMAIN.maxLength },
      ...listAt(own, ["allOf"]),
    ],
  };
  const header = {
    apiVersion: { type: "string", enum: [apiVersionOf({ group, version })] },
    kind: { type: "string", enum: [kind] },
    metadata: { type: "object", required: ["name"], properties: { name } },
  };
  const required = [...Object.keys(header), ...listAt(root.schema, ["required"])];
  return {
    ...root,
    schema: { ...root.schema, required, properties: { ...propertiesOf(root.schema), ...header } },
  };
}

const isAboutChange = ({ demands }: Threat): boolean =>
  listAt(demands, [CEL_RULES]).some((entry) => readsOldSelf(textAt(entry, ["rule"])));

/** Each value by itself and, for a rule about a change, before and after the first and the latest of the others. */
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

/** Where an object has values of a field such as `spec.ports[*].name`. */
function pathsOf(object: unknown, { segments }: Path): JsonPath[] {
  return segments.reduce<JsonPath[]>(
    (paths, segment) =>
      paths.flatMap((path) => {
        const holder = valueAt(object, path);
        const all = Array.isArray(holder)
          ? [...holder.keys()]
          : isContainer(holder)
            ? Object.keys(holder)
            : [];
        return all
          .filter((step) => !("name" in segment) || step === segment.name)
          .map((step) => [...path, step]);
      }),
    [[]],
  );
}

export class WitnessSearch {
  readonly #pair: VersionPair;
  readonly #root: SchemaNode;
  readonly #judge: DemandJudge;
  /** For a write of the object, and for a write of its status. */
  readonly #schemas: Record<"object" | "status", readonly [old: CrdSchema, now: CrdSchema]>;

  constructor(pair: VersionPair, minor: Minor) {
    const of = ([crd, version]: VersionPair["old"], keepsStatus: boolean): CrdSchema =>
      CrdSchema.of(crd, keepsStatus ? { ...version, hasStatusSubresource: false } : version, minor);
    this.#pair = pair;
    this.#root = withHeader(...pair.old);
    this.#judge = new DemandJudge(minor);
    this.#schemas = {
      object: [of(pair.old, false), of(pair.now, false)],
      status: [of(pair.old, true), of(pair.now, true)],
    };
  }

  /** The plainest object that the old CRD accepts. */
  plainObject(): JsonObject | undefined {
    for (const object of new Drawer(this.#judge)
      .allowing(VALUE_STEPS)
      .values(this.#root, NO_HINTS, OBJECT_TRIES))
      if (this.#oldAccepts({ object: object as JsonObject })) return object as JsonObject;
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
    const drawer = new Drawer(this.#judge);
    const route = this.#routeTo(threat.old);
    const hints = combined(keywordHints(threat.demands), threat.hints ?? NO_HINTS);
    let unproven: Evidence | undefined;
    let tries = 0;
    for (const example of this.#examples(threat, route.at(-1) ?? this.#root, hints)) {
      const object = drawer.allowing(OBJECT_STEPS).around(this.#root, { route, value: example.value }) as
        | JsonObject
        | undefined;
      if (object === undefined || JSON.stringify(object).length > MAX_WITNESS_LENGTH)
        unproven ??= { ...example, write: undefined };
      else if (this.#confirmed(object, threat, example.before))
        return this.#smallest(object, threat, example.before);
      if (++tries === OBJECT_TRIES) break;
    }
    return unproven;
  }

  #smallest(object: JsonObject, threat: Threat, before: unknown): Evidence | undefined {
    const isWhole = (one: JsonObject): boolean =>
      one.apiVersion === object.apiVersion && one.kind === object.kind;
    const small = shrunk(object, (one) => isWhole(one) && this.#confirmed(one, threat, before) !== undefined);
    const keepsHeader = (one: unknown): boolean =>
      threat.old.parent !== undefined || isWhole(one as JsonObject);
    return this.#confirmed(
      small,
      threat,
      shrunk(before, (one) => keepsHeader(one) && this.#confirmed(small, threat, one) !== undefined),
    );
  }

  /** The schemas below the root, down to `node`. Those of the header are the stricter ones that were added. */
  #routeTo(node: SchemaNode): SchemaNode[] {
    let parent: SchemaNode | undefined = this.#root;
    return [node, ...ancestorsOf(node)]
      .reverse()
      .slice(1)
      .map((step) => {
        const segment = step.field.segments.at(-1);
        parent = parent && segment && "name" in segment ? propertyNode(parent, segment.name) : undefined;
        return parent ?? step;
      });
  }

  *#examples(threat: Threat, node: SchemaNode, hints: Hints): Generator<Example> {
    const drawer = new Drawer(this.#judge).allowing(VALUE_STEPS);
    const given = (threat.values ?? []).filter((value) => drawer.accepts(node, value));
    const values = [given, drawer.values(node, hints, VALUE_TRIES)];
    for (const [value, before] of writesOf(values, isAboutChange(threat))) {
      const outcome = this.#outcomeOf(threat, value, before);
      const isAllowed =
        before === undefined || this.#judge.judge(demandsOf(node.schema), node, value, before) === "passes";
      if (outcome && isAllowed) yield { value, before, outcome };
    }
  }

  /** `undefined` unless the threat refuses the value. */
  #outcomeOf({ demands, now }: Threat, value: unknown, before: unknown): Outcome | undefined {
    const outcome = this.#judge.judge(demands, now, value, before);
    return outcome === "refused" || outcome === "unforgivable" ? outcome : undefined;
  }

  /** Judges an object as `check` would, under both CRDs. */
  #confirmed(object: JsonObject, threat: Threat, before: unknown): Evidence | undefined {
    const path = pathsOf(object, threat.old.field).find((one) =>
      this.#outcomeOf(threat, valueAt(object, one), before),
    );
    if (path === undefined) return undefined;
    const value = valueAt(object, path);
    const replaced = (): unknown =>
      path.length === 0 ? before : editedValue(object, [{ action: "set", path, value: before }]);
    const from = before === undefined ? undefined : (replaced() as JsonObject);
    // With a status subresource, a write of the object itself leaves the status as it is.
    const isOfStatus = path[0] === "status" && this.#pair.old[1].hasStatusSubresource;
    const write: Write = isOfStatus
      ? { object, from: from ?? without(object, ["status"]), subresource: "status" }
      : { object, from };
    const { errors } = this.#schemas[write.subresource ?? "object"][1].prepare(object, write.from);
    const isRefused = errors.some(({ rule, isForgiven }) => !isForgiven && rule !== "crd-unknown-field");
    const outcome = this.#outcomeOf(threat, value, before) as Outcome;
    return isRefused && this.#oldAccepts(write) ? { value, before, outcome, write } : undefined;
  }

  #oldAccepts({ object, from, subresource }: Write): boolean {
    const [schema] = this.#schemas[subresource ?? "object"];
    return [schema.prepare(object, from), ...(from ? [schema.prepare(from)] : [])].every(
      ({ errors, skipped }) => errors.length + skipped.length === 0,
    );
  }
}

// Judges a whole object under both CRDs, as `check` would.

import { type JsonObject, type JsonPath, valueAt, without } from "../../base/json/values.js";
import { editedValue } from "../editing/edit.js";
import type { Path, Segment } from "../field/path.js";
import { CrdSchema } from "../structural/crd-schema.js";
import { withDefaults } from "../structural/defaults.js";
import type { Minor } from "../versions.js";
import type { DemandJudge } from "./demands.js";
import { shrunk, stepsInto } from "./shrink.js";
import type { Evidence, Threat, VersionPair, Write } from "./threat.js";

/** Where an object has values of a field such as `spec.ports[*].name`. */
function pathsOf(object: unknown, { segments }: Path): JsonPath[] {
  const below = (path: JsonPath, segment: Segment): JsonPath[] =>
    stepsInto(valueAt(object, path))
      .filter((step) => !("name" in segment) || step === segment.name)
      .map((step) => [...path, step]);
  return segments.reduce<JsonPath[]>((paths, segment) => paths.flatMap((path) => below(path, segment)), [[]]);
}

export class Prover {
  readonly #judge: DemandJudge;
  readonly #hasStatusSubresource: boolean;
  /** For a write of the object, and for a write of its status. */
  readonly #schemas: Record<"object" | "status", readonly [old: CrdSchema, now: CrdSchema]>;

  constructor({ old, now }: VersionPair, judge: DemandJudge, minor: Minor) {
    const ofStatus = ([crd, version]: VersionPair["old"]): CrdSchema =>
      CrdSchema.of(crd, { ...version, hasStatusSubresource: false }, minor);
    this.#judge = judge;
    this.#hasStatusSubresource = old[1].hasStatusSubresource;
    this.#schemas = {
      object: [CrdSchema.of(...old, minor), CrdSchema.of(...now, minor)],
      status: [ofStatus(old), ofStatus(now)],
    };
  }

  oldAccepts({ object, from, subresource }: Write): boolean {
    const [schema] = this.#schemas[subresource ?? "object"];
    return [schema.prepare(object, from), ...(from ? [schema.prepare(from)] : [])].every(
      ({ errors, skipped }) => errors.length + skipped.length === 0,
    );
  }

  /** If the object proves the threat, gives the proof without all that it does not need. */
  smallestProof(object: JsonObject, threat: Threat, before: unknown): Evidence | undefined {
    const isOfKind = (one: JsonObject | undefined): boolean =>
      one === undefined || (one.apiVersion === object.apiVersion && one.kind === object.kind);
    const proves = (one: JsonObject, earlier: unknown): boolean => {
      const write = this.#proof(one, threat, earlier)?.write;
      return write !== undefined && isOfKind(write.object) && isOfKind(write.from);
    };
    if (!proves(object, before)) return undefined;
    const small = shrunk(object, (one) => proves(one, before));
    return this.#proof(
      small,
      threat,
      shrunk(before, (one) => proves(small, one)),
    );
  }

  #writeOf(object: JsonObject, path: JsonPath, before: unknown): Write {
    const replaced = (): unknown =>
      path.length === 0 ? before : editedValue(object, [{ action: "set", path, value: before }]);
    const from = before === undefined ? undefined : (replaced() as JsonObject);
    // With a status subresource, a write of the object itself leaves the status as it is.
    return path[0] === "status" && this.#hasStatusSubresource
      ? { object, from: from ?? without(object, ["status"]), subresource: "status" }
      : { object, from };
  }

  #proof(object: JsonObject, threat: Threat, before: unknown): Evidence | undefined {
    for (const path of pathsOf(object, threat.old.field)) {
      const value = valueAt(object, path);
      if (!this.#judge.refuses(threat, value, before)) continue;
      const write = this.#writeOf(object, path, before);
      const { errors } = this.#schemas[write.subresource ?? "object"][1].prepare(object, write.from);
      // An unknown field is refused only if the client asks for that.
      const isRefused = errors.some(({ rule, isForgiven }) => !isForgiven && rule !== "crd-unknown-field");
      if (!isRefused || !this.oldAccepts(write)) return undefined;
      const stored = withDefaults(before ?? value, threat.old.schema);
      return {
        value,
        before,
        write,
        ifUnchanged: this.#judge.judge(threat.demands, threat.now, stored, stored),
      };
    }
    return undefined;
  }
}

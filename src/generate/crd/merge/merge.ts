import { isDeepStrictEqual as isEqual } from "node:util";
import { type JsonObject, listAt, textAt, valueAt, without } from "../../../base/json/values.js";
import { InputError } from "../../../base/text/input-error.js";
import { counted } from "../../../base/text/words.js";
import { definitionOf, versionNamed } from "../../../k8s/crd/definition.js";
import type { Crd } from "../../../k8s/crd/files.js";
import type { Change } from "../../../k8s/diff/change.js";
import { compareCrds } from "../../../k8s/diff/compare.js";
import { editedValue, withParents } from "../../../k8s/editing/edit.js";
import type { SchemaNode } from "../../../k8s/structural/nodes.js";
import { KNOWN_MINOR } from "../../../k8s/versions.js";
import { RECORD_PATH } from "../decorate/record.js";
import { authoredParts } from "./authored.js";
import { keysOf, member, mergeParts } from "./edits.js";
import { MergeLog, shown, type Trio } from "./log.js";
import { reviewResult } from "./review.js";
import { dropAll, mergeSchemas } from "./schema.js";

interface Crds {
  readonly existing: Crd;
  readonly generated: Crd;
  readonly base: Crd | undefined;
  /** The merged CRD, as far as the previous round has settled it. */
  readonly result: Crd;
}

function mergeMembers(
  trio: Trio,
  except: string | undefined,
  subject: string,
  prefix: string,
  log: MergeLog,
): void {
  for (const key of keysOf(trio))
    if (key !== except) mergeParts(member(trio, key), subject, prefix + key, log);
}

function versionTrio(versions: Trio, name: string, end: number): Trio {
  const find = (list: unknown): number => listAt(list, []).findIndex((one) => textAt(one, ["name"]) === name);
  const at = (list: unknown): unknown => listAt(list, [])[find(list)];
  return {
    existing: at(versions.existing),
    generated: at(versions.generated),
    base: at(versions.base),
    existingPath: [...versions.existingPath, find(versions.existing)],
    generatedPath: [...versions.generatedPath, find(versions.generated) < 0 ? end : find(versions.generated)],
  };
}

function reportUnpaired(version: Trio, schema: SchemaNode | undefined, label: string, log: MergeLog): void {
  if (schema) {
    const parts = without(version.existing as JsonObject, ["name", "schema"]);
    log.note("dropped", label, `${shown(parts)}: the version is gone`);
    dropAll(schema, label, "the version is gone", log);
  } else if (version.generated !== undefined) {
    log.note("overridden", label, "the removal of the version, which the generator changed");
  }
}

function mergeVersions(versions: Trio, { existing, generated, base, result }: Crds, log: MergeLog): void {
  const rootIn = (crd: Crd | undefined, name: string): SchemaNode | undefined =>
    crd && versionNamed(crd, name)?.root;
  let end = generated.versions.length;
  for (const name of new Set([...existing.versions, ...(base?.versions ?? [])].map((one) => one.name))) {
    const label = `${existing.name} ${name}`;
    const version = versionTrio(versions, name, end);
    const [schema, generatedSchema] = [rootIn(existing, name), rootIn(generated, name)];
    if (schema && generatedSchema) {
      mergeMembers(version, "schema", label, "", log);
      const root = rootIn(result, name) ?? generatedSchema;
      mergeSchemas(
        { existing: schema, generated: generatedSchema, base: rootIn(base, name), result: root, label },
        log,
      );
    } else if (base !== undefined && isEqual(version.generated, version.base)) {
      log.carry(version);
      log.note("kept", label, `the version as it was ${schema ? "written" : "removed"} by hand`);
      end += Number(schema !== undefined);
    } else {
      reportUnpaired(version, schema, label, log);
    }
  }
}

/**
 * Copies the annotation in which `crd decorate` records what it added. The merge keeps those additions, and a later
 * `crd decorate` can remove them only with that record. Returns the metadata that is left to merge.
 */
function carryRecord(root: Trio, log: MergeLog): Trio {
  const [metadata, record] = [member(root, "metadata"), RECORD_PATH.reduce(member, root)];
  const isLost = !log.isThreeWay && record.existing !== undefined && record.generated === undefined;
  if (!isLost || log.edits.length === 0) return metadata;
  log.carry(record);
  const generated = editedValue(metadata.generated, [
    { action: "set", path: RECORD_PATH.slice(1), value: record.existing },
  ]);
  return { ...metadata, generated };
}

function plan(crds: Crds): MergeLog {
  const { existing, generated, base } = crds;
  const log = new MergeLog(existing.document, base !== undefined);
  const root: Trio = {
    existing: authoredParts(existing.value, generated.value),
    generated: generated.value,
    base: base && authoredParts(base.value, generated.value),
    existingPath: existing.path,
    generatedPath: generated.path,
  };
  const spec = member(root, "spec");
  mergeVersions(member(spec, "versions"), crds, log);
  mergeMembers(carryRecord(root, log), undefined, existing.name, "metadata.", log);
  mergeMembers(spec, "versions", existing.name, "spec.", log);
  if (log.reworded > 0)
    log.note("overridden", existing.name, `the wording of ${counted(log.reworded, "description")}`, "none");
  return log;
}

function edited(crd: Crd, { edits }: MergeLog): Crd {
  const { value } = crd.document;
  const result = valueAt(editedValue(value, withParents(value, edits)), crd.path) as JsonObject;
  return { ...crd, ...definitionOf(result, crd.path) };
}

/** What the merged CRD does to users of the existing one, as `crd diff` would say it. */
function harmfulChanges(existing: Crd, result: Crd, log: MergeLog): Change[] {
  try {
    return compareCrds(existing, result, KNOWN_MINOR).filter(({ severity }) => severity !== "safe");
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    log.note("review", existing.name, `it is not known what the result breaks: ${error.message}`, "none");
    return [];
  }
}

/** Decides what the generated CRD takes over from the existing one. With `base`, the merge is three-way. */
export function mergeCrds(
  existing: Crd,
  generated: Crd,
  base: Crd | undefined,
): { log: MergeLog; changes: Change[] } {
  // Whether a rule can stay depends on which fields the result has, so a first round works those out.
  const draft = edited(generated, plan({ existing, generated, base, result: generated }));
  const log = plan({ existing, generated, base, result: draft });
  const result = edited(generated, log);
  reviewResult(result, generated, existing, log);
  return { log, changes: harmfulChanges(existing, result, log) };
}

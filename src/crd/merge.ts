import { isDeepStrictEqual as isEqual } from "node:util";
import { listAt, textAt } from "../formats/json.js";
import { RECORD_PATH } from "./decoration-record.js";
import { type Crd, schemasOf } from "./definitions.js";
import { keysOf, member, mergeHandEdits } from "./merge-edits.js";
import { MergeLog, type Trio } from "./merge-log.js";
import { dropAll, mergeSchemas } from "./merge-schema.js";

/** What an API server writes is no hand edit, although `kubectl get` shows it. */
const SERVER_METADATA: readonly string[] = [
  "creationTimestamp",
  "generation",
  "managedFields",
  "resourceVersion",
  "uid",
];

/** Outside the schemas, only a base can tell a hand edit from the generator's older output. */
function mergeMembers(
  trio: Trio,
  except: readonly string[],
  place: string,
  prefix: string,
  log: MergeLog,
): void {
  if (!log.isThreeWay) return;
  for (const key of keysOf(trio))
    if (!except.includes(key)) mergeHandEdits(member(trio, key), place, prefix + key, log);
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

/** What `crd decorate` wrote comes along, and it can take that back only with its record. */
function carryRecord(root: Trio, log: MergeLog): void {
  const record = RECORD_PATH.reduce(member, root);
  const isLost = !log.isThreeWay && record.existing !== undefined && record.generated === undefined;
  if (isLost && log.edits.length > 0) log.carry(record);
}

/** Decides what the generated CRD takes over from the existing one. With `base`, the merge is three-way. */
export function mergeCrds(existing: Crd, generated: Crd, base: Crd | undefined): MergeLog {
  const log = new MergeLog(existing.document, base !== undefined);
  const root: Trio = {
    existing: existing.value,
    generated: generated.value,
    base: base?.value,
    existingPath: existing.path,
    generatedPath: generated.path,
  };
  const spec = member(root, "spec");
  mergeMembers(member(root, "metadata"), SERVER_METADATA, existing.name, "metadata.", log);
  mergeMembers(spec, ["versions"], existing.name, "spec.", log);

  const [ours, theirs, common] = [schemasOf(existing), schemasOf(generated), base && schemasOf(base)];
  let end = theirs.size;
  for (const name of new Set([...ours.keys(), ...(common?.keys() ?? [])])) {
    const label = `${existing.name} ${name}`;
    const version = versionTrio(member(spec, "versions"), name, end);
    const [schema, generatedSchema] = [ours.get(name), theirs.get(name)];
    if (schema && generatedSchema) {
      mergeMembers(version, ["schema"], label, "", log);
      mergeSchemas({ existing: schema, generated: generatedSchema, base: common?.get(name), label }, log);
    } else if (base !== undefined && isEqual(version.generated, version.base)) {
      log.carry(version);
      log.note("kept", label, `the version as it was ${schema ? "written" : "removed"} by hand`);
      end += Number(schema !== undefined);
    } else if (schema) {
      dropAll(schema, label, "the version is gone", log);
    }
  }
  carryRecord(root, log);
  return log;
}

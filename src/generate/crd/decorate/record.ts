// What `crd decorate` wrote, kept in an annotation of the CRD so that a later run can take it back.

import { isDeepStrictEqual as isEqual } from "node:util";
import { z } from "zod";
import { textAt, valueAt } from "../../../base/json/values.js";
import type { Crd } from "../../../k8s/crd/files.js";
import type { Edit } from "../../../k8s/editing/edit.js";
import { ManifestError } from "../../../k8s/manifests/manifest-error.js";

export const RECORD_PATH: readonly string[] = ["metadata", "annotations", "fieldgate/decorated"];

export interface WrittenEnum {
  /** The CRD's own enum, if it had one. */
  readonly was?: readonly unknown[] | undefined;
  readonly now: readonly unknown[];
}

export interface VersionRecord {
  /** The ids of the rules that have CEL entries. */
  readonly rules: readonly string[];
  /** By field. */
  readonly enums: Readonly<Record<string, WrittenEnum>>;
}

/** By version. */
export type DecorationRecord = ReadonlyMap<string, VersionRecord>;

const values = z.array(z.unknown());
const schema: z.ZodType<Record<string, VersionRecord>> = z.record(
  z.string(),
  z.object({
    rules: z.array(z.string()),
    enums: z.record(z.string(), z.object({ was: values.optional(), now: values })),
  }),
);

export function recordOf({ value, path, document }: Crd): DecorationRecord {
  try {
    return new Map(Object.entries(schema.parse(JSON.parse(textAt(value, RECORD_PATH) || "{}"))));
  } catch {
    const why = `the annotation ${RECORD_PATH.at(-1)} is not as crd decorate wrote it; put it back, or remove it`;
    throw new ManifestError(document.offsetOf([...path, ...RECORD_PATH]), why);
  }
}

export function recordEdits(crd: Crd, record: DecorationRecord): Edit[] {
  const written = [...record].filter(([, { rules, enums }]) => rules.length + Object.keys(enums).length > 0);
  const path = [...crd.path, ...RECORD_PATH];
  if (written.length > 0) {
    const value = JSON.stringify(Object.fromEntries(written));
    return value === valueAt(crd.value, RECORD_PATH) ? [] : [{ action: "set", path, value }];
  }
  if (valueAt(crd.value, RECORD_PATH) === undefined) return [];
  const isAlone = isEqual(
    Object.keys(valueAt(crd.value, RECORD_PATH.slice(0, -1)) as object),
    RECORD_PATH.slice(-1),
  );
  return [{ action: "remove", path: isAlone ? path.slice(0, -1) : path }];
}

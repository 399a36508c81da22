// What a new CRD means for the versions in which objects are stored.
import { listAt, textAt } from "../../base/json/values.js";
import { listed } from "../../base/text/words.js";
import { type Definition, type Version, versionNamed } from "../crd/definition.js";
import type { Minor } from "../versions.js";
import type { Difference } from "./difference.js";
import { schemaDifferences } from "./schemas.js";

/** What becomes of the objects that may be stored in a version which the new CRD does not have. */
export function droppedVersion(old: Definition, { name, isStorage }: Version, now: Definition): Difference {
  const change = { what: "version", from: name, at: [...now.path, "spec", "versions"] };
  const storedVersions = listAt(old.value, ["status", "storedVersions"]);
  const storage = now.versions.find((one) => one.isStorage)?.name;
  const release = versionNamed(old, storage ?? "")?.isStorage
    ? ""
    : `release ${storage} as the storage version beside it, `;
  const migration = `first ${release}write every object again so that it is stored as ${storage}, and take ${name} out of status.storedVersions`;
  if (storedVersions.includes(name) || isStorage) {
    const why = isStorage ? "is the storage version" : "is in status.storedVersions";
    return {
      ...change,
      severity: "breaking",
      stored: { name: "stuck", text: "must be migrated first" },
      message: `the version was dropped while it ${why}, which the API server refuses; ${migration}`,
    };
  }
  return storedVersions.length > 0
    ? { ...change, severity: "safe", message: "the version was dropped, and is not in status.storedVersions" }
    : {
        ...change,
        severity: "review",
        message: `the version was dropped, and the old CRD has no status to tell whether objects are stored in it; if so, ${migration}`,
      };
}

/** With no conversion webhook, an object is stored as it was written, but pruned by the storage version's schema. */
export function newStorage(old: Definition, now: Definition, minor: Minor): Difference[] {
  const [from, to] = [old, now].map(({ versions }) => versions.find(({ isStorage }) => isStorage));
  if (!from || !to || from.name === to.name) return [];
  const change = { what: "storage", from: from.name, to: to.name, at: [...to.path, "storage"] };
  const message = `the storage version went from ${from.name} to ${to.name}`;
  const isConverted = textAt(now.value, ["spec", "conversion", "strategy"]) === "Webhook";
  const lost = (isConverted ? [] : schemaDifferences({ old: from.root, now: to.root }, minor))
    .filter(({ stored }) => stored?.name === "pruned")
    .map(({ field }) => `${field}`);
  if (lost.length === 0) return [{ ...change, message, severity: "safe" }];
  const some = listed(lost.length > 3 ? [...lost.slice(0, 3), `${lost.length - 3} more`] : lost, "and");
  const stored = { name: "pruned", text: `loses ${some} when it is next written` } as const;
  // Many projects add their conversion webhook with a kustomize patch, which these files do not show.
  return [
    {
      ...change,
      message: `${message}, which lacks fields, and the CRD names no conversion webhook`,
      severity: "review",
      stored,
    },
  ];
}

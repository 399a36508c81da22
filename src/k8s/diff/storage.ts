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

/**
 * With no conversion webhook, an object is read and written in each version as it is stored, but pruned by that
 * version's schema. So a version that is new to clients or to storage must hold what the old storage version holds.
 */
function lossesIn(
  version: Version,
  old: Definition,
  now: Definition,
  minor: Minor,
): Pick<Difference, "severity" | "stored"> & { remark: string } {
  const strategy = textAt(now.value, ["spec", "conversion", "strategy"]);
  const stored = old.versions.find(({ isStorage }) => isStorage);
  const misfits = (
    stored && strategy !== "Webhook" ? schemaDifferences({ old: stored.root, now: version.root }, minor) : []
  ).filter((one) => one.stored?.name === "pruned" || (one.what === "type" && one.severity === "breaking"));
  if (misfits.length === 0) return { severity: "safe", remark: "" };
  const fields = misfits.map(({ field }) => `${field}`);
  const some = listed(
    fields.length > 3 ? [...fields.slice(0, 3), `${fields.length - 3} more`] : fields,
    "and",
  );
  return {
    // Many projects add their conversion webhook with a kustomize patch, which these files do not show.
    severity: strategy === "None" ? "breaking" : "review",
    remark: `; ${version.name} cannot hold ${some} of ${stored?.name}, and the CRD names no conversion webhook`,
    stored: misfits.some(({ what }) => what !== "type")
      ? { name: "pruned", text: `loses what ${version.name} lacks, when it is next written in that version` }
      : { name: "apply-fails", text: `fails under server-side apply in ${version.name}` },
  };
}

export function newStorage(old: Definition, now: Definition, minor: Minor): Difference[] {
  const [from, to] = [old, now].map(({ versions }) => versions.find(({ isStorage }) => isStorage));
  if (!from || !to || from.name === to.name) return [];
  const { remark, ...harm } = lossesIn(to, old, now, minor);
  const message = `the storage version went from ${from.name} to ${to.name}${remark}`;
  return [{ what: "storage", from: from.name, to: to.name, at: [...to.path, "storage"], message, ...harm }];
}

/** A version that the old CRD does not have, or does not serve. */
export function newVersion(version: Version, old: Definition, now: Definition, minor: Minor): Difference {
  const { name, path: at, isServed, isStorage } = version;
  const change = versionNamed(old, name)
    ? { what: "served", message: "the version is now served" }
    : { what: "version", message: "the version was added" };
  // The line about the storage version says what that one loses.
  if (!isServed || isStorage) return { ...change, to: name, at, severity: "safe" };
  const { remark, ...harm } = lossesIn(version, old, now, minor);
  return { ...change, to: name, at, message: change.message + remark, ...harm };
}

// Compares two CRDs, version by version.
import { isSameJson, withoutBigints } from "../../base/json/values.js";
import { type Definition, definitionOf, type Version, versionNamed } from "../crd/definition.js";
import type { Minor } from "../versions.js";
import { WitnessSearch } from "../witness/search.js";
import { type Change, changeOf, settled } from "./change.js";
import { DELETED, type Difference } from "./difference.js";
import { schemaDifferences } from "./schemas.js";
import { crdSettings, versionSettings } from "./settings.js";
import { droppedVersion, newStorage, newVersion } from "./storage.js";

function noLongerServed(old: Definition, before: Version, now: Definition, minor: Minor): Change[] {
  const after = versionNamed(now, before.name);
  if (!before.isServed || after?.isServed) return [];
  const change = changeOf(now.name, before.name, {
    what: "served",
    from: before.name,
    at: after ? [...after.path, "served"] : [...now.path, "spec", "versions"],
    message: "the version is no longer served, so its clients get a 404",
    severity: "breaking",
  });
  const object = new WitnessSearch({ old: [old, before], now: [old, before] }, minor).plainObject();
  return [{ ...change, witness: object && { object } }];
}

/** Nothing is written in a version that is not served, but what is stored in it is still read by its schema. */
function whereUnserved(difference: Difference, { isStorage }: Version): Difference {
  if (difference.stored?.name === "pruned")
    return { ...difference, severity: isStorage ? "breaking" : "review" };
  return {
    ...difference,
    severity: "safe",
    message: `${difference.message}, but the version is not served by both CRDs`,
  };
}

function contentChanges(old: Definition, before: Version, now: Definition, minor: Minor): Change[] {
  const after = versionNamed(now, before.name);
  const changed = (difference: Difference): Change => changeOf(now.name, before.name, difference);
  if (after === undefined) return [changed(droppedVersion(old, before, now))];
  if (isSameJson(before.value, after.value)) return [];
  const differences = [
    ...versionSettings(before, after),
    ...schemaDifferences({ old: before.root, now: after.root }, minor),
  ];
  if (!before.isServed || !after.isServed)
    return differences.map((one) => changed(whereUnserved(one, after)));
  const search = new WitnessSearch({ old: [old, before], now: [now, after] }, minor);
  return differences.map((one) => settled(changed(one), one, search));
}

export function addedCrd({ name, path: at }: Definition): Change {
  return changeOf(name, undefined, {
    what: "crd",
    to: name,
    at,
    message: "the CRD was added",
    severity: "safe",
  });
}

export function removedCrd({ name, path: at }: Definition): Change {
  const message = "the CRD was removed";
  return changeOf(name, undefined, {
    what: "crd",
    from: name,
    at,
    message,
    severity: "breaking",
    stored: DELETED,
  });
}

/** The API server holds a bound as a float, so the further digits of a big integer do not count. */
const withPlainNumbers = ({ value, path }: Definition): Definition =>
  definitionOf(withoutBigints(value), path);

/** Throws an `InputError` for a schema that does not compile. */
export function compareCrds(givenOld: Definition, givenNow: Definition, minor: Minor): Change[] {
  const [old, now] = [withPlainNumbers(givenOld), withPlainNumbers(givenNow)];
  const added = now.versions.filter(({ name, isServed }) => {
    const before = versionNamed(old, name);
    return before === undefined || (isServed && !before.isServed);
  });
  return [
    ...[...crdSettings(old, now), ...newStorage(old, now, minor)].map((one) =>
      changeOf(now.name, undefined, one),
    ),
    ...old.versions.flatMap((one) => [
      ...noLongerServed(old, one, now, minor),
      ...contentChanges(old, one, now, minor),
    ]),
    ...added.map((version) => changeOf(now.name, version.name, newVersion(version, old, now, minor))),
  ];
}

import { isObject, type JsonObject } from "../../base/json/values.js";
import { formatOf } from "./formats.js";
import { branchesOf, itemSchema, type Junctor, memberSchema, typesOf } from "./keywords.js";

export type Passes = (schema: JsonObject, value: unknown) => boolean;

/** What the API server says of a junctor that fails with `passed` of its branches passing. */
export function complaintOf(junctor: Junctor, passed: number): string {
  switch (junctor) {
    case "anyOf":
      return "must validate at least one schema (anyOf)";
    case "oneOf": {
      const found = passed === 0 ? "none valid" : `${passed} valid alternatives`;
      return `must validate one and only one schema (oneOf). Found ${found}`;
    }
    case "allOf":
      return `must validate all the schemas (allOf)${passed === 0 ? ". None validated" : ""}`;
    case "not":
      return "must not validate the schema (not)";
  }
}

/** When no branch passes, the API server shows the errors of the branch in which it applied the most tests. */
export function closestBranch(
  branches: readonly JsonObject[],
  value: unknown,
  passes: Passes,
): JsonObject | undefined {
  const counts = branches.map((branch) => testsApplied(branch, value, passes));
  return branches[counts.indexOf(Math.max(...counts))];
}

function testsApplied(schema: JsonObject | undefined, value: unknown, passes: Passes): number {
  if (!schema) return 0;
  if (value === null) return 1;
  let count = ownTests(schema, value);
  for (const branch of countedBranches(schema, value, passes)) count += testsApplied(branch, value, passes);
  if (Array.isArray(value)) for (const item of value) count += testsApplied(itemSchema(schema), item, passes);
  if (isObject(value))
    for (const [name, member] of Object.entries(value))
      count += testsApplied(memberSchema(schema, name), member, passes);
  return count;
}

function ownTests(schema: JsonObject, value: unknown): number {
  const ofKind = typeof value === "boolean" ? 0 : typeof value === "number" || Array.isArray(value) ? 2 : 1;
  const ofType = formatOf(schema) ? 3 : typesOf(schema).length > 0 ? 1 : 0;
  return 4 + ofKind + ofType;
}

function countedBranches(schema: JsonObject, value: unknown, passes: Passes): (JsonObject | undefined)[] {
  const chosen = (["anyOf", "oneOf"] as const).map((junctor) => {
    const branches = branchesOf(schema, junctor);
    return branches.find((one) => passes(one, value)) ?? closestBranch(branches, value, passes);
  });
  return [...chosen, ...branchesOf(schema, "allOf")];
}

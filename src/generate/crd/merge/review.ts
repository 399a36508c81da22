// Looks at a merged CRD for what neither input had on its own: parts that contradict each other.

import { isDeepStrictEqual as isEqual } from "node:util";
import { groupedBy } from "../../../base/distinct.js";
import { includesEqual, listAt, textAt } from "../../../base/json/values.js";
import { isTooCostly, MAX_TOTAL_COST, totalCost } from "../../../k8s/cost/rule-costs.js";
import { versionNamed } from "../../../k8s/crd/definition.js";
import type { Crd } from "../../../k8s/crd/files.js";
import { formatOf } from "../../../k8s/structural/formats.js";
import { valuesOf } from "../../../k8s/structural/keyword-table.js";
import { CEL_RULES, hasDefault } from "../../../k8s/structural/keywords.js";
import { childNodes, itemsNode, propertyNode, type SchemaNode } from "../../../k8s/structural/nodes.js";
import { BOUNDS } from "../../../k8s/structural/strictness.js";
import { describeRule } from "./cel.js";
import { type MergeLog, shown } from "./log.js";
import { subjectOf } from "./nodes.js";
import { refusedBy } from "./refused-values.js";
import { faultsOf } from "./rule-faults.js";
import { vanishedSteps } from "./rule-reads.js";

/** One field in the two inputs of the merge, if they have it. */
interface Inputs {
  readonly generated: SchemaNode | undefined;
  readonly existing: SchemaNode | undefined;
}

/** Looks for one sort of problem in a field, and returns a message for each that it finds. */
type Finder = (node: SchemaNode, inputs: Inputs) => string[];

const refusedRules: Finder = (node, { generated, existing }) =>
  listAt(node.schema, [CEL_RULES]).flatMap((entry) => {
    const origin = [generated, existing].find((one) =>
      includesEqual(listAt(one?.schema, [CEL_RULES]), entry),
    );
    const reasons = faultsOf(entry, origin, node).map(({ member, why }) => `its ${member} ${why}`);
    const before = origin ?? existing;
    if (reasons.length === 0 && isTooCostly(entry, node) && !(before && isTooCostly(entry, before)))
      reasons.push("it costs too much with the merged bounds");
    return reasons.map((why) => `${describeRule(entry)}: ${why}`);
  });

const repeatedRules: Finder = ({ schema }, { generated }) =>
  isEqual(schema[CEL_RULES], generated?.schema[CEL_RULES])
    ? []
    : [...groupedBy(listAt(schema, [CEL_RULES]), (entry) => textAt(entry, ["rule"]))]
        .filter(([, entries]) => entries.length > 1)
        .map(([rule]) => `the rule ${shown(rule)} is there twice, so server-side apply would refuse the CRD`);

const refusedDefault: Finder = ({ schema }, { generated, existing }) => {
  const origin = [generated, existing]
    .map((one) => one?.schema)
    .find((one) => isEqual(one?.default, schema.default));
  if (!hasDefault(schema) || origin === undefined || isEqual(origin, schema)) return [];
  const isRefused = refusedBy(schema, [schema.default]).length > refusedBy(origin, [schema.default]).length;
  return isRefused ? [`the default ${shown(schema.default)} breaks the merged validation`] : [];
};

/** Finds a new default beside a kept CEL rule or an unknown format, since `refusedBy` cannot try those. */
const untriedDefault: Finder = ({ schema }, { generated, existing }) => {
  const isKept = (key: string): boolean => !isEqual(schema[key], generated?.schema[key]);
  const isNew = hasDefault(schema) && !isEqual(schema.default, existing?.schema.default);
  return (formatOf(schema) ? [CEL_RULES] : ["format", CEL_RULES])
    .filter((key) => isNew && isKept(key))
    .map((key) => `the new default ${shown(schema.default)} must pass the kept ${key}, which was not tried`);
};

const missingKeys: Finder = (node) => {
  const item = itemsNode(node);
  return listAt(node.schema, ["x-kubernetes-list-map-keys"])
    .filter((key) => !item || !propertyNode(item, String(key)))
    .map((key) => `the list's key ${shown(key)} is gone`);
};

const contradictions: Finder = ({ schema }, { generated }) => {
  const plain = generated?.schema;
  if (plain === undefined || plain === schema) return [];
  const crossed = BOUNDS.filter(([low, high]) => Number(schema[low]) > Number(schema[high]));
  return crossed.map(([low, high]) => `${low} is above ${high}, so nothing is valid`);
};

const refusedEnumValues: Finder = ({ schema }, { generated, existing }) => {
  const [plain, old] = [generated?.schema, existing?.schema];
  // If the enum itself was edited by hand, it refuses generated values on purpose.
  if (plain === undefined || plain === schema || (plain.enum && !isEqual(plain.enum, schema.enum))) return [];
  const known = valuesOf("enum", old).flat();
  const added = valuesOf("enum", plain)
    .flat()
    .filter((value) => !includesEqual(known, value));
  const refused = refusedBy(schema, added).filter((value) => refusedBy(plain, [value]).length === 0);
  return refused.length > 0 ? [`what is kept refuses ${shown(refused)} of the generated enum`] : [];
};

const isOverCostBudget = (root: SchemaNode): boolean => totalCost(root) > MAX_TOTAL_COST;

function refuse(subject: string, why: string, log: MergeLog): void {
  log.note("review", subject, `${why}; an API server would refuse the CRD`, "refusal");
}

function reviewField(node: SchemaNode, inputs: Inputs, label: string, log: MergeLog): void {
  const subject = subjectOf(label, node);
  const found = (...finders: Finder[]): string[] => finders.flatMap((find) => find(node, inputs));
  for (const why of found(refusedRules, refusedDefault, missingKeys)) refuse(subject, why, log);
  for (const why of found(contradictions, refusedEnumValues, untriedDefault, repeatedRules))
    log.note("review", subject, why);

  const [generated, existing] = [inputs.generated, inputs.existing].map((one) => one && childNodes(one));
  for (const [key, child] of childNodes(node))
    reviewField(child, { generated: generated?.get(key), existing: existing?.get(key) }, label, log);
}

export function reviewResult(result: Crd, generated: Crd, existing: Crd, log: MergeLog): void {
  for (const { name, root, value } of result.versions) {
    const label = `${result.name} ${name}`;
    const inputs = {
      generated: versionNamed(generated, name)?.root,
      existing: versionNamed(existing, name)?.root,
    };
    reviewField(root, inputs, label, log);
    if (isOverCostBudget(root) && !Object.values(inputs).some((one) => one && isOverCostBudget(one)))
      refuse(label, "the CEL rules together cost too much", log);
    for (const selectable of listAt(value, ["selectableFields"]))
      for (const gone of vanishedSteps(textAt(selectable, ["jsonPath"]), root))
        refuse(label, `selectableFields names ${gone}, which is gone`, log);
  }
  const stored = ({ versions }: Crd): number => versions.filter(({ isStorage }) => isStorage).length;
  if (stored(result) !== 1 && stored(generated) === 1)
    refuse(result.name, `${stored(result)} versions have storage: true`, log);
}

// Looks at a merged CRD for what neither input had on its own: parts that contradict each other.
import { isDeepStrictEqual as isEqual } from "node:util";
import { listAt, textAt, valueAt } from "../../../base/json/values.js";
import { type Crd, schemasOf } from "../../../k8s/crd/definition.js";
import { formatOf } from "../../../k8s/structural/formats.js";
import { CEL_RULES, hasDefault } from "../../../k8s/structural/keywords.js";
import { childNodes, itemsNode, propertyNode, type SchemaNode } from "../../../k8s/structural/nodes.js";
import { describeRule } from "./cel.js";
import { BOUNDS, includesEqual, valuesOf } from "./keywords.js";
import { type MergeLog, shown } from "./log.js";
import { subjectOf } from "./nodes.js";
import { refusedBy } from "./refused-values.js";
import { isOverCostBudget, isTooCostly } from "./rule-costs.js";
import { faultsOf, type Lineage } from "./rule-faults.js";
import { vanishedSteps } from "./rule-reads.js";

/** One field in the merged CRD and in its two inputs. An input that lacks the field has an empty lineage. */
interface Field {
  readonly result: Lineage;
  readonly generated: Lineage;
  readonly existing: Lineage;
}

/** Looks for one sort of problem in a field, and returns a message for each that it finds. */
type Finder = (node: SchemaNode, field: Field) => string[];

const refusedRules: Finder = ({ schema }, { result, generated, existing }) =>
  listAt(schema, [CEL_RULES]).flatMap((entry) => {
    const origin = [generated, existing].find((one) =>
      includesEqual(listAt(one.at(-1)?.schema, [CEL_RULES]), entry),
    );
    const reasons = faultsOf(entry, origin?.at(-1), result).map(({ member, why }) => `its ${member} ${why}`);
    // The estimate is too high, so report only a rule that was within the limit before the merge.
    if (reasons.length === 0 && isTooCostly(entry, result) && !isTooCostly(entry, origin ?? existing))
      reasons.push("it costs too much with the merged bounds");
    return reasons.map((why) => `${describeRule(entry)}: ${why}`);
  });

const refusedDefault: Finder = ({ schema }, { generated, existing }) => {
  const origin = [generated, existing]
    .map((one) => one.at(-1)?.schema)
    .find((one) => isEqual(one?.default, schema.default));
  if (!hasDefault(schema) || origin === undefined || isEqual(origin, schema)) return [];
  const isRefused = refusedBy(schema, [schema.default]).length > refusedBy(origin, [schema.default]).length;
  return isRefused ? [`the default ${shown(schema.default)} breaks the merged validation`] : [];
};

/** Finds a new default beside a kept CEL rule or an unknown format, since `refusedBy` cannot try those. */
const untriedDefault: Finder = ({ schema }, { generated, existing }) => {
  const isKept = (key: string): boolean => !isEqual(schema[key], generated.at(-1)?.schema[key]);
  const isNew = hasDefault(schema) && !isEqual(schema.default, existing.at(-1)?.schema.default);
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
  const plain = generated.at(-1)?.schema;
  if (plain === undefined || plain === schema) return [];
  const crossed = BOUNDS.filter(([low, high]) => Number(schema[low]) > Number(schema[high]));
  return crossed.map(([low, high]) => `${low} is above ${high}, so nothing is valid`);
};

const refusedEnumValues: Finder = ({ schema }, { generated, existing }) => {
  const [plain, old] = [generated.at(-1)?.schema, existing.at(-1)?.schema];
  // If the enum itself was edited by hand, it refuses generated values on purpose.
  if (plain === undefined || plain === schema || (plain.enum && !isEqual(plain.enum, schema.enum))) return [];
  const known = valuesOf("enum", old).flat();
  const added = valuesOf("enum", plain)
    .flat()
    .filter((value) => !includesEqual(known, value));
  const refused = refusedBy(schema, added).filter((value) => refusedBy(plain, [value]).length === 0);
  return refused.length > 0 ? [`what is kept refuses ${shown(refused)} of the generated enum`] : [];
};

function refuse(subject: string, why: string, log: MergeLog): void {
  log.note("review", subject, `${why}; an API server would refuse the CRD`, "refusal");
}

function reviewField(field: Field, label: string, log: MergeLog): void {
  const node = field.result.at(-1) as SchemaNode;
  const found = (...finders: Finder[]): string[] => finders.flatMap((find) => find(node, field));
  for (const why of found(refusedRules, refusedDefault, missingKeys))
    refuse(subjectOf(label, node), why, log);
  for (const why of found(contradictions, refusedEnumValues, untriedDefault))
    log.note("review", subjectOf(label, node), why);

  const [generated, existing] = [field.generated, field.existing].map((lineage) => {
    const last = lineage.at(-1);
    return last && childNodes(last);
  });
  const extended = (lineage: Lineage, child: SchemaNode | undefined): Lineage =>
    child ? [...lineage, child] : [];
  for (const [key, child] of childNodes(node)) {
    const below = {
      result: [...field.result, child],
      generated: extended(field.generated, generated?.get(key)),
      existing: extended(field.existing, existing?.get(key)),
    };
    reviewField(below, label, log);
  }
}

export function reviewResult(result: Crd, generated: Crd, existing: Crd, log: MergeLog): void {
  const versions = listAt(result.value, ["spec", "versions"]);
  for (const [name, root] of schemasOf(result)) {
    const label = `${result.name} ${name}`;
    const rootIn = (crd: Crd): Lineage => [schemasOf(crd).get(name) ?? []].flat();
    reviewField({ result: [root], generated: rootIn(generated), existing: rootIn(existing) }, label, log);
    if (isOverCostBudget(root) && ![...rootIn(generated), ...rootIn(existing)].some(isOverCostBudget))
      refuse(label, "the CEL rules together cost too much", log);
    const version = versions.find((one) => textAt(one, ["name"]) === name);
    for (const selectable of listAt(version, ["selectableFields"]))
      for (const gone of vanishedSteps(textAt(selectable, ["jsonPath"]), root))
        refuse(label, `selectableFields names ${gone}, which is gone`, log);
  }
  const stored = ({ value }: Crd): number =>
    listAt(value, ["spec", "versions"]).filter((one) => valueAt(one, ["storage"]) === true).length;
  if (stored(result) !== 1 && stored(generated) === 1)
    refuse(result.name, `${stored(result)} versions have storage: true`, log);
}

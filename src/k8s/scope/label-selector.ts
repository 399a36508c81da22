import { z } from "zod";
import { isObject, own } from "../../base/json/values.js";

export interface LabelRequirement {
  readonly key: string;
  readonly operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
  readonly values?: readonly string[] | undefined;
}

/** A label selector, in Kubernetes' own form. */
export interface LabelSelector {
  readonly matchLabels?: Readonly<Record<string, string>> | undefined;
  readonly matchExpressions?: readonly LabelRequirement[] | undefined;
}

const NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
const key = z.string().regex(new RegExp(`^([a-z0-9][-a-z0-9.]{0,252}/)?${NAME}$`), "must be a label's key");
const value = z.string().regex(new RegExp(`^(${NAME})?$`), "must be a label's value");

export const labelsSchema: z.ZodType<Record<string, string>> = z.record(key, value);

export const labelSelectorSchema: z.ZodType<LabelSelector> = z.strictObject({
  matchLabels: labelsSchema.optional(),
  matchExpressions: z
    .array(
      z
        .strictObject({
          key,
          operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]),
          values: z.array(value).optional(),
        })
        .refine(
          ({ operator, values = [] }) => operator.endsWith("In") === values.length > 0,
          "In and NotIn need values, and the other operators take none",
        ),
    )
    .optional(),
});

/** Normalises and sorts a selector's requirements, so that two selectors that say the same are equal. */
export function requirementsOf({
  matchLabels = {},
  matchExpressions = [],
}: LabelSelector = {}): LabelRequirement[] {
  const all = [
    ...Object.entries(matchLabels).map(
      ([name, one]): LabelRequirement => ({ key: name, operator: "In", values: [one] }),
    ),
    ...matchExpressions,
  ];
  const texts = all.map((one) =>
    JSON.stringify({
      key: one.key,
      operator: one.operator,
      values: one.values?.length ? [...new Set(one.values)].sort() : undefined,
    }),
  );
  return [...new Set(texts)].sort().map((text) => JSON.parse(text) as LabelRequirement);
}

function accepts({ operator, values = [] }: LabelRequirement, label: unknown): boolean {
  const isMet = operator.endsWith("In")
    ? values.includes(label as string)
    : label !== undefined && label !== null;
  return isMet === (operator === "In" || operator === "Exists");
}

export function meets(requirements: readonly LabelRequirement[], labels: unknown): boolean {
  return requirements.every((one) => accepts(one, isObject(labels) ? own(labels, one.key) : undefined));
}

/** Finds a key whose requirements cannot all be met, whether the label has some value or is absent. */
export function contradictoryKey(requirements: readonly LabelRequirement[]): string | undefined {
  return requirements.find(({ key: name }) => {
    const ofKey = requirements.filter((one) => one.key === name);
    const candidates = [undefined, "any other value", ...ofKey.flatMap(({ values = [] }) => values)];
    return !candidates.some((label) => ofKey.every((one) => accepts(one, label)));
  })?.key;
}

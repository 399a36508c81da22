import type { Check, Rule } from "../validator/rule.js";
import { scopeOf } from "../validator/selector.js";

/** Why no CRD can hold a check, whatever its schema. */
export function whyNeverInCrd(rule: Rule, { reads, cel }: Check): string | undefined {
  const fields = Object.values(reads);
  const tops = fields.map(
    ({
      path: {
        segments: [top],
      },
    }) => (top && "name" in top ? top.name : ""),
  );
  if (rule.sort === "requester") return "a CRD rule cannot see the requesting user";
  if (tops.includes("metadata")) return "annotations and labels are invisible to CRD rules";
  if (cel === undefined) return "it has no CEL form";
  if ("violations" in cel) return "it compares list items with each other, at a cost that a CRD cannot bound";
  if (tops.some((top) => top !== "spec") || fields.some(({ path }) => path.segments.length < 2)) {
    return "only a rule on fields inside spec is forgiven when an update leaves spec alone";
  }
  const depth = scopeOf(fields).length;
  return fields.some(({ lists }) => lists.length < depth)
    ? "it reads a list item together with a field outside it"
    : undefined;
}

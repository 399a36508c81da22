import type { Mode } from "../../engine/registry/modes.js";
import { type OutputFormat, severityOf } from "./report.js";
import { SarifLog, sarifRule } from "./sarif-log.js";
import { objectName, violationText } from "./text.js";

export interface DescribedRule {
  readonly kind: string;
  readonly id: string;
  readonly description: string;
  readonly mode: Mode;
}

/** Lists the rules for SARIF. Each id gets its kind as a prefix, since ids are unique only within a kind. */
function rulesOf(rules: readonly DescribedRule[], schemaRules: Readonly<Record<string, string>>): object[] {
  const own = new Map(rules.map((rule) => [`${rule.kind}/${rule.id}`, rule]));
  return [
    ...[...own].map(([id, { description, mode }]) =>
      sarifRule(
        id,
        description,
        `Change the field that the result names. The flag --mode ${id}=warn or =off relaxes the rule.`,
        mode === "warn",
      ),
    ),
    ...Object.entries(schemaRules).map(([id, description]) =>
      sarifRule(id, description, "The API server itself refuses the object."),
    ),
  ];
}

/** `schemaRules` has the descriptions, by id, of the rules that stand for the API server's own, and belong to no kind. */
export function sarifFormat(
  write: (text: string) => void,
  rules: readonly DescribedRule[],
  version: string,
  schemaRules: Readonly<Record<string, string>>,
): OutputFormat {
  const log = new SarifLog(write, version, rulesOf(rules, schemaRules));
  return {
    violation(violation) {
      const { finding, object, location } = violation;
      log.add({
        ruleId: Object.hasOwn(schemaRules, finding.rule) ? finding.rule : `${object.kind}/${finding.rule}`,
        level: severityOf(finding),
        text: violationText(violation),
        name: `${objectName(object)} ${finding.error.path}`,
        location: location ?? object,
      });
    },
    end: ({ problems, cautions, skipped, ...properties }) =>
      log.close({ problems, cautions, skipped }, properties),
  };
}

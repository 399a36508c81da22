import { createHash } from "node:crypto";
import { shorten } from "../../base/text/printing.js";
import type { Mode } from "../../engine/registry/modes.js";
import { JsonList, jsonText } from "./json-stream.js";
import { type OutputFormat, type Problem, severityOf } from "./report.js";
import { clusterLocation, isInFile, physicalLocation } from "./sarif-locations.js";
import { objectName, violationText } from "./text.js";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";
/** GitHub's limit on the length of a rule's description. */
const MAX_DESCRIPTION_LENGTH = 1024;

export interface DescribedRule {
  readonly kind: string;
  readonly id: string;
  readonly description: string;
  readonly mode: Mode;
}

/** In a SARIF message, braces are placeholders and square brackets are links. */
function message(text: string): object {
  return { text: text.replace(/[{}]/g, "$&$&").replace(/\](?=\()/g, "\\]") };
}

function ruleOf(id: string, description: string, advice: string, isWarning = false): object {
  const short = message(shorten(description, MAX_DESCRIPTION_LENGTH / 2));
  return {
    id,
    name: id.replace(/.*\//, ""),
    shortDescription: short,
    fullDescription: short,
    help: message(`${description} ${advice}`),
    defaultConfiguration: { level: isWarning ? "warning" : "error" },
  };
}

/** Lists the rules for SARIF. Each id gets its kind as a prefix, since ids are unique only within a kind. */
function rulesOf(rules: readonly DescribedRule[], schemaRules: Readonly<Record<string, string>>): object[] {
  const own = new Map(rules.map((rule) => [`${rule.kind}/${rule.id}`, rule]));
  return [
    ...[...own].map(([id, { description, mode }]) =>
      ruleOf(
        id,
        description,
        `Change the field that the result names. The flag --mode ${id}=warn or =off relaxes the rule.`,
        mode === "warn",
      ),
    ),
    ...Object.entries(schemaRules).map(([id, description]) =>
      ruleOf(id, description, "The API server itself refuses the object."),
    ),
  ];
}

function notification(level: string, { subject, location, message: text }: Problem): object {
  return {
    level,
    message: message(`${subject}: ${text}`),
    locations: location && [{ physicalLocation: physicalLocation(location) }],
  };
}

/** `schemaRules` has the descriptions, by id, of the rules that stand for the API server's own, and belong to no kind. */
export function sarifFormat(
  write: (text: string) => void,
  rules: readonly DescribedRule[],
  version: string,
  schemaRules: Readonly<Record<string, string>>,
): OutputFormat {
  const tool = jsonText({ driver: { name: "fieldgate", version, rules: rulesOf(rules, schemaRules) } });
  const results = new JsonList(
    write,
    `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"tool":${tool},\n"results":`,
  );

  return {
    violation(violation) {
      const { finding, object, location } = violation;
      const fullyQualifiedName = `${objectName(object)} ${finding.error.path}`;
      const ruleId = Object.hasOwn(schemaRules, finding.rule)
        ? finding.rule
        : `${object.kind}/${finding.rule}`;
      results.add({
        ruleId,
        level: severityOf(finding),
        message: message(violationText(violation)),
        locations: [
          {
            physicalLocation: location ? physicalLocation(location) : clusterLocation(object),
            logicalLocations: [{ fullyQualifiedName }],
          },
        ],
        // GitHub tells alerts apart by a hash of their line, which it can work out only from a file.
        partialFingerprints: isInFile(location)
          ? undefined
          : {
              primaryLocationLineHash: createHash("sha256")
                .update(`${ruleId} ${fullyQualifiedName}`)
                .digest("hex")
                .slice(0, 32),
            },
      });
    },
    end({ problems, cautions, skipped, ...properties }) {
      const toolExecutionNotifications = [
        ...problems.map((problem) => notification("error", problem)),
        ...cautions.map((caution) => notification("warning", caution)),
        ...[...skipped].map((text) => notification("note", { subject: "skipped", message: text })),
      ];
      const invocations = [{ executionSuccessful: problems.length === 0, toolExecutionNotifications }];
      results.close(`,\n${jsonText({ columnKind: "utf16CodeUnits", invocations, properties }).slice(1)}]}`);
    },
  };
}

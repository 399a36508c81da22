import { findingMessage } from "../../engine/finding.js";
import { apiVersionOf } from "../../k8s/identity.js";
import { JsonList, jsonText } from "./json-stream.js";
import { type Location, type OutputFormat, type Problem, severityOf } from "./report.js";

export function positionOf(location: Location | undefined): object {
  return location
    ? { file: location.sourceFile.name, ...location.sourceFile.positionOf(location.offset) }
    : {};
}

export const withPosition = ({ subject, location, message }: Problem): object => ({
  subject,
  ...positionOf(location),
  message,
});

export function jsonFormat(write: (text: string) => void): OutputFormat {
  const violations = new JsonList(write, '{"violations":');
  return {
    violation({ finding, object, location }) {
      violations.add({
        ...positionOf(location),
        object: {
          apiVersion: apiVersionOf(object),
          kind: object.kind,
          namespace: object.namespace,
          name: object.name,
          generateName: object.generateName,
        },
        overlay: location?.overlay,
        severity: severityOf(finding),
        outcome: finding.outcome,
        rule: finding.rule,
        field: `${finding.error.path}`,
        reason: finding.error.reason,
        message: findingMessage(finding),
        overrides: finding.overrides?.length ? finding.overrides : undefined,
      });
    },
    end({ problems, cautions, skipped, ...summary }) {
      const rest = {
        problems: problems.map(withPosition),
        cautions: cautions.map(withPosition),
        skipped: [...skipped],
        summary,
      };
      violations.close(`,\n${jsonText(rest).slice(1)}`);
    },
  };
}

import { findingMessage } from "../../engine/finding.js";
import { apiVersionOf } from "../../k8s/identity.js";
import { JsonList, jsonText } from "./json-stream.js";
import { type Location, type OutputFormat, type Problem, severityOf } from "./report.js";

function placeOf(location: Location | undefined): object {
  return location ? { file: location.source.name, ...location.source.positionOf(location.offset) } : {};
}

const withPlace = ({ subject, location, message }: Problem): object => ({
  subject,
  ...placeOf(location),
  message,
});

export function jsonFormat(write: (text: string) => void): OutputFormat {
  const violations = new JsonList(write, '{"violations":');
  return {
    violation({ finding, object, location }) {
      violations.add({
        ...placeOf(location),
        object: {
          apiVersion: apiVersionOf(object),
          kind: object.kind,
          namespace: object.namespace,
          name: object.name,
        },
        severity: severityOf(finding),
        outcome: finding.outcome,
        rule: finding.rule,
        field: `${finding.error.path}`,
        reason: finding.error.reason,
        message: findingMessage(finding),
      });
    },
    end({ problems, cautions, skipped, ...summary }) {
      const rest = {
        problems: problems.map(withPlace),
        cautions: cautions.map(withPlace),
        skipped: [...skipped],
        summary,
      };
      violations.close(`,\n${jsonText(rest).slice(1)}`);
    },
  };
}

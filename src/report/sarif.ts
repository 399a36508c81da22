import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Registry } from "../engine/registry.js";
import { JsonList, jsonText } from "./json-stream.js";
import { type Location, type OutputFormat, severityOf } from "./report.js";
import { listRules } from "./rule-listing.js";
import { objectName, violationText } from "./text.js";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";

function uriOf(file: string): string {
  return isAbsolute(file) ? pathToFileURL(file).href : file.split(sep).map(encodeURIComponent).join("/");
}

function physicalLocation({ source, offset }: Location): object {
  const { line, column } = source.positionOf(offset);
  return { artifactLocation: { uri: uriOf(source.name) }, region: { startLine: line, startColumn: column } };
}

/** In a SARIF message, braces are placeholders and square brackets are links. */
function message(text: string): object {
  return { text: text.replace(/[{}]/g, "$&$&").replace(/\](?=\()/g, "\\]") };
}

export function sarifFormat(
  write: (text: string) => void,
  registry: Registry,
  version: string,
): OutputFormat {
  // Ids are unique only within a kind.
  const rules = listRules(registry).map(({ kind, id, description }) => ({
    id: `${kind}/${id}`,
    name: id,
    shortDescription: message(description),
  }));
  const tool = jsonText({ driver: { name: "fieldgate", version, rules } });
  const results = new JsonList(
    write,
    `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"tool":${tool},\n"results":`,
  );

  return {
    violation(violation) {
      const { finding, object, location } = violation;
      const logicalLocations = [{ fullyQualifiedName: `${objectName(object)} ${finding.error.path}` }];
      results.add({
        ruleId: `${object.kind}/${finding.rule}`,
        level: severityOf(finding),
        message: message(violationText(violation)),
        locations: [{ physicalLocation: location && physicalLocation(location), logicalLocations }],
      });
    },
    end({ problems, skipped, ...properties }) {
      const toolExecutionNotifications = [
        ...problems.map(({ subject, location, message: text }) => ({
          level: "error",
          message: message(`${subject}: ${text}`),
          locations: location && [{ physicalLocation: physicalLocation(location) }],
        })),
        ...[...skipped].map((text) => ({ level: "note", message: message(`skipped: ${text}`) })),
      ];
      const invocations = [{ executionSuccessful: problems.length === 0, toolExecutionNotifications }];
      results.close(`,\n${jsonText({ columnKind: "utf16CodeUnits", invocations, properties }).slice(1)}]}`);
    },
  };
}

import { createHash } from "node:crypto";
import { shorten } from "../../base/text/printing.js";
import type { ObjectIdentity } from "../../k8s/identity.js";
import { JsonList, jsonText } from "./json-stream.js";
import type { Location, Problem } from "./report.js";
import { clusterLocation, isInFile, physicalLocation } from "./sarif-locations.js";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";
/** GitHub's limit on the length of a rule's description. */
const MAX_DESCRIPTION_LENGTH = 1024;

/** In a SARIF message, braces are placeholders and square brackets are links. */
function message(text: string): object {
  return { text: text.replace(/[{}]/g, "$&$&").replace(/\](?=\()/g, "\\]") };
}

export function sarifRule(id: string, description: string, advice: string, isWarning = false): object {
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

function notification(level: string, { subject, location, message: text }: Problem): object {
  return {
    level,
    message: message(`${subject}: ${text}`),
    locations: location && [{ physicalLocation: physicalLocation(location) }],
  };
}

export interface SarifResult {
  readonly ruleId: string;
  readonly level: "error" | "warning" | "note";
  readonly text: string;
  /** What the result is about, down to the field. */
  readonly name: string;
  /** A place in a file, or an object in a cluster. */
  readonly location: Location | ObjectIdentity;
}

interface Remarks {
  readonly problems: readonly Problem[];
  readonly cautions: readonly Problem[];
  readonly skipped: Iterable<string>;
}

/** Writes SARIF one result at a time. */
export class SarifLog {
  readonly #results: JsonList;

  constructor(write: (text: string) => void, version: string, rules: readonly object[]) {
    const tool = jsonText({ driver: { name: "fieldgate", version, rules } });
    this.#results = new JsonList(
      write,
      `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"tool":${tool},\n"results":`,
    );
  }

  add({ ruleId, level, text, name, location }: SarifResult): void {
    const isRead = "sourceFile" in location;
    this.#results.add({
      ruleId,
      level,
      message: message(text),
      locations: [
        {
          physicalLocation: isRead ? physicalLocation(location) : clusterLocation(location),
          logicalLocations: [{ fullyQualifiedName: name }],
        },
      ],
      // GitHub tells alerts apart by a hash of their line, which it can work out only from a file.
      partialFingerprints:
        isRead && isInFile(location)
          ? undefined
          : {
              primaryLocationLineHash: createHash("sha256")
                .update(`${ruleId} ${name}`)
                .digest("hex")
                .slice(0, 32),
            },
    });
  }

  close({ problems, cautions, skipped }: Remarks, properties: object): void {
    const toolExecutionNotifications = [
      ...problems.map((problem) => notification("error", problem)),
      ...cautions.map((caution) => notification("warning", caution)),
      ...[...skipped].map((text) => notification("note", { subject: "skipped", message: text })),
    ];
    const invocations = [{ executionSuccessful: problems.length === 0, toolExecutionNotifications }];
    this.#results.close(
      `,\n${jsonText({ columnKind: "utf16CodeUnits", invocations, properties }).slice(1)}]}`,
    );
  }
}

import { evaluate, type Write } from "../engine/evaluate.js";
import { type Kind, validatorsFor } from "../engine/registry.js";
import { jsonPathOf } from "../field/path.js";
import type { ObjectIdentity } from "../formats/identity.js";
import type { JsonPath } from "../formats/json.js";
import type { Location, Report } from "./report.js";

export interface Candidate {
  readonly kind: Kind;
  readonly identity: ObjectIdentity;
  readonly write: Write;
  locate?(path: JsonPath): Location;
}

/** Judges one object outside admission, and reports what it found and what could not run. */
export function judgeObject({ kind, identity, write, locate }: Candidate, report: Report): void {
  const { summary } = report;
  summary.checked++;
  if (write.old !== undefined) summary.updates++;
  for (const { id, rule, mode } of validatorsFor(kind, identity.version).flatMap(({ rules }) => rules)) {
    if (rule.checks.some(({ needsUser }) => needsUser) && mode !== "off" && write.user === undefined) {
      summary.skipped.add(`${kind.kind}/${id} was not run: it needs the requesting user`);
    }
  }
  evaluate(kind, identity.version, write, (finding) =>
    report.add({ finding, object: identity, location: locate?.(jsonPathOf(finding.error.path)) }),
  );
}

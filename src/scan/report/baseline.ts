// The violations of an earlier run, which fail nothing.
import { z } from "zod";
import { groupedBy } from "../../base/distinct.js";
import { InputError } from "../../base/text/input-error.js";
import { messageOf } from "../../base/text/printing.js";
import { errorBody, errorDetail, type FieldError } from "../../k8s/field/error.js";
import { identityOf, type ObjectIdentity } from "../../k8s/identity.js";
import type { ReportedFinding } from "./report.js";

const text = z.string();
const output = z.object({
  violations: z.array(
    z.object({
      object: z.object({ apiVersion: text, kind: text, namespace: text, name: text }),
      rule: text,
      field: text,
      reason: text,
      message: text,
    }),
  ),
});

type Known = z.output<typeof output>["violations"][number];

/** The file, the line, the version and a list's indexes are left out, since each changes while the violation stays. */
function keyOf(
  { group, kind, namespace, name }: ObjectIdentity,
  rule: string,
  field: string,
  reason: string,
): string {
  return JSON.stringify([group, kind, namespace, name, rule, field.replace(/\[\d+\]/g, "[]"), reason]);
}

/** Another bad value is another violation. An error that shows no value is known by its words. */
function saysTheSame({ message }: Known, error: FieldError): boolean {
  if (error.value === undefined) return message.endsWith(errorDetail(error));
  return `${message}: `.includes(`${errorBody({ ...error, detail: "", pieces: undefined })}: `);
}

export class Baseline {
  /** How many of its violations were found again. */
  known = 0;
  readonly #size: number;
  readonly #unmatched: Map<string, Known[]>;
  /** These have a like one at another index, which a later violation at that very index may still claim. */
  readonly #undecided: ReportedFinding[] = [];

  constructor(json: string) {
    let value: unknown;
    try {
      value = JSON.parse(json);
    } catch (error) {
      throw new InputError(`it is not the output of -o json: ${messageOf(error)}`);
    }
    const { data, error } = output.safeParse(value);
    if (data === undefined)
      throw new InputError(
        `it is not the output of -o json: ${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`,
      );
    this.#size = data.violations.length;
    this.#unmatched = groupedBy(data.violations, ({ object, rule, field, reason }) =>
      keyOf(identityOf({ ...object, metadata: object }), rule, field, reason),
    );
  }

  get mended(): number {
    return this.#size - this.known;
  }

  /** False for a violation that is known, or that `rest` will decide. */
  isNew(violation: ReportedFinding): boolean {
    if (this.#claim(violation, `${violation.finding.error.path}`)) return false;
    if (this.#candidates(violation).length === 0) return true;
    this.#undecided.push(violation);
    return false;
  }

  /** The undecided violations that are new, once all others have been seen. */
  rest(): ReportedFinding[] {
    return this.#undecided.splice(0).filter((violation) => !this.#claim(violation, undefined));
  }

  #candidates({ object, finding: { rule, error } }: ReportedFinding): Known[] {
    return this.#unmatched.get(keyOf(object, rule, `${error.path}`, error.reason)) ?? [];
  }

  /** Each known violation stands for one, so a second copy of it is new. */
  #claim(violation: ReportedFinding, field: string | undefined): boolean {
    const candidates = this.#candidates(violation);
    const at = candidates.findIndex(
      (one) => (field ?? one.field) === one.field && saysTheSame(one, violation.finding.error),
    );
    if (at < 0) return false;
    candidates.splice(at, 1);
    this.known++;
    return true;
  }
}

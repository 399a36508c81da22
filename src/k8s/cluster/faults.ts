import type { Logger } from "pino";
import { messageOf } from "../../base/text/printing.js";
import { hasCode } from "./api-client.js";

/** What a call needs, in the words of RBAC. */
export interface Right {
  readonly verb: string;
  readonly resource: string;
  /** `undefined` for the whole cluster. */
  readonly namespace: string | undefined;
}

/** `printedBy` is the `fieldgate manifests` command that prints the right. */
export function failureText(
  { verb, resource, namespace }: Right,
  error: unknown,
  printedBy = "rbac",
): string {
  const right = `${verb} ${resource} ${namespace === undefined ? "in the cluster" : `in the namespace ${namespace}`}`;
  return hasCode(error, 403)
    ? `fieldgate lacks the right to ${right}: apply what \`fieldgate manifests ${printedBy}\` prints`
    : `cannot ${right}: ${messageOf(error)}`;
}

/** The current error of a task that is retried for ever, such as a watch. It is logged once, and so is the recovery. */
export class RecurringFault {
  text: string | undefined;
  readonly #log: Logger;

  constructor(log: Logger) {
    this.#log = log;
  }

  report(text: string): void {
    if (text !== this.text) this.#log.warn(text);
    this.text = text;
  }

  clear(): void {
    if (this.text !== undefined) this.#log.info({ from: this.text }, "recovered");
    this.text = undefined;
  }
}

import { parseCel } from "../../../base/cel/parse.js";
import type { SchemaNode } from "../../../k8s/structural/nodes.js";
import { type Check, groupsOf } from "../../../rules/checks/check.js";
import { celEntries, type PlacedEntry } from "./cel-entries.js";
import type { CostBudget, Forms } from "./cost-budget.js";
import type { Enums } from "./enums.js";
import { attempt, StaysOut, whyNeverInCrd } from "./placement.js";

function formsOf(id: string, checks: readonly Check[], root: SchemaNode): Forms {
  const forms: PlacedEntry[] = [];
  const reasons = celEntries(id, checks, root).map((write) =>
    attempt(() => {
      const form = write();
      // The CEL that a user wrote beside a function may not parse.
      parseCel(form.rule.text);
      forms.push(form);
    }),
  );
  if (forms.length === 0) throw new StaysOut(reasons[0]);
  return forms;
}

/** Puts one rule into one version. Every rule's enums come before any CEL, because an enum lowers the cost of CEL on its field. */
export class RulePlacement {
  readonly id: string;
  entries: readonly PlacedEntry[] = [];
  readonly #remarks: string[] = [];
  readonly #reasons: string[] = [];
  #waiting: (readonly Check[])[];
  #hasEnum = false;

  /** With an `obstacle`, the rule stays out whatever its checks are. */
  constructor(id: string, checks: readonly Check[], obstacle: string | undefined) {
    this.id = id;
    if (obstacle !== undefined) this.#reasons.push(obstacle);
    this.#waiting = groupsOf(obstacle === undefined ? checks : []).flatMap((group) =>
      group.pairedLoops > 0 ? [group.checks] : group.checks.map((check) => [check]),
    );
  }

  addEnums(enums: Enums): void {
    const rest: (readonly Check[])[] = [];
    this.#tryEach((checks) => {
      const never = checks.map(whyNeverInCrd).find((why) => why !== undefined);
      if (never !== undefined) throw new StaysOut(never);
      if (!enums.fits(checks[0] as Check)) return void rest.push(checks);
      this.#remark(enums.add(checks[0] as Check));
      this.#hasEnum = true;
    });
    this.#waiting = rest;
  }

  addCel(root: SchemaNode, budget: CostBudget): void {
    const parts: Forms[] = [];
    this.#tryEach((checks) => parts.push(formsOf(this.id, checks, root)));
    const { entries, whyOut, warning } = budget.spend(parts);
    this.entries = entries;
    if (whyOut !== undefined) this.#reasons.unshift(whyOut);
    this.#remark(warning);
  }

  /** The lines of the report. */
  get notes(): string[] {
    const [first, ...others] = new Set(this.#reasons);
    const why = others.length > 0 ? `${first} (and ${others.length} more)` : first;
    const isPartlyIn = this.#hasEnum || this.entries.length > 0;
    const outcome = `${isPartlyIn ? "is partly in the CRD; the rest stays" : "stays"} out: ${why}`;
    return [...this.#remarks, first === undefined ? "is in the CRD" : outcome].map(
      (line) => `${this.id} ${line}`,
    );
  }

  #tryEach(place: (checks: readonly Check[]) => void): void {
    this.#reasons.push(...this.#waiting.flatMap((checks) => attempt(() => place(checks)) ?? []));
  }

  #remark(remark: string | undefined): void {
    if (remark !== undefined) this.#remarks.push(remark);
  }
}

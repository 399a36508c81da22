import { oldestKubernetes } from "../../../base/cel/version.js";
import {
  estimatedCosts,
  MAX_OBJECT_COST,
  MAX_RULE_COST,
  MAX_RUN_COST,
  MAX_TOTAL_COST,
  totalCost,
  usualCosts,
} from "../../../k8s/cost/rule-costs.js";
import { BOUNDS_IN_1_33, type Bounds, OWN_BOUNDS } from "../../../k8s/cost/sizes.js";
import type { SchemaNode } from "../../../k8s/structural/nodes.js";
import { neededBounds } from "./bound-advice.js";
import type { PlacedEntry } from "./cel-entries.js";

/** The ways to write one part of a rule, the best first. */
export type Forms = readonly PlacedEntry[];

interface Spending {
  readonly estimated: number;
  readonly real: number;
}

export interface Placement extends Spending {
  /** For each part, the form that goes in, or `undefined` if every form costs too much. */
  readonly entries: readonly (PlacedEntry | undefined)[];
  /** Whether an entry installs, but may pass a limit while it runs on a large object. */
  readonly mayRunOut: boolean;
}

interface Choice {
  readonly form: PlacedEntry;
  readonly spent: Spending;
  readonly isSafe: boolean;
}

/** The first form that installs and stays within the limits at run time, or else the first that installs. */
function chosen(forms: Forms, bounds: Bounds, before: Spending): Choice | undefined {
  let risky: Choice | undefined;
  for (const form of forms) {
    const [cost] = estimatedCosts(form.entry, form.holder, bounds);
    const estimated = before.estimated + cost;
    if (cost > MAX_RULE_COST || estimated > MAX_TOTAL_COST) continue;
    const [once, all] = usualCosts(form.entry, form.holder, bounds);
    const real = before.real + all;
    if (once <= MAX_RUN_COST && real <= MAX_OBJECT_COST)
      return { form, spent: { estimated, real }, isSafe: true };
    // Its real cost is not counted, or every rule after it would draw a warning too.
    risky ??= { form, spent: { ...before, estimated }, isSafe: false };
  }
  return risky;
}

/** What the rules of one version have used of the API server's limits on cost. */
export class CostBudget {
  readonly #ofOthers: Spending;
  #spent: Spending;

  /** Starts with the entries that the CRD has, but for those that are about to be replaced. */
  constructor(root: SchemaNode, isOurs: (entry: unknown) => boolean) {
    this.#ofOthers = { estimated: totalCost(root, (entry) => !isOurs(entry)), real: 0 };
    this.#spent = this.#ofOthers;
  }

  /** The oldest Kubernetes that installs all of our entries. */
  oldestKubernetes(entries: readonly PlacedEntry[]): string {
    const parts = entries.map((entry) => [entry]);
    const isTooCostly = this.#place(parts, BOUNDS_IN_1_33, this.#ofOthers).entries.includes(undefined);
    return isTooCostly ? "1.34" : oldestKubernetes(entries.map(({ rule }) => rule));
  }

  /** Takes in each part of a rule that fits. It also says why others do not, and what may go wrong at run time. */
  spend(parts: readonly Forms[]): { entries: PlacedEntry[]; whyOut?: string; warning?: string } {
    const placement = this.#place(parts, OWN_BOUNDS, this.#spent);
    const entries = placement.entries.filter((entry) => entry !== undefined);
    const outcome = {
      entries,
      ...(entries.length < parts.length && { whyOut: this.#whyOut(parts) }),
      ...(placement.mayRunOut && { warning: this.#warning(entries) }),
    };
    this.#spent = placement;
    return outcome;
  }

  #whyOut(parts: readonly Forms[]): string {
    const fitsAfter = (spent: Spending, bounds: Bounds): boolean =>
      !this.#place(parts, bounds, spent).entries.includes(undefined);
    const why = fitsAfter({ estimated: 0, real: 0 }, OWN_BOUNDS)
      ? "the CRD's other rules have used up its cost budget"
      : "the API server would estimate too high a cost for it";
    const advice = neededBounds((bounds) => fitsAfter(this.#spent, bounds), parts.flat());
    return advice === undefined ? why : `${why}; it fits with ${advice}`;
  }

  #warning(entries: readonly PlacedEntry[]): string {
    const parts = entries.map((entry) => [entry]);
    const isSafe = (bounds: Bounds): boolean => {
      const placement = this.#place(parts, bounds, this.#spent);
      return !placement.mayRunOut && !placement.entries.includes(undefined);
    };
    const advice = neededBounds(isSafe, entries);
    const remedy = advice === undefined ? "" : `; it is safe with ${advice}`;
    return `may cost more than the API server allows on a large object, which is then refused although it is valid${remedy}`;
  }

  #place(parts: readonly Forms[], bounds: Bounds, before: Spending): Placement {
    let [spent, mayRunOut] = [before, false];
    const entries = parts.map((forms) => {
      const choice = chosen(forms, bounds, spent);
      spent = choice?.spent ?? spent;
      mayRunOut ||= choice?.isSafe === false;
      return choice?.form;
    });
    return { ...spent, entries, mayRunOut };
  }
}

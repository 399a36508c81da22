// The entry of a thread that loads an instrumented module, and reports the sites at which only fields, conditions or rules arrived.
import { parentPort, workerData } from "node:worker_threads";
import * as library from "../rules/authoring.js";
import type { Rule } from "../rules/checks/rule.js";
import { EXPRESSION, type Selected } from "../rules/language/types.js";
import { asCall } from "../rules/tree/inspect.js";
import type { Expression } from "../rules/tree/nodes.js";
import { hasOnly, isCollection } from "../rules/tree/type.js";
import { HOOK, type Sighting } from "./habits/sightings.js";

const OURS = new Set<unknown>(Object.values(library));

/** `null` for a site at which a plain value arrived too, so that JavaScript has a real choice to make there. */
const seen = new Map<number, Sighting | null>();

// A mistake is a function, which throws when it is asked for an expression.
const expressionIn = (value: unknown): Expression | undefined =>
  typeof value === "object" ? (value as Selected | null)?.[EXPRESSION] : undefined;

function whatIs(value: unknown): Sighting["what"] | undefined {
  const node = expressionIn(value);
  if (node === undefined) return Array.isArray((value as Rule | undefined)?.checks) ? "rule" : undefined;
  if (hasOnly(node.type, "boolean")) return asCall(node, "present") ? "presence" : "condition";
  return node.type.kind === "object" || isCollection(node.type) ? "container" : "value";
}

function record(site: number, value: unknown, isDirect: boolean): void {
  const [what, before] = [whatIs(value), seen.get(site)];
  const sighting = what &&
    before !== null && { site, what, isDirect: isDirect && before?.isDirect !== false };
  seen.set(site, sighting || null);
}

const hook = {
  see(site: number, value: unknown, root: unknown): unknown {
    const isLibrary = OURS.has(root) || (root as typeof library | undefined)?.must === library.must;
    record(site, value, isLibrary || expressionIn(root) !== undefined);
    return value;
  },
  seeBound(site: number, value: unknown): symbol {
    record(site, value, true);
    return EXPRESSION;
  },
  useDefault(site: number, value: unknown): unknown {
    seen.set(site, null);
    return value;
  },
  doubt(site: number): object {
    const sighting = seen.get(site);
    if (sighting) seen.set(site, { ...sighting, isDirect: false });
    return {};
  },
};

Object.assign(globalThis, { [HOOK]: hook });
const failure = await import(workerData).then(
  () => undefined,
  (error: unknown) => `${error}`,
);
parentPort?.postMessage({ sightings: [...seen.values()].filter((one) => one !== null), failure });

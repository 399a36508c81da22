import { isDnsLabel } from "../../base/formats/dns-name.js";
import { messageOf } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import { isEveryKind } from "../../k8s/scope/every-kind.js";
import { connectionsOf, isCore, type KindName, scopeOfKind } from "../../k8s/scope/kubernetes-kinds.js";
import { verifiedRule } from "../blocks/combine.js";
import type { Check } from "../checks/check.js";
import { FIELD_TYPE, type Rule } from "../checks/rule.js";
import { requestFieldsIn } from "../passes/analyse.js";
import { wordsOf } from "../passes/to-words.js";
import { pairingKeysOf } from "../ratchet/partners.js";
import type { FieldNode } from "../tree/nodes.js";

/** The connections whose requests hold a member of `request`. */
const CONNECTIONS_WITH: Readonly<Record<string, readonly string[]>> = {
  command: ["exec"],
  container: ["exec", "attach"],
};

function verifyCheck(check: Check, { occasion }: Rule): void {
  const ofRequest = requestFieldsIn(check.expressions);
  for (const [name, offering] of Object.entries(CONNECTIONS_WITH)) {
    const isOffered =
      occasion?.subresources.length && occasion.subresources.every((one) => offering.includes(one));
    if (ofRequest.includes(name) && !isOffered)
      throw new Error(`request.${name} is known only in onConnect() of ${listed(offering, "or")}`);
  }
  if (occasion === undefined && check.fields.length === 0 && (check.needsUser || ofRequest.length === 0))
    throw new Error("a rule must read a field of the object: say with when() which writes it is about");
  const unkeyed = check.loops.slice(0, check.pairedLoops).find((loop) => pairingKeysOf(loop).length === 0);
  if (unkeyed !== undefined)
    throw new Error(
      `old and new items pair by key: declare ${wordsOf(unkeyed.over)} with keyedList(), or read the list whole`,
    );
}

function verifyOccasion({ occasion }: Rule, kinds: readonly KindName[]): void {
  const offered = kinds.flatMap((kind) => [
    ...connectionsOf(kind),
    ...(isCore(kind, "Pod") ? ["eviction"] : []),
  ]);
  const missing = occasion?.subresources.find((name) => !offered.includes(name));
  if (missing !== undefined)
    throw new Error(`it could never run: ${kinds[0]?.kind} has no subresource ${missing}`);
}

function verifyLookups({ checks }: Rule, kinds: readonly KindName[]): void {
  const lookups = checks.flatMap((check) => check.lookups).filter(({ isOwnNamespace }) => !isOwnNamespace);
  if (kinds.some(isEveryKind) && lookups.some(({ kind }) => kind === undefined))
    throw new Error("a value is unique within one kind, so its validator must name the kind");
  for (const own of kinds.filter((kind) => !isEveryKind(kind))) {
    const scope = scopeOfKind(own);
    if (scope === undefined && lookups.some(({ kind, reach }) => kind === undefined || reach !== "all"))
      throw new Error(`to read other objects, state the scope of ${own.kind}: "Namespaced" or "Cluster"`);
    const isPerNamespace =
      lookups.some(({ kind, reach }) => kind === undefined && reach === "own") ||
      checks.some(({ claim }) => claim?.isShared);
    if (scope === "Cluster" && isPerNamespace)
      throw new Error(`a ${own.kind} is in no namespace: use uniqueInCluster()`);
  }
}

export function verifyRule(id: string, rule: unknown, kinds: readonly KindName[]): void {
  if (id === FIELD_TYPE) throw new Error(`the rule id "${id}" is reserved`);
  if (!isDnsLabel(id)) throw new Error(`the rule id "${id}" must be at most 63 of a-z, 0-9 and "-"`);
  try {
    const verified = verifiedRule(rule, `"${id}" is not a rule`);
    for (const check of verified.checks) verifyCheck(check, verified);
    verifyOccasion(verified, kinds);
    verifyLookups(verified, kinds);
  } catch (cause) {
    throw new Error(`${messageOf(cause)} (in the rule "${id}")`, { cause });
  }
}

export function noticesOf(rules: ReadonlyMap<string, Rule>, { root }: FieldNode): string[] {
  const ofRules = [...rules].flatMap(([id, { checks }]) =>
    [...new Set(checks.flatMap(({ notices = [] }) => notices))].map(
      (notice) => `${notice} (in the rule "${id}")`,
    ),
  );
  const unused = [...root.declaration.unused].map(
    (condition) =>
      `no rule uses the condition ${wordsOf(condition)}. JavaScript's &&, || and ? drop one: use and(), or() and when()`,
  );
  return [...ofRules, ...unused];
}

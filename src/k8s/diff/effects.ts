// What happens to a stored object that a new keyword refuses.

import { type JsonObject, listAt } from "../../base/json/values.js";
import { readsOldSelf } from "../cel/old-self.js";
import { CEL_RULES, listMapKeys, typeOf } from "../structural/keywords.js";
import { listWithoutKeys } from "../structural/nodes.js";
import type { Evidence, Threat } from "../witness/threat.js";
import { type Effect, UNAFFECTED } from "./difference.js";

/** Server-side apply reads an object by its schema's types and list keys, and answers 500 if it cannot. */
function whyApplyFails({ old, now, demands }: Threat): string | undefined {
  const keys = listMapKeys(now.parent?.schema ?? {});
  if (listAt(demands, ["required"]).some((name) => keys?.includes(`${name}`)))
    return "can be neither updated nor applied while an item lacks the key";
  if (demands["x-kubernetes-list-type"])
    return "fails under server-side apply while its manifest has a duplicate";
  const types = [typeOf(old.schema), typeOf(now.schema)];
  const isRetyped = "nullable" in demands && types[0] !== types[1] && `${types}` !== "number,integer";
  return isRetyped ? "fails under server-side apply until an update corrects it" : undefined;
}

const isAboutChange = (entry: unknown): boolean => {
  const { rule, optionalOldSelf } = entry as JsonObject;
  return readsOldSelf(`${rule}`) && optionalOldSelf !== true;
};

/** The API server forgives an error while the value that has the keyword is unchanged. It pairs only the items of a map. */
export function effectOf(threat: Threat, evidence: Evidence | undefined): Effect {
  const whyNot = whyApplyFails(threat);
  if (whyNot) return { name: "apply-fails", text: whyNot };
  if (evidence?.before !== undefined || listAt(threat.demands, [CEL_RULES]).some(isAboutChange))
    return { name: "unaffected", text: "stays valid, but some updates of it are refused" };
  // Such a null was dropped before it could be stored.
  if (evidence?.value === null && threat.old.schema.nullable !== true) return UNAFFECTED;
  const { field, schema } = listWithoutKeys(threat.now) ?? threat.now;
  if (evidence?.outcome === "unforgivable" || field.segments.length === 0)
    return { name: "stuck", text: "is stuck: no update passes until it is corrected" };
  return field.segments.length === 1 && schema.type === "object"
    ? { name: "stuck", text: `is stuck: nothing in ${field} can change until it is corrected` }
    : { name: "forgiven", text: `is forgiven while ${field} is unchanged` };
}

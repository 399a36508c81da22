// What happens to a stored object that a new keyword refuses.

import { listAt } from "../../base/json/values.js";
import { listMapKeys, typeOf } from "../structural/keywords.js";
import { listWithoutKeys } from "../structural/nodes.js";
import type { Evidence, Threat } from "../witness/threat.js";
import { isAboutChange } from "../witness/threat.js";
import type { Effect } from "./difference.js";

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

const NO_UPDATE: Effect = { name: "stuck", text: "is stuck: no update passes until it is corrected" };
const SOME_UPDATES: Effect = { name: "unaffected", text: "stays valid, but some updates of it are refused" };
const ONLY_CREATES: Effect = {
  name: "unaffected",
  text: "stays valid, but its manifest can no longer create it",
};

/** The API server forgives an error while the value that has the keyword is unchanged. It pairs only the items of a map. */
function underRatcheting({ now }: Threat): Effect {
  const { field, schema } = listWithoutKeys(now) ?? now;
  if (field.segments.length === 0) return NO_UPDATE;
  return field.segments.length === 1 && schema.type === "object"
    ? { name: "stuck", text: `is stuck: nothing in ${field} can change until it is corrected` }
    : { name: "forgiven", text: `is forgiven while ${field} is unchanged` };
}

export function effectOf(threat: Threat, evidence: Evidence | undefined): Effect {
  const whyNot = whyApplyFails(threat);
  if (whyNot) return { name: "apply-fails", text: whyNot };
  const readsOld = isAboutChange(threat);
  if (evidence === undefined) return readsOld ? SOME_UPDATES : underRatcheting(threat);
  if (evidence.ifUnchanged === "unforgivable") return NO_UPDATE;
  if (evidence.before !== undefined) return SOME_UPDATES;
  // Such a null was dropped before it could be stored.
  if (evidence.value === null && threat.old.schema.nullable !== true) return ONLY_CREATES;
  if (evidence.ifUnchanged !== "passes") return underRatcheting(threat);
  return readsOld
    ? { name: "forgiven", text: "is forgiven as far as the rule itself does that" }
    : ONLY_CREATES;
}

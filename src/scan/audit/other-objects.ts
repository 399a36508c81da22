import { messageOf } from "../../base/text/printing.js";
import { GivenObjects } from "../../engine/lookups/known-objects.js";
import { absenceText, fill, servedCollection } from "../../engine/lookups/listing.js";
import { auditNeeds } from "../../engine/lookups/outside-admission.js";
import { type Source, sourcesOf } from "../../engine/lookups/source.js";
import { Store } from "../../engine/lookups/store.js";
import type { Registry } from "../../engine/registry/registry.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import type { Summary } from "../report/report.js";

/** An audit of one namespace reads no other, unless a rule does. */
function narrowed({ selected, needs }: Source, namespace: string | undefined): Source["selected"] {
  if (namespace === undefined) return selected;
  if (needs.every(({ lookup }) => lookup.isOwnNamespace)) return { ...selected, name: namespace };
  const staysHome = needs.every(({ lookup, isPerNamespace }) => isPerNamespace && lookup.reach === "own");
  return staysHome ? { ...selected, namespace } : selected;
}

/** What cannot be listed is a problem, and the rules that read it are not checked. */
export async function listOtherObjects(
  {
    registry,
    api,
    namespace,
  }: { readonly registry: Registry; readonly api: ApiClient; readonly namespace: string | undefined },
  { problems, skipped }: Summary,
): Promise<GivenObjects> {
  const sources = sourcesOf(auditNeeds(registry));
  const others = new GivenObjects(sources);
  for (const source of sources) {
    const store = new Store(source);
    try {
      const collection = await servedCollection(api, narrowed(source, namespace));
      if (collection === undefined) skipped.add(absenceText(source.selected));
      else await fill(api, store, collection);
      others.complete(store);
    } catch (error) {
      problems.push({ subject: source.selected.kind.kind, message: messageOf(error) });
    }
  }
  return others;
}

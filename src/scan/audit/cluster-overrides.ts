import type { JsonObject } from "../../base/json/values.js";
import { messageOf } from "../../base/text/printing.js";
import { servedCollection } from "../../engine/lookups/listing.js";
import { errorsText } from "../../engine/overrides/override.js";
import { OVERRIDES_PLAN } from "../../engine/overrides/stored.js";
import type { Registry } from "../../engine/registry/registry.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { pagesOf } from "../../k8s/cluster/listing.js";
import { identityOf } from "../../k8s/identity.js";
import type { Report } from "../report/report.js";

const PAGE_SIZE = 250;

/** An override from a file takes the place of a stored one of its name, so that a change can be tried before it is applied. */
export function withStoredOverrides(
  registry: Registry,
  stored: readonly JsonObject[],
  onIgnored: (why: string) => void,
): Registry {
  const given = new Set(registry.overrideObjects.map((one) => identityOf(one).name));
  const accepted = stored.filter((object) => {
    const [{ name }, reading] = [identityOf(object), registry.readOverride(object)];
    if ("errors" in reading && !given.has(name))
      onIgnored(`the cluster's override ${name}: ${errorsText(reading.errors)}`);
    return "override" in reading && !given.has(name);
  });
  return accepted.length === 0
    ? registry
    : registry.with({ overrides: [...registry.overrideObjects, ...accepted] });
}

export async function withClusterOverrides(
  registry: Registry,
  api: ApiClient,
  report: Report,
): Promise<Registry> {
  const stored: JsonObject[] = [];
  try {
    const collection = await servedCollection(api, OVERRIDES_PLAN.target);
    for await (const { items } of collection ? pagesOf(api, collection, PAGE_SIZE) : [])
      stored.push(...items);
  } catch (error) {
    report.caution({ subject: "the cluster's overrides", message: `none is applied: ${messageOf(error)}` });
    return registry;
  }
  return withStoredOverrides(registry, stored, (why) => report.summary.skipped.add(why));
}

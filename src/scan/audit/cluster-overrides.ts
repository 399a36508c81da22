import type { JsonObject } from "../../base/json/values.js";
import { messageOf } from "../../base/text/printing.js";
import { servedCollection } from "../../engine/lookups/listing.js";
import { errorsText, type Override, overrideIn } from "../../engine/overrides/override.js";
import { OVERRIDES_PLAN } from "../../engine/overrides/stored.js";
import type { Registry } from "../../engine/registry/registry.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { pagesOf } from "../../k8s/cluster/listing.js";
import { identityOf } from "../../k8s/identity.js";
import type { Report } from "../report/report.js";

const PAGE_SIZE = 250;

/** An override from a file takes the place of a stored one of its name, so that a change can be tried before it is applied. */
export function readStored(
  registry: Registry,
  object: JsonObject,
  onIgnored: (why: string) => void,
): Override[] {
  const [{ name }, reading] = [identityOf(object), registry.readOverride(object)];
  if (registry.overrides.fixed.some((one) => one.name === name)) return [];
  if ("errors" in reading) onIgnored(`the cluster's override ${name}: ${errorsText(reading.errors)}`);
  return overrideIn(reading);
}

/** `undefined` if they cannot be listed. */
export async function withClusterOverrides(
  registry: Registry,
  api: ApiClient,
  report: Report,
): Promise<Registry | undefined> {
  const stored: JsonObject[] = [];
  try {
    const collection = await servedCollection(api, OVERRIDES_PLAN.target);
    for await (const { items } of collection ? pagesOf(api, collection, PAGE_SIZE) : [])
      stored.push(...items);
  } catch (error) {
    report.caution({ subject: "the cluster's overrides", message: `none is applied: ${messageOf(error)}` });
    return undefined;
  }
  const accepted = stored.filter(
    (one) => readStored(registry, one, (why) => report.summary.skipped.add(why)).length > 0,
  );
  return accepted.length === 0
    ? registry
    : registry.with({ overrides: [...registry.overrideObjects, ...accepted] });
}

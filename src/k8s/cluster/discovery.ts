// What a cluster serves. Everyone may read that, whereas a list can answer 403 even for an absent CRD.
import { listAt, textAt, valueAt } from "../../base/json/values.js";
import { listed } from "../../base/text/words.js";
import type { KindName, KindScope } from "../scope/kubernetes-kinds.js";
import type { ApiClient, CallContext } from "./api-client.js";

export interface ServedResource {
  readonly version: string;
  readonly resource: string;
  readonly kind: string;
  readonly scope: KindScope;
  /** Its objects can be written and listed, unlike reviews and metrics. */
  readonly isStored: boolean;
}

/** Why a kind that the cluster has is not found under the name that a rule gives it. */
export interface Mismatch {
  readonly reason: "misnamed" | "version-not-served";
  readonly text: string;
}

export async function servedGroups(api: ApiClient): Promise<string[]> {
  return ["", ...listAt(await api.call("/apis"), ["groups"]).map((group) => textAt(group, ["name"]))];
}

/** The resources of a group, in every version that is served. Subresources are left out. */
export async function servedResources(
  api: ApiClient,
  group: string,
  context: CallContext = {},
): Promise<ServedResource[]> {
  const path = group === "" ? "/api" : `/apis/${group}`;
  const versions = group === "" ? [{ version: "v1" }] : listAt(await api.find(path, context), ["versions"]);
  const ofVersions = versions.map(async (one) => {
    const version = textAt(one, ["version"]);
    return listAt(await api.find(`${path}/${version}`, context), ["resources"]).map(
      (served): ServedResource => ({
        version,
        resource: textAt(served, ["name"]),
        kind: textAt(served, ["kind"]),
        scope: valueAt(served, ["namespaced"]) ? "Namespaced" : "Cluster",
        isStored: ["create", "list"].every((verb) => listAt(served, ["verbs"]).includes(verb)),
      }),
    );
  });
  return (await Promise.all(ofVersions)).flat().filter(({ resource }) => !resource.includes("/"));
}

/** `undefined` if the kind is served under this name, and also if the cluster does not have it at all. */
export function mismatchOf(name: KindName, ofGroup: readonly ServedResource[]): Mismatch | undefined {
  const own = ofGroup.filter(({ resource }) => resource === name.resource);
  const found = own[0] ?? ofGroup.find(({ kind }) => kind.toLowerCase() === name.kind.toLowerCase());
  if (found === undefined) return undefined;
  const part = (["resource", "kind", "scope"] as const).find((one) => name[one] && name[one] !== found[one]);
  if (part !== undefined)
    return {
      reason: "misnamed",
      text: `a rule gives ${name.kind} the ${part} ${name[part]}, and the cluster says ${found[part]}`,
    };
  const served = own.map(({ version }) => version);
  if (name.versions.some((version) => served.includes(version))) return undefined;
  return {
    reason: "version-not-served",
    text: `a rule names ${name.kind} in ${listed(name.versions, "or")}, and the cluster serves it only in ${listed(served, "and")}`,
  };
}

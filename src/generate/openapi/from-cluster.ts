// Finds a kind as kubectl does, and reads its schemas from the cluster's OpenAPI. Every user may read both.

import { type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { messageOf } from "../../base/text/printing.js";
import { listed } from "../../base/text/words.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { CRDS_PATH, definitionOf } from "../../k8s/crd/definition.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import { isKubernetesGroup } from "../../k8s/scope/kubernetes-kinds.js";
import { type DescribedKind, type DescribedVersion, describedByCrd } from "./described-kind.js";

const DISCOVERY = { accept: "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList" };

interface Served {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly resource: string;
  /** The resource's entry in the discovery document. */
  readonly entry: unknown;
}

/** Lists every version of every resource. A group's preferred version comes first. */
async function servedResources(api: ApiClient): Promise<Served[]> {
  const lists = [await api.call("/api", DISCOVERY), await api.call("/apis", DISCOVERY)];
  return lists
    .flatMap((list) => listAt(list, ["items"]))
    .flatMap((group) =>
      listAt(group, ["versions"]).flatMap((version) =>
        listAt(version, ["resources"]).map((entry) => ({
          group: textAt(group, ["metadata", "name"]),
          version: textAt(version, ["version"]),
          kind: textAt(entry, ["responseKind", "kind"]),
          resource: textAt(entry, ["resource"]),
          entry,
        })),
      ),
    );
}

/** Returns every version of the one resource that `wanted` names. */
function choose(all: readonly Served[], wanted: string): Served[] {
  const [name, ...group] = wanted.toLowerCase().split(".");
  const named = all.filter(
    (one) =>
      [one.kind.toLowerCase(), one.resource, ...listAt(one.entry, ["shortNames"])].includes(name) &&
      (group.length === 0 || one.group === group.join(".")),
  );
  const core = named.filter((one) => one.group === "");
  const choices = [...new Set((core.length > 0 ? core : named).map(qualifiedKind))];
  if (choices.length === 0) throw new InputError("it has no such kind; see kubectl api-resources");
  if (choices.length > 1) throw new InputError(`it may be ${listed(choices, "or")}; give one of these`);
  return all.filter((one) => qualifiedKind(one) === choices[0]);
}

async function versionOf(api: ApiClient, { group, version, kind }: Served): Promise<DescribedVersion> {
  const document = await api.find(`/openapi/v3/${group === "" ? "api" : `apis/${group}`}/${version}`);
  const components = valueAt(document, ["components", "schemas"]) ?? {};
  const schema = Object.values(components).find((one) =>
    listAt(one, ["x-kubernetes-group-version-kind"]).some(
      (type) =>
        textAt(type, ["kind"]) === kind &&
        textAt(type, ["group"]) === group &&
        textAt(type, ["version"]) === version,
    ),
  );
  if (schema === undefined)
    throw new InputError(`the cluster's OpenAPI does not describe ${kind} in ${version} yet`);
  return { name: version, schema, components, scale: "" };
}

/** Adds the field that `scale` sets. OpenAPI does not have it, so it is read from the CRD. */
async function withScale(
  api: ApiClient,
  kind: DescribedKind,
  warn: (text: string) => void,
): Promise<DescribedKind> {
  try {
    const { versions } = describedByCrd(
      definitionOf((await api.call(`${CRDS_PATH}/${kind.resource}.${kind.group}`)) as JsonObject),
    );
    const scaleOf = (name: string): string => versions.find((one) => one.name === name)?.scale ?? "";
    return { ...kind, versions: kind.versions.map((one) => ({ ...one, scale: scaleOf(one.name) })) };
  } catch (error) {
    warn(`add \`scale\` to ${kind.kind} yourself, since its CRD cannot be read: ${messageOf(error)}`);
    return kind;
  }
}

export async function describedByCluster(
  api: ApiClient,
  name: string,
  warn: (text: string) => void,
): Promise<DescribedKind> {
  const served = choose(await servedResources(api), name);
  const { group, kind, resource, entry } = served[0] as Served;
  const scope = textAt(entry, ["scope"]) === "Cluster" ? "Cluster" : "Namespaced";
  const versions = await Promise.all(served.map((one) => versionOf(api, one)));
  const described = { group, kind, resource, scope, versions } as const;
  const scales = served.some((one) =>
    listAt(one.entry, ["subresources"]).some((sub) => textAt(sub, ["subresource"]) === "scale"),
  );
  return scales && !isKubernetesGroup(group) ? withScale(api, described, warn) : described;
}

// What `kubectl apply` makes of a live object: it sets what the manifest has, and removes only what the last apply had set.
import { isObject, type JsonObject, own, textAt, valueAt } from "../../base/json/values.js";

const LAST_APPLIED = ["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"];
const MAX_DEPTH = 500;

/**
 * The lists that merge item by item in Kubernetes' own kinds, with their possible keys.
 * The first key that all items have is used.
 */
const MERGE_KEYS: ReadonlyMap<string, readonly string[]> = new Map([
  ..."containers initContainers ephemeralContainers env volumes imagePullSecrets resourceClaims schedulingGates secrets"
    .split(" ")
    .map((list): [string, string[]] => [list, ["name"]]),
  ["volumeMounts", ["mountPath"]],
  ["volumeDevices", ["devicePath"]],
  ["hostAliases", ["ip"]],
  ["ownerReferences", ["uid"]],
  ["topologySpreadConstraints", ["topologyKey"]],
  ["ports", ["containerPort", "port"]],
]);

export function isLive(object: JsonObject): boolean {
  return ["uid", "resourceVersion"].every((name) => textAt(object, ["metadata", name]) !== "");
}

interface Sides {
  readonly live: unknown;
  readonly last: unknown;
  readonly wanted: unknown;
}

interface MergeContext {
  readonly isStrategic: boolean;
  readonly names: readonly string[];
}

const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

function keyOfItems(
  { isStrategic, names }: MergeContext,
  wanted: readonly unknown[],
): ((item: unknown) => unknown) | undefined {
  const name = names.at(-1) ?? "";
  // Only a container's and a Service's ports have a key.
  if (!isStrategic || (name === "ports" && !/^spec$|ontainers$/.test(names.at(-2) ?? ""))) return undefined;
  if (name === "finalizers") return (item) => item;
  const key = MERGE_KEYS.get(name)?.find((one) => wanted.every((item) => valueAt(item, [one]) !== undefined));
  return key === undefined ? undefined : (item) => valueAt(item, [key]);
}

function mergedList(
  { live, last }: Sides,
  wanted: readonly unknown[],
  context: MergeContext,
): readonly unknown[] {
  const keyOf = keyOfItems(context, wanted);
  if (keyOf === undefined) return wanted;
  const [stored, applied, kept] = [live, last, wanted].map(
    (list) => new Map(asList(list).map((item) => [keyOf(item), item])),
  );
  // Keys can repeat, as when a port is there for both TCP and UDP. The list is then replaced whole.
  if (kept?.size !== wanted.length || stored?.size !== asList(live).length) return wanted;
  return [
    ...wanted.map((item) =>
      merged({ live: stored.get(keyOf(item)), last: applied?.get(keyOf(item)), wanted: item }, context),
    ),
    ...asList(live).filter((item) => !kept.has(keyOf(item)) && !applied?.has(keyOf(item))),
  ];
}

function merged(sides: Sides, context: MergeContext): unknown {
  const { live, last, wanted } = sides;
  if (Array.isArray(wanted)) return mergedList(sides, wanted, context);
  if (!isObject(wanted) || !isObject(live) || context.names.length > MAX_DEPTH) return wanted;
  const members = [...new Set([...Object.keys(wanted), ...Object.keys(live)])].flatMap((name) => {
    const member = { live: own(live, name), last: valueAt(last, [name]), wanted: own(wanted, name) };
    if (member.wanted === undefined) return member.last === undefined ? [[name, member.live]] : [];
    return member.wanted === null
      ? []
      : [[name, merged(member, { ...context, names: [...context.names, name] })]];
  });
  return Object.fromEntries(members);
}

function lastApplied(live: JsonObject): unknown {
  try {
    return JSON.parse(textAt(live, LAST_APPLIED));
  } catch {
    return undefined;
  }
}

/**
 * The object that applying `manifest` to `live` gives. `isStrategic` is true for Kubernetes' own kinds.
 * In a custom kind, a list is replaced whole.
 */
export function afterApply(live: JsonObject, manifest: JsonObject, isStrategic: boolean): JsonObject {
  // kubectl always sends annotations, since it adds its own.
  const metadata = { annotations: {}, ...(isObject(manifest.metadata) && manifest.metadata) };
  const wanted = { ...manifest, metadata: { ...metadata, annotations: metadata.annotations ?? {} } };
  return merged({ live, last: lastApplied(live), wanted }, { isStrategic, names: [] }) as JsonObject;
}

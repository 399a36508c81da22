// Finds an `apiVersion` or a `kind` that no cluster serves, and what was probably meant.
import { nearest } from "../../base/text/nearest.js";
import { fieldError } from "../field/error.js";
import { Path } from "../field/path.js";
import { apiVersionOf, type GroupVersionKind } from "../identity.js";
import type { Minor } from "../versions.js";
import type { Fault } from "./fields.js";
import { removedIn } from "./removals.js";
import { SERVED } from "./schemas.js";

const OWN_GROUPS: ReadonlySet<string> = new Set(["extensions", ...SERVED.map(({ group }) => group)]);

function fault(
  type: GroupVersionKind,
  field: "apiVersion" | "kind",
  detail: string,
  mayBeNew = false,
): Fault {
  const error = fieldError.invalid(
    Path.root.child(field),
    field === "kind" ? type.kind : apiVersionOf(type),
    detail,
  );
  return { rule: "k8s-kind", error, mayBeNew };
}

/** The newest stable version, if there is one. */
function preferred(same: readonly GroupVersionKind[]): GroupVersionKind | undefined {
  return same.findLast(({ version }) => /^v\d+$/.test(version)) ?? same.at(-1);
}

function faultOfVersion(
  type: GroupVersionKind,
  meant: GroupVersionKind | undefined,
  minor: Minor,
): Fault | undefined {
  const removal =
    meant?.group === type.group || !meant || type.group === "extensions" ? removedIn(type) : undefined;
  const advice = meant
    ? `use ${apiVersionOf(meant)}`
    : "use Pod Security admission, or the pack fieldgate/pod-security";
  if (removal === undefined)
    return fault(
      type,
      "apiVersion",
      `${type.kind} is not served there; ${advice}`,
      meant?.group === type.group && type.version !== meant.version && /^v\d/.test(type.version),
    );
  return removal > minor
    ? undefined
    : fault(type, "apiVersion", `Kubernetes 1.${removal} removed this version of ${type.kind}; ${advice}`);
}

/** For a type that has no schema. `custom` are the kinds of the CRDs and validators at hand. */
export function kindFault(
  type: GroupVersionKind,
  custom: readonly GroupVersionKind[],
  minor: Minor,
): Fault | undefined {
  const [{ group, kind }, isOwn] = [type, OWN_GROUPS.has(type.group)];
  const known = [...SERVED, ...custom.filter((one) => !OWN_GROUPS.has(one.group))];
  const ofGroup = known.filter((one) => one.group === group);
  if (ofGroup.some((one) => one.kind === kind))
    return isOwn
      ? faultOfVersion(type, preferred(ofGroup.filter((one) => one.kind === kind)), minor)
      : undefined;
  if (isOwn && kind === "PodSecurityPolicy") return faultOfVersion(type, undefined, minor);
  // Any CRD may share its kind with another, so only a group that no CRD can have, or a misspelt one, is wrong.
  const namesakes = known.filter(
    (one) => one.kind === kind && (isOwn || !group.includes(".") || nearest(group, [one.group])),
  );
  if (namesakes.length > 0) return faultOfVersion(type, preferred(namesakes), minor);
  const similar = nearest(
    kind,
    ofGroup.map((one) => one.kind),
  );
  if (similar !== undefined) return fault(type, "kind", `there is no such kind; did you mean ${similar}?`);
  // A kubeconfig has the same header.
  return isOwn && kind !== "Config"
    ? fault(type, "kind", `${apiVersionOf(type)} has no such kind`, true)
    : undefined;
}

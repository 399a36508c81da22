import { isObject, type JsonObject } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import type { Kind, Registry } from "../registry/registry.js";
import type { Write } from "../write.js";
import type { AdmissionRequest } from "./review.js";

/** A kind, and the version in which a request names it. */
export interface Requested {
  readonly kind: Kind;
  readonly version: string;
}

/** The request of a subresource may be of another kind, such as a Scale. Its resource is still the parent's. */
export function requestedKind(
  { kind: type, resource, subResource }: AdmissionRequest,
  registry: Registry,
): Requested | undefined {
  const parent = subResource ? resource : undefined;
  const kind = (parent && registry.findResource(parent)) ?? registry.find(type);
  return kind && { kind, version: (parent ?? type).version };
}

/** Whether any validator of the kind has rules for such a request. */
export function hasRoute({ validators }: Kind, { operation, subResource }: AdmissionRequest): boolean {
  const subresource = subResource ?? "";
  return validators.some(({ routes }) =>
    routes.some((one) => one.subresource === subresource && one.operations.includes(operation)),
  );
}

export function isPlainWrite({ operation, subResource }: AdmissionRequest): boolean {
  return (operation === "CREATE" || operation === "UPDATE") && !subResource;
}

export function holdsNameAlone({ operation, subResource }: AdmissionRequest): boolean {
  return operation === "CONNECT" || subResource === "eviction";
}

function objectOf(request: AdmissionRequest, name: "object" | "oldObject"): JsonObject {
  const value = request[name];
  if (isObject(value)) return value;
  throw new InputError(`not an AdmissionReview: request.${name}: expected an object on ${request.operation}`);
}

/** A proxy's request names its target as the client wrote it: `vault`, `vault:80` or `https:vault:web`. */
export function requestedName({ name, subResource }: AdmissionRequest): string | undefined {
  const parts = subResource === "proxy" ? name?.split(":") : [name];
  return parts?.[parts.length === 3 ? 1 : 0] ?? undefined;
}

export function writeOf(
  request: AdmissionRequest,
  { kind, version }: Requested,
  matchedScope?: string,
): Write {
  const { operation, namespace } = request;
  return {
    kind,
    version,
    object: holdsNameAlone(request)
      ? { metadata: { name: requestedName(request), namespace } }
      : objectOf(request, operation === "DELETE" ? "oldObject" : "object"),
    old: operation === "UPDATE" ? objectOf(request, "oldObject") : undefined,
    user: request.userInfo ?? { username: "", groups: [] },
    writtenAs: request.requestResource ?? request.requestKind ?? undefined,
    connection: operation === "CONNECT" ? request.object : undefined,
    operation,
    subresource: request.subResource ?? "",
    namespace: namespace ?? undefined,
    matchedScope,
    // A server fills this in on a copy, which is quick only if the member is there already.
    caches: undefined,
  };
}

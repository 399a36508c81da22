// The fields of Kubernetes' own kinds. scripts/refresh-schemas.js takes them from an API server.
import type { GroupVersionKind } from "../identity.js";
import schemas from "./schemas.json" with { type: "json" };

/** The name of a struct or of a scalar, after `[]` for a list of it or `{}` for a map. */
export type TypeName = string;
export type Struct = Readonly<Record<string, TypeName>>;

const KINDS: ReadonlyMap<string, TypeName> = new Map(Object.entries(schemas.kinds));

export const STRUCTS: ReadonlyMap<TypeName, Struct> = new Map(Object.entries(schemas.types));

export const SERVED: readonly GroupVersionKind[] = Array.from(KINDS.keys(), (key) => {
  const [group = "", version = "", kind = ""] = key.split("/");
  return { group, version, kind };
});

export function typeOfKind({ group, version, kind }: GroupVersionKind): TypeName | undefined {
  return KINDS.get(`${group}/${version}/${kind}`);
}

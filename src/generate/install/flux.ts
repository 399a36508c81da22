// Flux can replace `${...}` in whatever it applies. It blanks a name that it does not know, and turns `$$` into `$`.
import { valueAt } from "../../base/json/values.js";

export const PLACEHOLDER: RegExp = /[$][{$]/;

export const NO_SUBSTITUTION = { "kustomize.toolkit.fluxcd.io/substitute": "disabled" } as const;

export const holdsPlaceholder = (value: unknown): boolean => PLACEHOLDER.test(JSON.stringify(value));

/** Keeps Flux away from an object whose text it would change. Any other is left open to a user's own variables. */
export function keptFromFlux(object: object): object {
  if (!holdsPlaceholder(object)) return object;
  const metadata = valueAt(object, ["metadata"]) as { readonly annotations?: object };
  return {
    ...object,
    metadata: { ...metadata, annotations: { ...metadata.annotations, ...NO_SUBSTITUTION } },
  };
}

// Cuts an object down to the fields that rules read, so that a cache holds nothing else.

import { isObject, own } from "../../base/json/values.js";
import type { CachedField } from "../../rules/tree/lookup.js";

export interface KeptFields {
  isWhole: boolean;
  readonly named: Map<string, KeptFields>;
  /** For every item of a list, or every value of a map. */
  every?: KeptFields;
}

const nothing = (): KeptFields => ({ isWhole: false, named: new Map() });

export function keptFields(fields: readonly CachedField[]): KeptFields {
  const root = nothing();
  for (const { path, isWhole } of fields) {
    const last = path.segments.reduce((node, segment) => {
      const child = ("name" in segment ? node.named.get(segment.name) : node.every) ?? nothing();
      if ("name" in segment) node.named.set(segment.name, child);
      else node.every = child;
      return child;
    }, root);
    last.isWhole ||= isWhole;
  }
  return root;
}

export function keep(value: unknown, { isWhole, named, every }: KeptFields): unknown {
  if (isWhole) return value;
  if (Array.isArray(value)) return every ? value.map((item) => keep(item, every)) : [];
  if (!isObject(value)) return value;
  const members: [string, unknown][] = [];
  for (const name of every ? Object.keys(value) : named.keys()) {
    const [member, kept] = [own(value, name), named.get(name)];
    // An entry that is read both by its name and among all the entries is rare, and is kept whole.
    if (member !== undefined)
      members.push([name, kept && every ? member : keep(member, (kept ?? every) as KeptFields)]);
  }
  return Object.fromEntries(members);
}

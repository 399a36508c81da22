// Compares what two CRDs say outside their schemas.

import { isSameJson, type JsonPath, listAt, textAt, valueAt } from "../../base/json/values.js";
import type { Definition, Version } from "../crd/definition.js";
import { DELETED, type Difference, type Effect, type Severity, UNAFFECTED } from "./difference.js";
import { changeText } from "./wording.js";

type Verdict = readonly [severity: Severity, reason?: string, stored?: Effect];

interface Setting {
  readonly path: JsonPath;
  /** Its value, with what the API server fills in. With a list, each item is compared by itself. */
  readonly read?: (holder: unknown) => unknown;
  readonly added: Verdict;
  readonly removed?: Verdict;
  readonly changed?: Verdict;
}

const SAFE: Verdict = ["safe"];
const IMMUTABLE: Verdict = [
  "breaking",
  "which the API server refuses, so the CRD would have to be deleted first",
  DELETED,
];
const IN_SCRIPTS: Verdict = ["review", "so scripts that give it to kubectl fail"];

const kindOf = (crd: unknown): string => textAt(crd, ["spec", "names", "kind"]);
const or = (path: JsonPath, fallback: (holder: unknown) => unknown): Pick<Setting, "path" | "read"> => ({
  path,
  read: (holder) => valueAt(holder, path) || fallback(holder),
});

const OF_CRD: readonly Setting[] = [
  { path: ["spec", "scope"], added: IMMUTABLE },
  { path: ["spec", "group"], added: IMMUTABLE },
  { path: ["spec", "names", "kind"], added: IMMUTABLE },
  { path: ["spec", "names", "plural"], added: IMMUTABLE },
  {
    ...or(["spec", "names", "listKind"], (crd) => `${kindOf(crd)}List`),
    added: ["breaking", "so typed clients cannot read a list"],
  },
  {
    ...or(["spec", "names", "singular"], (crd) => kindOf(crd).toLowerCase()),
    added: ["review", "so scripts that give kubectl the old one may fail"],
  },
  { path: ["spec", "names", "shortNames"], added: SAFE, removed: IN_SCRIPTS },
  {
    path: ["spec", "names", "categories"],
    added: SAFE,
    removed: ["review", "so kubectl no longer lists the kind under it"],
  },
  {
    ...or(["spec", "conversion", "strategy"], () => "None"),
    added: ["review", "so a stored object may read differently in the other versions"],
  },
  {
    ...or(["spec", "preserveUnknownFields"], () => undefined),
    added: ["breaking", "which the API server refuses in apiextensions.k8s.io/v1"],
    removed: [
      "breaking",
      "so unknown fields are no longer kept",
      { name: "pruned", text: "has them pruned" },
    ],
  },
];

const OF_VERSION: readonly Setting[] = [
  {
    path: ["subresources", "status"],
    added: ["review", "so a write of the object no longer sets its status"],
    removed: ["breaking", "so writes of the status get a 404"],
  },
  {
    path: ["subresources", "scale"],
    added: [
      "review",
      "so a count of replicas is refused unless it is from 0 to 2147483647",
      { name: "stuck", text: "is stuck if its count is outside that range" },
    ],
    removed: ["breaking", "so kubectl scale and autoscalers get a 404"],
    changed: ["review", "so autoscalers read or write other fields"],
  },
  {
    path: ["selectableFields"],
    added: SAFE,
    removed: ["breaking", "so a list or a watch that selects by it fails"],
  },
  { path: ["additionalPrinterColumns"], added: SAFE },
  { ...or(["deprecated"], () => undefined), added: SAFE },
  { path: ["deprecationWarning"], added: SAFE },
];

function changesOf(from: unknown, to: unknown): [unknown, unknown][] {
  if (!Array.isArray(from) && !Array.isArray(to)) return isSameJson(from, to) ? [] : [[from, to]];
  const lacking = (some: unknown, others: unknown): unknown[] =>
    listAt(some, []).filter((one) => !listAt(others, []).some((other) => isSameJson(one, other)));
  return [
    ...lacking(from, to).map((one): [unknown, unknown] => [one, undefined]),
    ...lacking(to, from).map((one): [unknown, unknown] => [undefined, one]),
  ];
}

function differencesIn(
  settings: readonly Setting[],
  old: Definition | Version,
  now: Definition | Version,
): Difference[] {
  return settings.flatMap(
    ({ path, read = (holder) => valueAt(holder, path) ?? undefined, added, removed, changed }) =>
      changesOf(read(old.value), read(now.value)).map(([from, to]) => {
        const [severity, reason, stored = UNAFFECTED] =
          (to === undefined ? removed : from !== undefined && changed) || added;
        const message = [changeText(path.join("."), from, to).replace(" {} ", " "), reason ?? []]
          .flat()
          .join(", ");
        return { what: `${path.at(-1)}`, from, to, message, at: [...now.path, ...path], severity, stored };
      }),
  );
}

export const crdSettings = (old: Definition, now: Definition): Difference[] =>
  differencesIn(OF_CRD, old, now);
export const versionSettings = (old: Version, now: Version): Difference[] =>
  differencesIn(OF_VERSION, old, now);

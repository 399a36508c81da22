import { isDnsLabel } from "../../base/formats/dns-name.js";
import { shorten } from "../../base/text/printing.js";
import { MAX_NAME_LENGTH } from "../../k8s/field/status.js";
import { isCore, type KindName } from "../../k8s/scope/kubernetes-kinds.js";
import type { Lookup, OtherObject, Others, Question } from "../../rules/expression/others.js";
import type { KnownObjects } from "./known-objects.js";
import type { Need, Reading } from "./need.js";
import type { ObjectName } from "./source.js";

/** A walk stops at the item that decides it, so the latest answers are the ones that matter. */
export const MAX_GROUNDS = 8;
/** Longer than any name in practice, and short enough for a URL. Only a few kinds allow more than 253. */
const LONGEST_NAME = 1024;

/** The object that is written. */
export interface Self extends ObjectName {
  readonly kind: Pick<KindName, "group" | "kind">;
}

export function describeObject({ kind }: Self["kind"], { namespace, name }: ObjectName): string {
  return `${kind} ${namespace && `${namespace}/`}${shorten(name, MAX_NAME_LENGTH)}`;
}

/** A name that no object can have is never sent to an API server, where it would be an error and not a miss. */
function canExist(namespace: string | undefined, name: string | undefined): boolean {
  const isName = name === undefined || (name.length <= LONGEST_NAME && !/^\.{0,2}$|[/%]/.test(name));
  return isName && (namespace === undefined || isDnsLabel(namespace));
}

/** Answers the questions of one validator about one write. */
export class Consultation implements Others {
  grounds: readonly Question[] = [];
  readonly #known: KnownObjects;
  readonly #needs: ReadonlyMap<Lookup, Need>;
  readonly #self: Self;

  constructor(known: KnownObjects, needs: ReadonlyMap<Lookup, Need>, self: Self) {
    this.#known = known;
    this.#needs = needs;
    this.#self = self;
  }

  knows(lookup: Lookup): boolean {
    const need = this.#needs.get(lookup);
    return need !== undefined && this.#known.knows(need, this.#self.namespace);
  }

  /** Gives `undefined` for a question whose answer can only be "none". */
  readingOf({ lookup, key, ...asked }: Question): Reading | undefined {
    const [self, need] = [this.#self, this.#needs.get(lookup) as Need];
    // As in Kubernetes, a Namespace is in itself.
    const home = isCore(self.kind, "Namespace") ? self.name : self.namespace;
    const namespace = asked.namespace ?? (need.isPerNamespace ? home : undefined);
    const name = lookup.isOwnNamespace ? self.namespace : asked.name;
    const from = need.selected.find((one) => one.namespace === undefined || one.namespace === namespace);
    const where = need.kind.scope === "Cluster" ? undefined : namespace;
    return from && canExist(where, name) ? { need, from, namespace: where, name, key } : undefined;
  }

  *find(question: Question): Generator<OtherObject> {
    const [self, reading] = [this.#self, this.readingOf(question)];
    if (reading === undefined) return;
    const { group, kind } = reading.need.kind;
    const isOwnKind = group === self.kind.group && kind === self.kind.kind;
    for (const other of this.#known.find(reading))
      if (!(isOwnKind && other.name === self.name && other.namespace === self.namespace)) yield other;
  }

  relyOn(question: Question): void {
    this.grounds = [...this.grounds.slice(1 - MAX_GROUNDS), question];
  }

  forgetGrounds(): void {
    this.grounds = [];
  }

  lastFound(): string | undefined {
    const found = this.grounds.findLast(({ key, name }) => key !== undefined && name !== undefined);
    return found && describeObject(found.lookup.kind ?? this.#self.kind, found as ObjectName);
  }

  /** The grounds, as a server can confirm them. */
  readings(): Reading[] {
    return this.grounds.flatMap((question) => this.readingOf(question) ?? []);
  }
}

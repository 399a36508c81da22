// Which overrides cover one write, and so on which terms each rule judges it.
import { distinctBy, groupedBy } from "../../base/distinct.js";
import { isSameJson, type JsonObject, textAt, valueAt } from "../../base/json/values.js";
import { memoized } from "../../base/memoized.js";
import type { Path } from "../../k8s/field/path.js";
import { isCore } from "../../k8s/scope/kubernetes-kinds.js";
import { meets, requirementsOf } from "../../k8s/scope/label-selector.js";
import { NAMESPACE_NAME } from "../../k8s/scope/scope.js";
import type { Frame } from "../../rules/js/frame.js";
import { labelsOfNamespace } from "../../rules/operators/other-objects.js";
import { OBJECT_SLOT } from "../../rules/tree/fields.js";
import { POD } from "../../rules/workloads/kinds.js";
import type { CacheQuery } from "../lookups/bound-lookup.js";
import { namespaceQuery } from "../lookups/own-namespace.js";
import type { EnforcedRule, EnforcedValidator } from "../registry/enforced.js";
import { type NamedKind, strictnessOf } from "../registry/modes.js";
import type { Write } from "../write.js";
import { type Container, containerAt, containersOf } from "./containers.js";
import { matchesImage, matchesName } from "./globs.js";
import type { NamespaceClauses } from "./overrides.js";
import {
  type Clause,
  isAbout,
  isForContainers,
  isForKind,
  type Overridable,
  settle,
  type Terms,
} from "./precedence.js";

const selectsNamespaces = ({ namespaceLabels }: Clause): boolean => namespaceLabels.length > 0;

/** One run of a rule. A rule has several where overrides tell the containers of a workload apart. */
export interface Run extends Pick<Terms, "mode" | "overrides"> {
  readonly frame: Frame;
  /** Whether a violation at this path in the object belongs to this run. Without it, all do. */
  readonly has?: ((path: Path) => boolean) | undefined;
  /** Set if the terms depend on the labels of the Namespace, which a server confirms as it does a lookup. */
  readonly query?: CacheQuery | undefined;
}

/** The new object, the old one, or a Pod that will be made of it. */
interface Subject {
  readonly object: JsonObject;
  readonly kind: NamedKind;
  readonly name: string;
  readonly labels: unknown;
  /** The clauses whose namespaces and labels it matches. */
  readonly clauses: readonly Clause[];
}

/** The terms for a part of the new object, and whether its stored violations were held to the same. */
interface Standing extends Terms {
  readonly forgives: boolean;
}

function coversContainer({ containers, images }: Clause, container: Container | undefined): boolean {
  if (container === undefined) return !containers && !images;
  return (
    (!containers || matchesName(containers, container.name)) &&
    (!images || matchesImage(images, container.image))
  );
}

/** An update that leaves an override is forgiven nothing that it covered. */
function standingOf({ mode, params, overrides }: Terms, before: readonly Terms[]): Standing {
  const left = before.find(
    (was) => strictnessOf(was.mode) < strictnessOf(mode) || !isSameJson(was.params, params),
  );
  return {
    mode,
    params,
    forgives: left === undefined,
    overrides: left ? [...new Set([...overrides, ...left.overrides])] : overrides,
  };
}

export class Coverage {
  readonly #enforced: EnforcedValidator;
  readonly #write: Write;
  readonly #frame: Frame;
  readonly #inNamespace: NamespaceClauses;
  #written: Subject | undefined;
  #before: Subject | undefined;

  constructor(enforced: EnforcedValidator, write: Write, frame: Frame, inNamespace: NamespaceClauses) {
    this.#enforced = enforced;
    this.#write = write;
    this.#frame = frame;
    this.#inNamespace = inNamespace;
  }

  get isEmpty(): boolean {
    return this.#inNamespace.isEmpty;
  }

  /** The same with only the overrides that give a parameter, if any does so to this validator. */
  get ofParams(): Coverage | undefined {
    const { withParams, ofParams } = this.#inNamespace;
    return ofParams && withParams.has(this.#enforced.validator)
      ? new Coverage(this.#enforced, this.#write, this.#frame, ofParams)
      : undefined;
  }

  /** Whether an override may be about the rule. */
  names({ id }: Overridable): boolean {
    return this.#now.clauses.some((clause) => isAbout(clause, id));
  }

  /** The clauses that match, if the labels of the Namespace do. */
  get selecting(): Clause[] {
    return this.#inNamespace.selecting.length === 0 ? [] : this.#matching(this.#now, selectsNamespaces);
  }

  get #now(): Subject {
    this.#written ??= this.#subjectOf(this.#write.object, this.#frame, this.#write.kind);
    return this.#written;
  }

  /** The strictest comes first. It throws if a server needed the API server for the Namespace's labels, and got no answer. */
  runsOf(rule: Overridable, isOwn = (clause: Clause): boolean => isAbout(clause, rule.id)): Run[] {
    if (this.isEmpty) return [{ mode: rule.mode, overrides: [], frame: this.#frame }];
    const [{ old, kind }, frame] = [this.#write, this.#frame];
    if (frame.forgives) this.#before ??= this.#subjectOf(old as JsonObject, frame.old as Frame, kind);
    const [now, before] = [
      this.#selected(this.#now, isOwn),
      this.#before && this.#selected(this.#before, isOwn),
    ];
    const query =
      this.#matching(this.#now, (clause) => selectsNamespaces(clause) && isOwn(clause)).length > 0 &&
      !isCore(kind, "Namespace")
        ? namespaceQuery(this.#write)
        : undefined;

    const ofObject = standingOf(this.#termsOf(rule, now), before ? [this.#termsOf(rule, before)] : []);
    const runOf = ({ mode, overrides, params, forgives }: Standing, has?: Run["has"]): Run => ({
      mode,
      overrides,
      frame: frame.with(params, forgives),
      has,
      query,
    });
    if (!now.some(isForContainers) && !before?.some(isForContainers)) return [runOf(ofObject)];

    const idOf = (standing: Standing): string => JSON.stringify(standing);
    const [standings, idAt] = [new Map([[idOf(ofObject), ofObject]]), new Map<string, string>()];
    for (const [position, standing] of this.#ofContainers(rule, now, before)) {
      idAt.set(position, idOf(standing));
      standings.set(idOf(standing), standing);
    }
    const outside = idOf(ofObject);
    return [...standings]
      .map(([id, standing]) =>
        runOf(standing, (path) => (idAt.get(containerAt(path, this.#enforced.wayToPod)) ?? outside) === id),
      )
      .sort((a, b) => strictnessOf(b.mode) - strictnessOf(a.mode));
  }

  /** For a workload: whether the rule denies what is at this path in the Pods that are made of it. */
  deniesPods(rule: EnforcedRule, path: Path): boolean {
    const [{ object }, { validator, wayToPod }] = [this.#write, this.#enforced];
    if (rule.podMode === undefined) return false;
    const pod = this.#subjectOf(object, this.#frame, POD, "-");
    const clauses = this.#selected(pod, (clause) => isAbout(clause, rule.id));
    const container = clauses.some(isForContainers)
      ? containersOf(object, wayToPod).find(({ position }) => position === containerAt(path, wayToPod))
      : undefined;
    const { mode } = this.#termsOf({ ...rule, mode: rule.podMode }, clauses, container);
    return mode === "deny" && meets(requirementsOf(validator.objectSelector), pod.labels);
  }

  #subjectOf(object: JsonObject, frame: Frame, kind: NamedKind, suffix = ""): Subject {
    const labels = valueAt(frame.values[OBJECT_SLOT], ["metadata", "labels"]);
    const name =
      (textAt(object, ["metadata", "name"]) || textAt(object, ["metadata", "generateName"])) + suffix;
    return { object, kind, name, labels, clauses: this.#inNamespace.meeting(labels) };
  }

  #matching({ kind, name, clauses }: Subject, isWanted: (clause: Clause) => boolean): Clause[] {
    return clauses.filter(
      (clause) =>
        isWanted(clause) && isForKind(clause, kind) && (!clause.names || matchesName(clause.names, name)),
    );
  }

  /** Where the labels of the Namespace are not known, no selector is met. */
  #selected(subject: Subject, isOwn: (clause: Clause) => boolean): Clause[] {
    const [{ object, labels }, own] = [subject, this.#matching(subject, isOwn)];
    if (!own.some(selectsNamespaces)) return own;
    const { kind, caches } = this.#write;
    const ofNamespace = isCore(kind, "Namespace")
      ? { ...(labels as object), [NAMESPACE_NAME]: textAt(object, ["metadata", "name"]) }
      : labelsOfNamespace(caches?.find(namespaceQuery(this.#write)) ?? []);
    return own.filter(
      ({ namespaceLabels }) =>
        namespaceLabels.length === 0 || (ofNamespace && meets(namespaceLabels, ofNamespace)),
    );
  }

  #termsOf(rule: Overridable, clauses: readonly Clause[], container?: Container): Terms {
    this.#frame.budget.step();
    return settle(
      clauses.filter((clause) => coversContainer(clause, container)),
      rule,
      this.#enforced.validator,
    );
  }

  *#ofContainers(
    rule: Overridable,
    now: readonly Clause[],
    before: readonly Clause[] | undefined,
  ): Generator<[position: string, Standing]> {
    const [{ object, old }, { wayToPod, view }] = [this.#write, this.#enforced];
    const stored = (before ? containersOf(old as JsonObject, wayToPod) : []).map((one) => ({
      ...one,
      terms: this.#termsOf(rule, before ?? [], one),
    }));
    const byName = groupedBy(stored, ({ name }) => name);
    const termsIn = (some: typeof stored): Terms[] =>
      distinctBy(
        some.map(({ terms }) => terms),
        (terms) => JSON.stringify(terms),
      );
    const [ofAll, ofName] = [termsIn(stored), memoized(termsIn)];
    for (const container of containersOf(object, wayToPod)) {
      const partners = byName.get(container.name) ?? [];
      // An author's own schema may pair containers by value, and one that changed could then pass for its neighbour.
      const isPairedByName = view !== undefined || isSameJson(partners[0]?.value, container.value);
      yield [
        container.position,
        standingOf(this.#termsOf(rule, now, container), isPairedByName ? ofName(partners) : ofAll),
      ];
    }
  }
}

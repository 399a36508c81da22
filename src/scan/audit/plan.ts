// Which collections an audit lists. That depends on the rules, and on what the cluster serves.
import { messageOf } from "../../base/text/printing.js";
import { isOverride } from "../../engine/overrides/rule-override.js";
import { judgesWrites } from "../../engine/registry/enforced.js";
import { isUnnamed, type Kind, type Registry, validatorsFor } from "../../engine/registry/registry.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import {
  mismatchOf,
  type ServedResource,
  servedGroups,
  servedResources,
} from "../../k8s/cluster/discovery.js";
import type { Collection } from "../../k8s/cluster/listing.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import type { GroupVersionKind } from "../../k8s/identity.js";
import { isEveryKind, isKindLeftOut } from "../../k8s/scope/every-kind.js";
import { isCore } from "../../k8s/scope/kubernetes-kinds.js";
import { WORKLOADS } from "../../rules/workloads/kinds.js";
import type { Problem } from "../report/report.js";

export interface AuditScope {
  readonly registry: Registry;
  readonly api: ApiClient;
  /** `undefined` for the whole cluster. */
  readonly namespace: string | undefined;
  readonly exemptNamespaces: readonly string[];
  readonly pageSize: number;
}

/** One kind in one version, with the validators that judge it there. */
export interface AuditTarget {
  readonly id: string;
  readonly kind: Kind;
  readonly collection: Collection;
}

/** What could not be planned. A `group` or a `kind` of `*` stands for all. */
export interface PlanProblem extends Problem, Pick<Kind, "group" | "kind"> {}

export const targetId = ({ group, version, kind }: GroupVersionKind): string => `${group}/${version}/${kind}`;

function ownersFirst(kinds: readonly Kind[]): Kind[] {
  const rankOf = ({ group, kind }: Kind): number =>
    WORKLOADS.findIndex((one) => one.group === group && one.kind === kind);
  return kinds.toSorted((a, b) => rankOf(a) - rankOf(b));
}

export class AuditPlan {
  /** By id. A workload comes before the kinds that it owns. */
  readonly targets = new Map<string, AuditTarget>();
  readonly problems: PlanProblem[] = [];
  readonly skipped: string[] = [];
  readonly #scope: AuditScope;
  readonly #served = new Map<string, readonly ServedResource[]>();

  private constructor(scope: AuditScope) {
    this.#scope = scope;
  }

  static async of(scope: AuditScope): Promise<AuditPlan> {
    const [plan, { registry, api }] = [new AuditPlan(scope), scope];
    const noteProblem =
      (subject: string, group: string, kind = "*") =>
      (error: unknown): undefined =>
        void plan.problems.push({ subject, group, kind, message: messageOf(error) });
    for (const kind of ownersFirst(registry.kinds)) {
      if (kind.ceiling === "off") plan.skipped.push(`${kind.kind} is off`);
      // An override's faults are in its own status.
      if (!isEveryKind(kind) && !isOverride(kind))
        await plan
          .#addKind(registry.withEveryKind(kind))
          .catch(noteProblem(kind.kind, kind.group, kind.kind));
    }
    const every = registry.everyKind;
    if (!every?.validators.some(judgesWrites)) return plan;
    for (const group of (await servedGroups(api).catch(noteProblem("the cluster's groups", "*"))) ?? [])
      await plan.#addRestOf(group, every).catch(noteProblem(group, group));
    return plan;
  }

  /** Whether the plan lacks this kind on purpose. One that the cluster does not serve at the moment may come back. */
  leavesOut(kind: GroupVersionKind): boolean {
    if (this.targets.has(targetId(kind))) return false;
    if (!this.#scope.registry.find(kind)?.validators.some(judgesWrites)) return true;
    return (
      !this.hasProblemWith(kind) &&
      this.#served.get(kind.group)?.some((one) => one.kind === kind.kind) === true
    );
  }

  hasProblemWith({ group, kind }: Pick<Kind, "group" | "kind">): boolean {
    return this.problems.some((one) => ["*", group].includes(one.group) && ["*", kind].includes(one.kind));
  }

  /** Whether objects of this kind are judged by rules about a Pod. */
  hasWorkload(qualified: string): boolean {
    return [...this.targets.values()].some(
      ({ kind }) => qualifiedKind(kind) === qualified && kind.validators.some(({ view }) => view),
    );
  }

  async #servedIn(group: string): Promise<readonly ServedResource[]> {
    const served = this.#served.get(group) ?? (await servedResources(this.#scope.api, group));
    this.#served.set(group, served);
    return served;
  }

  #add(kind: Kind, version: string): void {
    const [{ group, resource }, id] = [kind, targetId({ ...kind, version })];
    const namespace = kind.scope === "Cluster" ? undefined : this.#scope.namespace;
    const collection = { group, version, resource, namespace, isMetadataOnly: isUnnamed(kind) };
    this.targets.set(id, { id, kind, collection });
  }

  /** Every version shows the same objects, so each validator sees them once, in its newest served version. */
  async #addKind(kind: Kind): Promise<void> {
    let waiting = { ...kind, validators: kind.validators.filter(judgesWrites) };
    const ofGroup = waiting.validators.length === 0 ? [] : await this.#servedIn(kind.group);
    for (const version of kind.versions.toReversed()) {
      const validators = validatorsFor(waiting, version);
      const { scope } =
        ofGroup.find((one) => one.resource === kind.resource && one.version === version) ?? {};
      if (scope === undefined || validators.length === 0) continue;
      if ((kind.scope ?? scope) !== scope)
        throw new Error(
          `its validator has the scope ${kind.scope}, and the cluster says ${scope}, so no write of it is judged`,
        );
      if (scope === "Cluster" && this.#scope.namespace !== undefined)
        this.skipped.push(`${kind.kind} is cluster-scoped, and --namespace was given`);
      else this.#add({ ...kind, scope, validators }, version);
      waiting = { ...kind, validators: waiting.validators.filter((one) => !validators.includes(one)) };
    }
    for (const { scope } of waiting.validators.filter((one) => one.scope.everyKind === undefined))
      this.#noteUnserved({ ...kind, versions: scope.versions }, ofGroup);
  }

  /** A kind that the cluster has under another name or version is a problem, since it may have objects that break the rules. */
  #noteUnserved(name: Kind, ofGroup: readonly ServedResource[]): void {
    const [{ group, kind, versions }, mismatch] = [name, mismatchOf(name, ofGroup)];
    if (mismatch) this.problems.push({ subject: kind, group, kind, message: mismatch.text });
    else this.skipped.push(`${kind}: the cluster has no CRD that serves ${versions.join(" or ")}`);
  }

  /** For the validators of every kind: the kinds of a group that no others have brought in, each in its preferred version. */
  async #addRestOf(group: string, every: Kind): Promise<void> {
    const { namespace } = this.#scope;
    const isNamespaced =
      namespace !== undefined || every.validators.every(({ scope }) => scope.everyKind === "namespaced");
    for (const { version, isStored, ...served } of await this.#servedIn(group)) {
      const kind = { ...every, ...served, group };
      const isOutside =
        isNamespaced && kind.scope === "Cluster" && (namespace !== undefined || !isCore(kind, "Namespace"));
      const isPlanned = [...this.targets.values()].some(
        (one) => qualifiedKind(one.kind) === qualifiedKind(kind),
      );
      if (isStored && !isOutside && !isKindLeftOut(kind) && !isPlanned) this.#add(kind, version);
    }
  }
}

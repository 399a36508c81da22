import { type Packed, Packer } from "../../base/json/packer.js";
import type { AuditPlan } from "./plan.js";
import { type Lineage, ReportedWorkloads } from "./reported-workloads.js";
import type { Judged, Result, StoredObject } from "./results.js";

type Results = readonly Result[];

/** `""` for none. */
type PackedResults = Packed<Results>;

/** An object with results, or a workload, which may stand for those of its Pods. */
interface Entry {
  readonly subject: StoredObject;
  readonly lineage: Lineage | undefined;
  readonly found: PackedResults;
  readonly isPartial: boolean;
  /** The results that no owner and no older sibling has. It is `undefined` until the owner is known. */
  shown: PackedResults | undefined;
}

export interface Change {
  readonly subject: StoredObject;
  readonly before: Results;
  readonly after: Results;
}

/** One object may be judged in two versions, by different validators. */
const idOf = ({ version, uid }: StoredObject): string => [version, uid].join(" ");

function oldestFirst(a: Entry, b: Entry): number {
  return (
    (a.lineage?.createdAt ?? 0) - (b.lineage?.createdAt ?? 0) || (a.subject.name < b.subject.name ? -1 : 1)
  );
}

/** The results of all stored objects. What is shown does not depend on the order in which objects came. */
export class Ledger {
  readonly #packer = new Packer<Results>();
  readonly #entries = new Map<string, Entry>();
  /** By uid. */
  readonly #workloads = new Map<string, Entry>();
  /** By the uid of their owner. */
  readonly #owned = new Map<string, Set<Entry>>();
  /** The entries whose families may have something else to show. */
  readonly #touched = new Set<Entry>();
  /** By id: what was shown when changes were last taken. */
  readonly #changed = new Map<string, Pick<Entry, "subject" | "shown">>();

  /** Without `judged`, the object is gone. */
  put(subject: StoredObject, judged: Judged | undefined): void {
    const [id, { lineage, results = [], isPartial = false }] = [
      idOf(subject),
      judged ?? ({} as Partial<Judged>),
    ];
    const [old, found] = [this.#entries.get(id), this.#pack(results)];
    const isSame = old?.found === found && old.isPartial === isPartial;
    if (isSame && JSON.stringify(old.lineage) === JSON.stringify(lineage)) return;
    if (old) this.#unlink(id, old);
    if (found !== "" || lineage?.uid)
      this.#link(id, { subject, lineage, found, isPartial, shown: old?.shown });
  }

  /** The results that the object's report should have. `undefined` if there are none, or none yet. */
  shownOf(subject: StoredObject): Pick<Judged, "results" | "isPartial"> | undefined {
    const entry = this.#entries.get(idOf(subject));
    return entry?.shown ? { results: this.#unpack(entry.shown), isPartial: entry.isPartial } : undefined;
  }

  /** Whether an object, as it has just been read, is known to need no report. */
  needsNoReport({ subject, results, isPartial }: Judged): boolean {
    const entry = this.#entries.get(idOf(subject));
    return (
      !isPartial && (results.length === 0 || (entry?.shown === "" && entry.found === this.#pack(results)))
    );
  }

  get unsettledCount(): number {
    return this.#touched.size + this.#changed.size;
  }

  /** Works out what is shown now. It yields `undefined` between families, so that the caller can pause. */
  *settle(plan: AuditPlan): Generator<Change | undefined> {
    for (const entry of this.#touched) {
      this.#touched.delete(entry);
      yield void this.#settleFamily(this.#rootOf(entry), plan);
    }
    for (const [id, { subject, shown }] of this.#changed) {
      this.#changed.delete(id);
      yield { subject, before: this.#unpack(shown), after: this.#unpack(this.#entries.get(id)?.shown) };
    }
  }

  #pack(results: Results): PackedResults {
    return results.length === 0 ? "" : this.#packer.pack(results);
  }

  #unpack(packed: PackedResults | undefined): Results {
    return packed ? this.#packer.unpack(packed) : [];
  }

  #link(id: string, entry: Entry): void {
    const { uid, owner } = entry.lineage ?? {};
    this.#entries.set(id, entry);
    if (uid) this.#workloads.set(uid, entry);
    if (owner) this.#owned.set(owner.uid, (this.#owned.get(owner.uid) ?? new Set()).add(entry));
    this.#touched.add(entry);
  }

  #unlink(id: string, entry: Entry): void {
    const { uid, owner } = entry.lineage ?? {};
    const [parent, siblings] = owner ? [this.#workloads.get(owner.uid), this.#owned.get(owner.uid)] : [];
    if (entry.shown) this.#noteChange(entry);
    this.#entries.delete(id);
    this.#touched.delete(entry);
    if (uid) this.#workloads.delete(uid);
    siblings?.delete(entry);
    if (owner && siblings?.size === 0) this.#owned.delete(owner.uid);
    if (parent && parent !== entry) this.#touched.add(parent);
  }

  #noteChange({ subject, shown }: Entry): void {
    const id = idOf(subject);
    if (!this.#changed.has(id)) this.#changed.set(id, { subject, shown });
  }

  /** Anyone can write owner references that form a circle. Its oldest member then counts as the root. */
  #rootOf(entry: Entry): Entry {
    const line = new Set([entry]);
    for (const one of line) {
      const parent = one.lineage?.owner && this.#workloads.get(one.lineage.owner.uid);
      if (!parent) return one;
      if (line.has(parent)) return [...line].slice([...line].indexOf(parent)).sort(oldestFirst)[0] as Entry;
      line.add(parent);
    }
    return entry;
  }

  #settleFamily(root: Entry, plan: AuditPlan): void {
    const owner = root.lineage?.owner;
    // An owner that is missing has not come yet, or has just been deleted. Either way its dependents must not speak for it.
    const isWaiting = owner && !this.#workloads.has(owner.uid) && plan.hasWorkload(owner.kind);
    const [family, reported] = [new Set([root]), new ReportedWorkloads()];
    for (const entry of family) {
      this.#touched.delete(entry);
      for (const child of [...(this.#owned.get(entry.lineage?.uid ?? "") ?? [])].sort(oldestFirst))
        family.add(child);
      if (isWaiting) continue;
      const shown = family.size === 1 ? entry.found : this.#news(entry, reported);
      if (shown !== entry.shown && (shown || entry.shown)) this.#noteChange(entry);
      entry.shown = shown;
    }
  }

  #news({ lineage, found }: Entry, reported: ReportedWorkloads): PackedResults {
    const [isNews, all] = [reported.filterFor(lineage), this.#unpack(found)];
    const news = all.filter(({ podKey }) => isNews(podKey));
    return news.length === all.length ? found : this.#pack(news);
  }
}

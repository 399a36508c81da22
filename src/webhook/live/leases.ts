// How a claim is kept in a Lease. Every change carries a resourceVersion or a test, so that one writer wins.
import { createHash } from "node:crypto";
import { textAt } from "../../base/json/values.js";
import type { ObjectName } from "../../engine/lookups/cache-plan.js";
import { type ApiClient, type Call, type CallContext, hasCode } from "../../k8s/cluster/api-client.js";
import { failureText } from "../../k8s/cluster/faults.js";
import { type Collection, pagesOf, pathOf } from "../../k8s/cluster/listing.js";

const LABELS = { "app.kubernetes.io/name": "fieldgate", "app.kubernetes.io/component": "claim" };
const WRITE = "fieldgate/write";
const STORED = "fieldgate/stored";
/** On the Lease of a host: the name that the Lease of the wildcard over it would have. */
const COVERED_BY = "fieldgate/covered-by";
const PAGE_SIZE = 250;

/** One try at writing an object. */
export interface Attempt {
  readonly holder: ObjectName;
  /** The object's uid, `@`, and for an update the resourceVersion that it replaces. Or else `SEVERAL_WRITES`. */
  readonly write: string;
}

export interface Lease extends Attempt {
  readonly name: string;
  readonly uid: string;
  readonly resourceVersion: string;
  /** A replica has seen the write stored. */
  readonly isStored: boolean;
  /** This and `ageSeconds` go by the API server's clock. */
  readonly readAt: number;
  readonly ageSeconds: number;
}

/** For a claim that several objects of a namespace rely on. No one write ends it, so it lasts until all of them must be over. */
export const SEVERAL_WRITES = "several";

export function writeId(uid: string, replacedVersion = ""): string {
  return `${uid}@${replacedVersion}`;
}

/** The name is a hash, since a value may be of any length, and must not be shown to those who can read Leases. */
export function leaseName(claim: string): string {
  return `fieldgate-claim-${createHash("sha256").update(claim).digest("hex").slice(0, 40)}`;
}

function leaseOf(object: unknown, readAt: number): Lease {
  const at = (...path: string[]): string => textAt(object, path);
  const [namespace = "", name = ""] = at("spec", "holderIdentity").split("/");
  const claimedAt = Date.parse(at("spec", "renewTime") || at("metadata", "creationTimestamp"));
  return {
    name: at("metadata", "name"),
    uid: at("metadata", "uid"),
    resourceVersion: at("metadata", "resourceVersion"),
    holder: { namespace, name },
    write: at("metadata", "annotations", WRITE),
    isStored: at("metadata", "annotations", STORED) === "true",
    readAt,
    ageSeconds: (readAt - claimedAt) / 1000,
  };
}

function fieldsOf({ holder, write }: Attempt, metadata: object, spec: object = {}): object {
  return {
    metadata: { ...metadata, annotations: { [WRITE]: write, [STORED]: "false" } },
    spec: { ...spec, holderIdentity: `${holder.namespace}/${holder.name}` },
  };
}

const pointer = (annotation: string): string => `/metadata/annotations/${annotation.replace("/", "~1")}`;

/** The claims in one namespace, as one task calls for them. A method gives `undefined` where another writer changed the Lease first. */
export class Leases {
  readonly #api: ApiClient;
  readonly #collection: Collection;
  readonly #context: CallContext;

  constructor(api: ApiClient, namespace: string, context: CallContext) {
    this.#api = api;
    this.#collection = { group: "coordination.k8s.io", version: "v1", resource: "leases", namespace };
    this.#context = context;
  }

  get(name: string): Promise<Lease | undefined> {
    return this.#call("get", `/${name}`, {}, [404]);
  }

  create(name: string, attempt: Attempt, coveredBy?: string): Promise<Lease | undefined> {
    return this.#call(
      "create",
      "",
      { method: "POST", body: fieldsOf(attempt, { name, labels: { ...LABELS, [COVERED_BY]: coveredBy } }) },
      [409],
    );
  }

  takeOver({ name, resourceVersion, readAt }: Lease, attempt: Attempt): Promise<Lease | undefined> {
    const renewTime = new Date(readAt).toISOString().replace("Z", "000Z");
    const body = fieldsOf(attempt, { resourceVersion }, { renewTime });
    const call = { method: "PATCH", contentType: "application/merge-patch+json", body } as const;
    return this.#call("patch", `/${name}`, call, [404, 409]);
  }

  /** Does nothing if another write has taken the claim over. */
  async markStored(name: string, write: string): Promise<void> {
    const body = [
      { op: "test", path: pointer(WRITE), value: write },
      { op: "replace", path: pointer(STORED), value: "true" },
    ];
    const call = { method: "PATCH", contentType: "application/json-patch+json", body } as const;
    await this.#call("patch", `/${name}`, call, [404, 422]);
  }

  /** It has no deadline, since a review whose time is up must still give its claims back. */
  async delete({ name, resourceVersion }: Lease): Promise<void> {
    const call = {
      method: "DELETE",
      body: { preconditions: { resourceVersion } },
      signal: undefined,
    } as const;
    await this.#call("delete", `/${name}`, call, [404, 409]);
  }

  async *pages(coveredBy?: string): AsyncGenerator<Lease[]> {
    const labelSelector = Object.entries({ ...LABELS, ...(coveredBy && { [COVERED_BY]: coveredBy }) })
      .map((pair) => pair.join("="))
      .join();
    try {
      for await (const { items, time } of pagesOf(
        this.#api,
        { ...this.#collection, labelSelector },
        PAGE_SIZE,
        this.#context,
      ))
        yield items.map((item) => leaseOf(item, time));
    } catch (cause) {
      throw this.#failure("list", cause);
    }
  }

  async #call(verb: string, suffix: string, call: Call, lost: readonly number[]): Promise<Lease | undefined> {
    try {
      const { value, time } = await this.#api.exchange(pathOf(this.#collection) + suffix, {
        ...this.#context,
        ...call,
      });
      return leaseOf(value, time);
    } catch (cause) {
      if (hasCode(cause, ...lost)) return undefined;
      throw this.#failure(verb, cause);
    }
  }

  #failure(verb: string, cause: unknown): Error {
    const { namespace } = this.#collection;
    return new Error(failureText({ verb, resource: "leases.coordination.k8s.io", namespace }, cause), {
      cause,
    });
  }
}

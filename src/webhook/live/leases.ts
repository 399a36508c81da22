// How a claim is kept in a Lease. Every change carries a resourceVersion or a test, so that one writer wins.
import { createHash } from "node:crypto";
import { listAt, textAt } from "../../base/json/values.js";
import type { ObjectName } from "../../engine/lookups/cache-plan.js";
import { type Answer, type ApiClient, type Call, hasCode } from "../../k8s/cluster/api-client.js";
import { pathOf } from "../../k8s/cluster/listing.js";
import { failureText } from "./faults.js";

const LABELS = { "app.kubernetes.io/name": "fieldgate", "app.kubernetes.io/component": "claim" };
const WRITE = "fieldgate/write";
const STORED = "fieldgate/stored";

/** One try at writing an object. */
export interface Attempt {
  readonly holder: ObjectName;
  /** The object's uid, `@`, and for an update the resourceVersion that it replaces. */
  readonly write: string;
}

export interface Lease extends Attempt {
  readonly name: string;
  readonly resourceVersion: string;
  /** A replica has seen the write stored. */
  readonly isStored: boolean;
  /** This and `ageSeconds` go by the API server's clock. */
  readonly readAt: number;
  readonly ageSeconds: number;
}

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

/** The claims in one namespace. A method gives `undefined` where another writer changed the Lease first. */
export class Leases {
  readonly #api: ApiClient;
  readonly #namespace: string;

  constructor(api: ApiClient, namespace: string) {
    this.#api = api;
    this.#namespace = namespace;
  }

  get(name: string, signal: AbortSignal): Promise<Lease | undefined> {
    return this.#one("get", `/${name}`, { signal }, [404]);
  }

  create(name: string, attempt: Attempt, signal: AbortSignal): Promise<Lease | undefined> {
    return this.#one(
      "create",
      "",
      { method: "POST", body: fieldsOf(attempt, { name, labels: LABELS }), signal },
      [409],
    );
  }

  takeOver(
    { name, resourceVersion, readAt }: Lease,
    attempt: Attempt,
    signal: AbortSignal,
  ): Promise<Lease | undefined> {
    const renewTime = new Date(readAt).toISOString().replace("Z", "000Z");
    const body = fieldsOf(attempt, { resourceVersion }, { renewTime });
    return this.#one(
      "patch",
      `/${name}`,
      { method: "PATCH", contentType: "application/merge-patch+json", body, signal },
      [404, 409],
    );
  }

  /** Does nothing if another write has taken the claim over. */
  async markStored(name: string, write: string): Promise<void> {
    const body = [
      { op: "test", path: pointer(WRITE), value: write },
      { op: "replace", path: pointer(STORED), value: "true" },
    ];
    await this.#one(
      "patch",
      `/${name}`,
      { method: "PATCH", contentType: "application/json-patch+json", body },
      [404, 422],
    );
  }

  async delete({ name, resourceVersion }: Lease): Promise<void> {
    await this.#one(
      "delete",
      `/${name}`,
      { method: "DELETE", body: { preconditions: { resourceVersion } } },
      [404, 409],
    );
  }

  async list(): Promise<Lease[]> {
    const labelSelector = Object.entries(LABELS)
      .map((pair) => pair.join("="))
      .join();
    const { value, time } = (await this.#call(
      "list",
      `?${new URLSearchParams({ labelSelector })}`,
      {},
      [],
    )) as Answer;
    return listAt(value, ["items"]).map((item) => leaseOf(item, time));
  }

  async #one(verb: string, suffix: string, call: Call, lost: readonly number[]): Promise<Lease | undefined> {
    const answer = await this.#call(verb, suffix, call, lost);
    return answer && leaseOf(answer.value, answer.time);
  }

  async #call(
    verb: string,
    suffix: string,
    call: Call,
    lost: readonly number[],
  ): Promise<Answer | undefined> {
    const namespace = this.#namespace;
    try {
      return await this.#api.exchange(
        pathOf({ group: "coordination.k8s.io", version: "v1", resource: "leases", namespace }) + suffix,
        call,
      );
    } catch (cause) {
      if (hasCode(cause, ...lost)) return undefined;
      throw new Error(failureText({ verb, resource: "leases.coordination.k8s.io", namespace }, cause), {
        cause,
      });
    }
  }
}

// Asks an API server about the witnesses of `crd diff`.
import { expect } from "vitest";
import { CRDS_PATH, definitionOf } from "../../../src/k8s/crd/definition.js";
import { compareCrds } from "../../../src/k8s/diff/compare.js";
import { KNOWN_MINOR } from "../../../src/k8s/versions.js";
import { until } from "../../support/processes.js";
import { succeeded } from "./cluster.js";

export const changesBetween = (old, now) => compareCrds(definitionOf(old), definitionOf(now), KNOWN_MINOR);

let groups = 0;

/** A CRD under a group of its own, so that many can be tried side by side. */
export class Trial {
  #cluster;
  #group = `g${groups++}.example`;
  #spec;

  constructor(cluster, { spec }) {
    this.#cluster = cluster;
    this.#spec = spec;
  }

  get #name() {
    return `${this.#spec.names.plural}.${this.#group}`;
  }

  #own(spec) {
    return { ...spec, group: this.#group, scope: this.#spec.scope, conversion: undefined };
  }

  #post(query) {
    const head = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };
    return this.#cluster.api(CRDS_PATH + query, {
      body: { ...head, metadata: { name: this.#name }, spec: this.#own(this.#spec) },
    });
  }

  async wouldInstall() {
    return (await this.#post("?dryRun=All")).status === 201;
  }

  async install() {
    succeeded(await this.#post(""));
    const { name } = this.#spec.versions.find(({ served }) => served);
    await until("the CRD", async () => (await this.#cluster.api(this.#collection(name))).status === 200);
    return this;
  }

  async upgrade({ spec }) {
    const body = [{ op: "replace", path: "/spec", value: this.#own(spec) }];
    succeeded(
      await this.#cluster.api(`${CRDS_PATH}/${this.#name}`, {
        method: "PATCH",
        type: "application/json-patch+json",
        body,
      }),
    );
  }

  remove() {
    return this.#cluster.api(`${CRDS_PATH}/${this.#name}`, { method: "DELETE" });
  }

  #collection(version) {
    const namespace = this.#spec.scope === "Cluster" ? "" : "/namespaces/default";
    return `/apis/${this.#group}/${version}${namespace}/${this.#spec.names.plural}`;
  }

  /** `to` is what follows the collection's path, with the query. */
  async send(object, to, options) {
    const version = object.apiVersion.split("/")[1];
    const body = {
      ...object,
      apiVersion: `${this.#group}/${version}`,
      metadata: { ...object.metadata, namespace: undefined },
    };
    const answer = await this.#cluster.api(this.#collection(version) + to, { body, ...options });
    // The API server says this while it replaces the handler of a CRD.
    return answer.json?.message === "apiserver is shutting down" ? this.send(object, to, options) : answer;
  }

  /** Stores what a write needs, and gives a function that makes the write as a dry run. */
  async prepare({ object, from, subresource }, name) {
    const query = "?dryRun=All&fieldValidation=";
    if (!from) return (validation) => this.send(object, query + validation);
    const put = (one, { metadata }, to) =>
      this.send({ ...one, metadata }, `/${name}${subresource ? `/${subresource}` : ""}${to}`, {
        method: "PUT",
      });
    let stored = succeeded(await this.send({ ...from, metadata: { name } }, ""));
    if (from.status && subresource) stored = succeeded(await put(from, stored, ""));
    return (validation) => put(object, stored, query + validation);
  }
}

/** Each witness is accepted under the old CRD, with no unknown field, and refused under the new one. */
export async function expectWitnesses(cluster, old, now, changes) {
  const proven = changes.filter(({ witness }) => witness);
  if (proven.length === 0) return 0;
  const [trial, fresh] = await Promise.all([old, now].map((crd) => new Trial(cluster, crd).install()));
  const title = ({ field, message, witness }) =>
    `${field}: ${message} ${JSON.stringify(witness).slice(0, 2000)}`;
  const writes = await Promise.all(proven.map(({ witness }, at) => trial.prepare(witness, `w${at}`)));
  const [before, after] = await Promise.all([
    Promise.all(writes.map((write) => write("Strict"))),
    Promise.all(
      proven.map(({ witness }) => (witness.from ? undefined : fresh.send(witness.object, "?dryRun=All"))),
    ),
  ]);
  // An update needs its stored object, and so the same CRD.
  if (after.includes(undefined)) await trial.upgrade(now);
  for (const [at, change] of proven.entries()) {
    expect(before[at].json.message, title(change)).toBeUndefined();
    if (after[at]) expect(after[at].status, title(change)).toBe(change.what === "served" ? 404 : 422);
    else
      await until(`the refusal of ${title(change)}`, async () => (await writes[at]("Ignore")).status === 422);
  }
  await Promise.all([trial.remove(), fresh.remove()]);
  return proven.length;
}

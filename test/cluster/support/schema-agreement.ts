import { isDeepStrictEqual } from "node:util";
import { printable } from "../../../src/base/text/printing.js";
import { errorBody } from "../../../src/k8s/field/error.js";
import { CrdSchema } from "../../../src/k8s/structural/crd-schema.js";
import { until } from "../../support/processes.js";
import { collectionOf, pathOf, succeeded } from "./cluster.js";

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const SET_BY_SERVER = ["uid", "creationTimestamp", "generation", "resourceVersion", "managedFields"];
const sorted = (lines) => [...new Set(lines)].sort();

function comparable(object, hasStatus) {
  const metadata = Object.entries(object.metadata).filter(([name]) => !SET_BY_SERVER.includes(name));
  const status = hasStatus ? object.status : undefined;
  return JSON.parse(JSON.stringify({ ...object, status, metadata: Object.fromEntries(metadata) }));
}

/** Leaves out what Go prints in its own way: lists, objects, large numbers, and the long story of a label. */
function causeLine(field, reason, message) {
  const wording = printable(message)
    .replace(/^(\w+ value): ([[{].*?|-?[\d.e+]+)(: [^"]|$)/s, "$1: VALUE$3")
    .replace(/(a DNS-1035 label).*/, "$1")
    .replace(/^(Invalid value: "\w*"): .* (evaluating rule|macro signature for rule): /s, "$1: FAULT ");
  // The API server gives a junctor's error no field, and names the field in the message.
  const [, named] = /^Invalid value: "": "(.*)" must (not )?validate/.exec(message) ?? [];
  return `${named ?? (field === "<nil>" ? "" : field)} ${reason} ${wording}`;
}

/**
 * Installs a CRD after `stored`, which it may refuse, so that updates meet ratcheting.
 * Gives the objects as the API server now returns them.
 */
export async function installOver(cluster, crd, stored) {
  const open = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  const versions = crd.spec.versions.map(({ subresources: _, ...version }) => ({
    ...version,
    schema: { openAPIV3Schema: open },
  }));
  await cluster.installCrd({ ...crd, spec: { ...crd.spec, versions } });
  const answers = await inParallel(stored, (object) => cluster.create(object));
  // No schema lets mistyped metadata in.
  const created = answers.filter(({ status }) => status !== 400).map(succeeded);
  succeeded(
    await cluster.api(`${CRDS}/${crd.metadata.name}`, {
      method: "PATCH",
      type: "application/merge-patch+json",
      body: { spec: { versions: crd.spec.versions } },
    }),
  );
  const probe = { apiVersion: stored[0].apiVersion, kind: stored[0].kind, unheardOf: true };
  await until("the schema", async () => {
    const path = `${collectionOf(probe)}?dryRun=All&fieldValidation=Strict`;
    return (await cluster.api(path, { body: probe })).text.includes("unheardOf");
  });
  return created;
}

export async function inParallel(items, act, width = 4) {
  const results = [];
  const queue = items.entries();
  const work = async () => {
    for (const [at, item] of queue) results[at] = await act(item);
  };
  await Promise.all(Array.from({ length: width }, work));
  return results;
}

function count({ errors, skipped: notRun }, { outcomes, broken, skipped }) {
  for (const rule of notRun) skipped.add(rule);
  for (const { error } of errors.filter(({ rule }) => rule === "crd-cel"))
    broken.add(`${error.path}: ${error.detail}`.replace(/\[\d+\]/g, ""));
  const seen = errors.map(({ rule, isForgiven }) => (isForgiven ? "forgiven" : rule));
  if (errors.every(({ isForgiven }) => isForgiven)) seen.push("accepted");
  for (const outcome of new Set(seen)) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
}

/** Compares `CrdSchema` with an API server that has this version of a CRD. */
export function agreementOn(cluster, { schema: { openAPIV3Schema }, subresources }) {
  const hasStatusSubresource = subresources?.status !== undefined;
  const schema = new CrdSchema(openAPIV3Schema, { hasStatusSubresource });

  function send(object, old, fieldValidation) {
    const query = `?dryRun=All&fieldValidation=${fieldValidation}`;
    if (!old) return cluster.api(collectionOf(object) + query, { body: object });
    const metadata = { ...object.metadata, resourceVersion: old.metadata.resourceVersion };
    return cluster.api(pathOf(old) + query, { method: "PUT", body: { ...object, metadata } });
  }

  async function theirs(object, old) {
    const strict = await send(object, old, "Strict");
    const unknown = strict.json.message?.match(/unknown field "[^"]*"/g) ?? [];
    const { status, json } = unknown.length > 0 ? await send(object, old, "Ignore") : strict;
    if (status === 400 && /cannot unmarshal|must be a string/.test(json.message))
      return { isUnreadable: true };
    if (status >= 300 && status !== 422) return { failure: json.message };
    const all = status === 422 ? json.details.causes : [];
    const causes = all.filter(({ message }) => !message.includes("some validation rules were not checked"));
    return {
      unknown: sorted(unknown),
      causes: sorted(causes.map(({ field, reason, message }) => causeLine(field, reason, message))),
      // A created object's status is defaulted again on its way back.
      object: status === 422 ? undefined : comparable(json, old || !hasStatusSubresource),
    };
  }

  function ours({ object, errors }) {
    const standing = errors.filter(({ isForgiven }) => !isForgiven);
    const stopsDecoding = ({ rule, error }) =>
      rule === "crd-metadata" && /must be (of type|a string)/.test(error.detail);
    if (standing.some(stopsDecoding)) return { isUnreadable: true };
    const unknown = standing.filter(({ rule }) => rule === "crd-unknown-field");
    const causes = standing.filter(({ rule }) => rule !== "crd-unknown-field");
    return {
      unknown: sorted(unknown.map(({ error }) => error.detail)),
      causes: sorted(causes.map(({ error }) => causeLine(`${error.path}`, error.reason, errorBody(error)))),
      object: causes.length > 0 ? undefined : comparable(object, true),
    };
  }

  /** Gives the writes on which the two differ, a count of each outcome, and the CEL rules that were broken or skipped. */
  return async function compare(writes) {
    const [outcomes, broken, skipped] = [{}, new Set(), new Set()];
    const differences = await inParallel(writes, async ({ object, old }) => {
      const prepared = schema.prepare(object, old);
      count(prepared, { outcomes, broken, skipped });
      const [actual, expected] = [ours(prepared), await theirs(object, old)];
      if (isDeepStrictEqual(actual, expected)) return [];
      const apart = (one, other) => ({
        ...one,
        causes: one.causes?.filter((cause) => !other.causes?.includes(cause)),
      });
      return JSON.stringify({
        actual: apart(actual, expected),
        expected: apart(expected, actual),
        object,
        old,
      });
    });
    return { differences: differences.flat(), outcomes, broken, skipped };
  };
}

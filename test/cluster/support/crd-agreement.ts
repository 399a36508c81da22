import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import { decorateCrd } from "../../../src/generate/crd/decorate/decorate.js";
import { crdsIn } from "../../../src/k8s/crd/files.js";
import { editedValue, withParents } from "../../../src/k8s/editing/edit.js";
import { fieldsOf } from "../../../src/rules/checks/check.js";
import { readerOf } from "../../../src/rules/passes/to-js.js";
import { at } from "../../support/arbitraries.js";
import { specOf } from "../../support/crds.js";
import { findings } from "../../support/findings.js";
import { named } from "../../support/objects.js";
import { succeeded } from "./cluster.js";

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/** The decorated CRD, and the ids of the rules that it holds whole. */
export function decorated(plain, kind) {
  const value = JSON.parse(JSON.stringify(plain));
  const { edits, notes } = decorateCrd(crdsIn({ value })[0], kind);
  const held = notes.flatMap((note) => /([a-z0-9-]+) is in the CRD$/.exec(note)?.[1] ?? []);
  return { crd: editedValue(value, withParents(value, edits)), held, notes };
}

/** Puts the text of each entry that a message names beside its path. */
function withRules(message, crd) {
  const root = crd.spec.versions[0].schema.openAPIV3Schema;
  return message.replace(
    /(?<=openAPIV3Schema\.)\S+\.rule/g,
    (path) => `${path} <<${at(root, path.split(/[.[\]]+/))}>>`,
  );
}

/** The writes that the plain CRD takes, each with its objects as the API server stores them. */
async function storeAll(cluster, writes) {
  const taken = [];
  for (const [index, { object, old }] of writes.entries()) {
    const prepared = await cluster.create(named(object, `case-${index}`), { dryRun: true });
    const stored = old && (await cluster.create(named(old, `case-${index}`)));
    if (prepared.status === 201 && (stored?.status ?? 201) === 201)
      taken.push({ object: named(object, `case-${index}`), seen: prepared.json, old: stored?.json });
  }
  return taken;
}

function expectSameVerdict({ status, json }, { seen, old }, { registry, held, needsSameSpec }) {
  const found = findings(seen, old, { registry });
  const { rules } = registry.kinds[0].validators[0];
  const denied = found.flatMap(({ rule, denies }) => (denies && held.includes(rule) ? rule : []));
  // A CRD forgives a violation only while the fields that its rule reads are stored just as they were,
  // and where it cannot compare them, while all of spec is.
  const isTouched = (id) =>
    needsSameSpec(id)
      ? !isDeepStrictEqual(seen.spec, old.spec)
      : fieldsOf(rules.find((one) => one.id === id).rule.checks)
          .map(readerOf)
          .some((read) => !isDeepStrictEqual(read(seen), read(old)));
  const mayRefuse = found.flatMap(({ rule, denies }) => (denies || isTouched(rule) ? rule : []));

  const causes =
    status < 300 ? [] : json.details.causes.filter(({ message }) => !message.includes("were not checked"));
  // No CEL rule runs after an enum has refused a value, and an enum's error has no rule id.
  const enums = causes.filter(({ reason }) => reason === "FieldValueNotSupported").map(({ field }) => field);
  expect(found.map(({ error }) => `${error.path}`)).toEqual(expect.arrayContaining(enums));
  if (enums.length > 0) return [];

  const refused = causes.map(
    ({ message }) => /^(?!.*evaluating rule).* \[([a-z0-9-]+)\]$/.exec(message)?.[1] ?? message,
  );
  expect({
    onlyInCrd: refused.filter((id) => !mayRefuse.includes(id)),
    onlyInEngine: denied.filter((id) => !refused.includes(id)),
  }).toEqual({ onlyInCrd: [], onlyInEngine: [] });
  return refused;
}

/** Stores the old objects, decorates the CRD, and compares its verdict on each write with the engine's. */
export async function expectCrdAgreement(cluster, { plain, registry, writes, sentinel }) {
  const { crd, held, notes } = decorated(plain, registry.kinds[0]);
  await cluster.installCrd(plain);
  const taken = await storeAll(cluster, writes);
  const path = `${CRDS}/${crd.metadata.name}`;
  const { status, json } = await cluster.api(path, {
    method: "PATCH",
    type: "application/merge-patch+json",
    body: { spec: crd.spec },
  });
  if (status !== 200) throw new Error(`the decorated CRD does not install: ${withRules(json.message, crd)}`);
  await cluster.untilRefused(sentinel, "sentinel");

  const onSpec = specOf(crd)["x-kubernetes-validations"];
  const needsSameSpec = (id) =>
    onSpec.some(({ message, optionalOldSelf }) => message.endsWith(`[${id}]`) && !optionalOldSelf);
  const refusing = new Set();
  for (const write of taken) {
    const { object, old } = write;
    const response = old
      ? await cluster.update(old, object, { dryRun: true })
      : await cluster.create(object, { dryRun: true });
    try {
      for (const id of expectSameVerdict(response, write, { registry, held, needsSameSpec }))
        refusing.add(id);
      if (old)
        succeeded(
          await cluster.patch(old, { metadata: { finalizers: ["example.com/hold"] } }, { dryRun: true }),
        );
    } catch (error) {
      error.message += `\n${JSON.stringify({ answer: response.json.message, spec: write.seen.spec, old: old?.spec })}`;
      throw error;
    }
  }
  return { cases: taken.length, held, notes, refusing };
}

// Overrides that are written into policies give the verdicts that the engine gives.

import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import * as f from "../../src/index.js";
import * as pack from "../../src/packs/best-practices/index.js";
import { BEST_PRACTICE_CASES } from "../support/best-practices.js";
import {
  container,
  deployment,
  houseRules,
  NAMESPACES,
  override,
  paramSpecs,
  reportedBy,
  specs,
  writes,
} from "../support/overrides.js";
import { pathOf, startCluster, succeeded } from "./support/cluster.js";
import { POD_FLAGS, refusedBy } from "./support/enforcers.js";
import { installPolicies } from "./support/policy-agreement.js";

const SETS = Number(process.env.RULE_SETS ?? 8);
const WRITES_FOR_EACH_SET = 40;

let cluster;
beforeAll(async () => {
  cluster = await startCluster(POD_FLAGS);
  for (const body of NAMESPACES) succeeded(await cluster.api("/api/v1/namespaces", { body }));
});
afterAll(() => cluster?.stop());

function violationsIn(text, outcome) {
  if (/resulted in error|failed expression|compilation/.test(text))
    throw new Error(`the policy failed: ${text}`);
  const listed = `; ${text.replace(/^.*? with binding '[^']*'(?: denied request)?: /s, "")}`;
  return Array.from(
    listed.matchAll(/; (\S+): .*? \[([a-z-]+)\](?=; |$)/g),
    ([, field, rule]) => `${outcome} ${rule} ${field}`,
  );
}

const deniedIn = ({ status, json }) => (status < 300 ? [] : violationsIn(json.message, "denied").sort());

const withLabel = (object, labels) => ({
  ...object,
  metadata: { ...object.metadata, labels: { ...object.metadata.labels, ...labels } },
});

/** The house rules, for the objects with one label. */
function registryFor(set, overrides) {
  const own = { ...houseRules(f), name: `house-${set}`, objectSelector: { matchLabels: { set } } };
  return new Registry([own], [], { overrides });
}

/** The API server loads policies in order, so a later one shows that it has all of these. */
async function install(set, overrides, registry = registryFor(set, overrides)) {
  await installPolicies(cluster, registry);
  await installPolicies(
    cluster,
    registryFor(`after-${set}`, [override("quiet", { rules: ["stdin"], action: "Skip" })]),
  );
  // An API server can crash if it runs a policy with variables while it compiles another, and the pack's judge this probe.
  if (set === "pack") await sleep(5000);
  await cluster.untilRefused(
    withLabel(deployment([container("a", { tty: true })]), { set: `after-${set}` }),
    "tty",
  );
  return registry;
}

async function submit({ object, old }) {
  if (old === undefined) return cluster.create(object, { dryRun: true });
  const stored = succeeded(await cluster.create(old, { as: "seeder" }));
  const response = await cluster.update(stored, object, { dryRun: true });
  succeeded(await cluster.api(pathOf(stored), { method: "DELETE" }));
  return response;
}

test("on random overrides and writes", async () => {
  const sets = fc.sample(
    fc.tuple(
      fc.array(specs(["Deny", "Warn", "Audit", "Skip"]), { minLength: 3, maxLength: 8 }),
      fc.array(paramSpecs, { maxLength: 3 }),
    ),
    { seed: 23, numRuns: SETS, unbiased: true },
  );
  const seen = { changed: 0, forgiven: 0, denied: 0, warned: 0 };
  for (const [at, set] of sets.entries()) {
    const overrides = set.flat().map((spec, index) => override(`o${index}`, spec));
    const [registry, plain] = [await install(`s${at}`, overrides), registryFor(`s${at}`, [])];
    for (const drawn of fc.sample(writes, { seed: at, numRuns: WRITES_FOR_EACH_SET, unbiased: true })) {
      const [object, old] = [drawn.object, drawn.old].map((one) => one && withLabel(one, { set: `s${at}` }));
      const [response, expected] = [await submit({ object, old }), reportedBy(registry, { object, old })];
      const having = (outcome) => expected.filter((line) => line.startsWith(outcome));
      const title = JSON.stringify({ set, object, old });
      expect(deniedIn(response), title).toEqual(having("denied"));
      const warnings = (response.headers.warning ?? []).filter((one) =>
        one.includes("ValidatingAdmissionPolicy"),
      );
      const warned = warnings
        .flatMap((one) => violationsIn(JSON.parse(one.slice("299 - ".length)), "warned"))
        .sort();
      // On an update, a policy says nothing of fields that did not change.
      if (old === undefined) expect(warned, title).toEqual(having("warned"));
      else expect(having("warned"), title).toEqual(expect.arrayContaining(warned));
      seen.changed += Number(`${expected}` !== `${reportedBy(plain, { object, old })}`);
      for (const outcome of ["forgiven", "denied", "warned"])
        seen[outcome] += Number(having(outcome).length > 0);
    }
  }
  expect(Math.min(...Object.values(seen)), JSON.stringify(seen)).toBeGreaterThan(SETS);
});

test("an image cannot be swapped out of an override, nor a label dropped", async () => {
  await install("swap", [
    override("mesh", { rules: ["tty"], match: { images: ["corp.io/mesh:*"] }, action: "Skip" }),
    override("label", { match: { labels: { mesh: "on" } }, params: { maxGrace: 100 } }),
  ]);
  const build = (image, labels) =>
    withLabel(
      deployment([container("a", { image, tty: true })], {
        labels,
        spec: { terminationGracePeriodSeconds: 90 },
      }),
      { set: "swap" },
    );
  const old = build("corp.io/mesh:1", { mesh: "on" });
  const refused = async (...args) => refusedBy(await submit({ old, object: build(...args) }));
  expect([
    await refused("corp.io/mesh:2", { mesh: "on" }),
    await refused("corp.io/evil:1", { mesh: "on" }),
    await refused("corp.io/mesh:1", {}),
  ]).toEqual([[], ["tty"], ["grace"]]);
});

test("200 teams have their own parameter in one policy", async () => {
  const team = (name, namespace) =>
    override(name, { match: { namespaces: [namespace] }, params: { registries: [`ghcr.io/${namespace}/`] } });
  await install("teams", [
    team("a", "team-a"),
    ...Array.from({ length: 199 }, (_, at) => team(`t${at}`, `team-${at}`)),
  ]);
  const refused = async (image) =>
    refusedBy(await submit({ object: withLabel(deployment([container("a", { image })]), { set: "teams" }) }));
  expect([await refused("ghcr.io/team-a/x"), await refused("ghcr.io/team-1/x")]).toEqual([[], ["registry"]]);
});

test("the best-practices pack gives each of its cases the same errors", async () => {
  const cases = BEST_PRACTICE_CASES.map(([rule, title, params, object, fields], _, all) => {
    const namespace = `case-${all.findIndex((other) => other[0] === rule && other[2] === params)}`;
    return {
      rule,
      title,
      params,
      fields,
      namespace,
      object: { ...object, metadata: { ...object.metadata, namespace } },
    };
  });
  const groups = [...new Map(cases.map((one) => [one.namespace, one])).values()];
  for (const { namespace } of groups)
    await cluster.api("/api/v1/namespaces", { body: { metadata: { name: namespace } } });
  const overrides = groups.map(({ rule, params, namespace }) =>
    override(namespace, { rules: [rule], match: { namespaces: [namespace] }, action: "Deny", params }),
  );
  await install("pack", overrides, new Registry(Object.values(pack).flat(), ["off"], { overrides }));
  const send = (object) =>
    cluster.api(
      `/${object.apiVersion === "v1" ? "api" : "apis"}/${object.apiVersion}/namespaces/${object.metadata.namespace}/${object.kind.toLowerCase().replace(/s$/, "se")}s?dryRun=All`,
      { body: object },
    );
  for (const { rule, title, object, fields } of cases) {
    const response = await send(object);
    expect([deniedIn(response), response.status], `${rule}: ${title}: ${response.json.message}`).toEqual([
      fields.map((field) => `denied ${rule} ${field}`),
      fields.length > 0 ? 422 : 201,
    ]);
  }

  const labelled = cases.find(({ rule }) => rule === "labels-required").object;
  const update = async (labels) =>
    refusedBy(await submit({ old: withLabel(labelled, { team: "a" }), object: withLabel(labelled, labels) }));
  expect([await update({ team: "a", other: "b" }), await update({ tier: "a" })]).toEqual([
    [],
    ["labels-required"],
  ]);
});

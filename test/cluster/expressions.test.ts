import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import { SEED, writesOf } from "../support/arbitraries.js";
import { crdOf } from "../support/crds.js";
import { OPERATOR_RULES } from "../support/operator-rules.js";
import { randomRules } from "../support/random-rules.js";
import { openApiOf, widgets, widgetValidator } from "../support/widget.js";
import { startCluster } from "./support/cluster.js";
import { expectCrdAgreement } from "./support/crd-agreement.js";
import { installPolicies, PolicyAgreement } from "./support/policy-agreement.js";

const RULE_SETS = Number(process.env.RULE_SETS ?? 8);
const RULES_A_SET = 15;
const WRITES_A_SET = Number(process.env.WRITES_A_SET ?? 100);
const WRITES_FOR_OPERATORS = 300;
const MAX_CHANGES = 12;

let cluster;
let hasSemver;
const totals = { policyCases: 0, crdCases: 0, crdRules: 0 };

beforeAll(async () => {
  cluster = await startCluster();
  hasSemver = Number((await cluster.api("/version")).json.minor) >= 34;
});
afterAll(async () => {
  console.log(`compared: ${JSON.stringify(totals)}`);
  await cluster?.stop();
});

const sentinelOf = (kind) => ({
  apiVersion: "test.example/v1",
  kind,
  metadata: { name: "a" },
  spec: { sentinel: true },
});

function writesFor(kind, seed, numRuns) {
  const writes = fc.tuple(
    writesOf(widgets(kind), MAX_CHANGES),
    fc.constantFrom("admin", "admin", "restorer"),
  );
  return fc.sample(fc.noBias(writes), { seed, numRuns }).map(([write, as]) => ({ ...write, as }));
}

async function underPolicies(kind, rules, seed, count) {
  const registry = new Registry([widgetValidator(kind, rules)]);
  await cluster.installCrd(crdOf(kind));
  await installPolicies(cluster, registry);
  await cluster.untilAnswers(sentinelOf(kind), ({ status }) => status === 422);
  const agreement = new PolicyAgreement(cluster, registry, kind);
  for (const write of writesFor(kind, seed, count)) {
    await agreement.expectOn(write).catch((error) => {
      error.message += `\nSEED=${SEED} ${JSON.stringify(write)}`;
      throw error;
    });
  }
  await cluster.must([
    "delete",
    "validatingadmissionpolicy,validatingadmissionpolicybinding,crd",
    "--all",
    "--wait=false",
  ]);
  totals.policyCases += agreement.cases;
  return agreement;
}

async function underCrd(kind, rules, seed, count, bounds) {
  const validator = widgetValidator(kind, rules);
  const plain = crdOf(kind, openApiOf(validator.object.type, bounds));
  const writes = writesFor(kind, seed, count);
  const result = await expectCrdAgreement(cluster, {
    plain,
    registry: new Registry([validator]),
    writes,
    sentinel: sentinelOf(kind),
  });
  await cluster.must(["delete", "crd", "--all", "--wait=false"]);
  totals.crdCases += result.cases;
  totals.crdRules += result.held.length - 1;
  return result;
}

const TIGHT = { maxLength: 40, maxItems: 8 };

/** The rules that stay out of a CRD, in whole or in part, and those that also do where every field is nullable. */
const NOT_IN_A_CRD = {
  Logic: [["annotation", "group", "user"], []],
  Collection: [[], ["entry-by-key", "entry-field", "filter", "keys", "map-some"]],
  Word: [[], ["frozen-items", "same-lists", "same-maps", "same-objects", "selects", "selects-map"]],
  Change: [["frozen"], ["append-only", "immutable"]],
};

describe.each(Object.entries(OPERATOR_RULES))("every operator: %s", (name, rules) => {
  /** Before 1.34 the API server must refuse what we say needs 1.34. */
  async function expectRefusal(run) {
    await expect(run).rejects.toThrow(/undeclared reference to '(isSemver|semver)'/);
  }

  test("in a policy", async () => {
    const run = underPolicies(`${name}Rule`, rules, SEED, WRITES_FOR_OPERATORS);
    if (name === "Version" && !hasSemver) return expectRefusal(run);
    const { neverFailed, neverPassed } = await run;
    expect([neverFailed, neverPassed]).toEqual([["sentinel"], []]);
  });

  test.each([[false], [true]])("in a CRD whose fields are nullable: %s", async (nullable) => {
    const run = underCrd(`${name}${nullable ? "Null" : "Schema"}`, rules, SEED, WRITES_FOR_OPERATORS, {
      ...TIGHT,
      nullable,
    });
    if (name === "Version" && !hasSemver) return expectRefusal(run);
    const { notes, cases } = await run;
    const [always = [], ifNullable = []] = NOT_IN_A_CRD[name] ?? [];
    const out = notes.flatMap((note) => /: (\S+) [^:]* out: /.exec(note)?.[1] ?? []);
    expect(out.sort()).toEqual([...always, ...(nullable ? ifNullable : [])].sort());
    expect(cases).toBeGreaterThan(WRITES_FOR_OPERATORS / 4);
  });
});

/** Wide bounds bring the estimates of cost close to the API server's limits. */
const BOUNDS = [
  TIGHT,
  { ...TIGHT, nullable: true },
  { maxLength: 2000, maxItems: 120, nullable: true },
  { maxItems: 12 },
];

describe.each(Array.from({ length: RULE_SETS }, (_, at) => at))("random rules %i", (at) => {
  const seed = SEED + 7919 * at;
  const rules = (...args) => randomRules(seed, RULES_A_SET, { hasSemver })(...args);

  test("in a policy", async () => {
    const { neverFailed } = await underPolicies(`Random${at}Rule`, rules, seed, WRITES_A_SET);
    expect(neverFailed.length).toBeLessThan(RULES_A_SET);
  });

  test("in a CRD", async () => {
    const { cases } = await underCrd(
      `Random${at}Schema`,
      rules,
      seed,
      1.5 * WRITES_A_SET,
      BOUNDS[at % BOUNDS.length],
    );
    expect(cases).toBeGreaterThan(0);
  });
});

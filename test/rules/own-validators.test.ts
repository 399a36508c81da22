import { describe, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import * as f from "../../src/index.js";
import { findings, lines } from "../support/findings.js";
import { gadget } from "../support/gadget.js";
import { tenant } from "../support/objects.js";
import { define, thing } from "../support/things.js";

const { z } = f;
const brief = (violations) => violations.map(({ rule, field }) => `${rule} ${field}`);
const withCheck = (check, more, make = f.rule) =>
  define(
    { a: z.string() },
    ({ spec }) => ({ own: make({ description: "d", reads: { a: spec.a }, check }) }),
    more,
  );

test("the exported surface is this, and stays", () => {
  expect(Object.keys(f).sort().join(" ")).toBe(
    "LegacyFieldError admissionHandler allOf and appendOnly atLeastOneOf atMostOneOf builtIn celString changed cidr defineValidator defineWorkloadValidator " +
      "dnsLabel dnsSubdomain duration each eachEntry emptyIsSet entry exactlyOneOf except fieldError frozen ifSet " +
      "imageReference immutable ipAddress ipRange isSet judge keyedList labelSelector legacyField must noCoveredRange noHostBits " +
      "noOverlap not old onConnect onCreate onDelete oneOf onlyWhen or present quantity requesterRule required restoreLegacyFields " +
      "rule same selects semver text transitionRule unique uniqueInCluster uniqueInNamespace uniqueToNamespace upgradeLegacyFields url warning when workloadKind z",
  );
});

describe("a rule as a plain function", () => {
  test("sees only known fields that are set, and no inherited keys", () => {
    let seen;
    const validator = define(
      { items: z.array(z.object({ a: z.string(), b: z.int() })), constructor: z.string() },
      ({ spec, metadata }) => ({
        own: f.rule({
          description: "d",
          reads: { items: spec.items, labels: metadata.labels, inherited: spec.constructor },
          check(values) {
            seen = values;
          },
        }),
      }),
    );
    f.judge(validator, {
      object: { metadata: { labels: { x: "" } }, spec: { items: [{ a: "", b: 0, c: 1 }, null] } },
    });
    expect(seen).toEqual({ items: [{ b: 0 }, {}], labels: { x: "" }, inherited: undefined });
    expect(seen.labels.toString).toBeUndefined();
  });

  test("is not forgiven for an order that the old list did not have", () => {
    const verdict = (old, tags) =>
      f.judge(gadget, {
        old: { spec: { enabled: true, tags: old } },
        object: { spec: { enabled: true, tags } },
      });
    expect(brief(verdict(["a", "b"], ["b", "a"]).errors)).toEqual(["first-tag spec.tags"]);
    expect(brief(verdict(["b", "a", "c"], ["b", "c", "a"]).warnings)).toEqual(["first-tag spec.tags"]);
  });

  test("may say itself what is unchanged", () => {
    const validator = define({ n: z.int() }, ({ spec }) => ({
      own: f.rule({
        description: "d",
        reads: { n: spec.n },
        check: ({ n }, { at }) => (n > 5 ? [f.fieldError.invalid(at.n, n, "too big")] : []),
        unchanged: (now, old) => () => now.n <= old.n,
      }),
    }));
    expect(
      [8, 10].map((n) => f.judge(validator, { old: thing({ n: 9 }), object: thing({ n }) }).allowed),
    ).toEqual([true, false]);
  });

  test("of a transition never blocks an update that leaves its fields alone", () => {
    const validator = withCheck((_, { at }) => f.fieldError.forbidden(at.a, "never"), {}, f.transitionRule);
    const allowed = (old) => f.judge(validator, { old, object: thing({ a: "x" }) }).allowed;
    expect([allowed(undefined), allowed(thing({ a: "x" })), allowed(thing({ a: "y" }))]).toEqual([
      true,
      true,
      false,
    ]);
  });

  test("on the requester is never forgiven, and needs a user", () => {
    const check = (_, { user, at }) =>
      user.groups.includes("admins") ? undefined : f.fieldError.forbidden(at.a, "admins only");
    const validator = withCheck(check, {}, f.requesterRule);
    const allowed = (user) =>
      f.judge(validator, { old: thing({ a: "x" }), object: thing({ a: "x" }), user }).allowed;
    const users = [{ username: "u", groups: [] }, { username: "u", groups: ["admins"] }, undefined];
    expect(users.map(allowed)).toEqual([false, true, true]);
  });
});

describe("a rule that fails", () => {
  const throws = ({ a }) => JSON.parse(a) && undefined;
  const outcome = (validator, object, old, modes) =>
    findings(object, old, { registry: new Registry([validator], modes) }).map(
      ({ outcome, denies }) => `${outcome} ${denies}`,
    );
  const broken = thing({ a: "{" });

  test("denies only where the kind fails closed and the rule denies", () => {
    expect(outcome(withCheck(throws), broken)).toEqual(["error true"]);
    expect(outcome(withCheck(throws, { failurePolicy: "Ignore" }), broken)).toEqual(["error false"]);
    expect(outcome(withCheck(throws), broken, undefined, ["Thing/own=warn"])).toEqual(["error false"]);
  });

  test("leaves a stored object free to lose its finalizer, or to be corrected", () => {
    expect(outcome(withCheck(throws), broken, broken)).toEqual(["error false"]);
    expect(outcome(withCheck(throws), thing({ a: "1" }), broken)).toEqual([]);
  });

  test.each([
    [() => false, "returned false"],
    [() => "bad", 'returned "bad"'],
    [() => Promise.reject(new Error("unheard")), "must be synchronous"],
  ])("by returning something else says so: %#", (check, message) => {
    expect(() => f.judge(withCheck(check), { object: broken })).toThrow(message);
  });
});

describe("added to a built-in kind", () => {
  const adding = (id, more = {}) =>
    f.defineValidator({
      group: "kamaji.clastix.io",
      versions: ["v1alpha1"],
      kind: "TenantControlPlane",
      resource: "tenantcontrolplanes",
      schema: z.object({
        spec: z.object({
          networkProfile: z.object({ loadBalancerSourceRanges: z.array(z.string()) }),
          dataStore: z.string(),
        }),
      }),
      rules: ({ spec }) => ({
        [id]: f.required(spec.dataStore, spec.networkProfile.loadBalancerSourceRanges),
      }),
      ...more,
    });
  const registryWith = (validator) => new Registry([...Object.values(f.builtIn), validator]);

  test("its rules run after ours, and a wrong type is still reported once", () => {
    const R = "spec.networkProfile.loadBalancerSourceRanges";
    expect(lines(tenant([1, "x"]), undefined, { registry: registryWith(adding("own")) })).toEqual([
      `field-type ${R}[0] TypeInvalid`,
      `source-range-cidr ${R}[1] Invalid`,
      "own spec.dataStore Required",
    ]);
  });

  test("it cannot reuse an id, or rename the resource", () => {
    expect(() => registryWith(adding("source-range-cidr"))).toThrow(
      'has two rules with the id "source-range-cidr"',
    );
    expect(() => registryWith(adding("own", { resource: "tcp" }))).toThrow("disagree on its resource");
  });
});

const requireA = ({ spec }) => ({ own: f.required(spec.a) });
const lists = { a: z.array(z.object({ x: z.string() })), b: z.array(z.string()) };
const tree = z.object({
  get children() {
    return z.array(tree);
  },
});

test.each([
  [
    () => define({ a: z.string().transform(Number) }, requireA),
    'cannot follow a schema of type "pipe" at spec.a',
  ],
  [() => define({ a: z.union([z.object({}), z.string()]) }, requireA), "a union of containers at spec.a"],
  [() => define({ a: z.string().min(1) }, requireA), "write the constraint as a rule"],
  [() => define({ a: z.enum(["x"]) }, requireA), "write the constraint as a rule"],
  [() => define({ a: z.int().max(1) }, requireA), "write the constraint as a rule"],
  [() => define({ a: tree }, requireA), "contains itself at spec.a.children[*]"],
  [
    () => define({ b: z.string() }, requireA),
    "the validator of Thing.test.example: the schema has no field spec.a",
  ],
  [() => define(lists, ({ spec }) => ({ "field-type": f.required(spec.a) })), "is reserved"],
  [() => define(lists, ({ spec }) => ({ Bad_Id: f.required(spec.a) })), 'the rule id "Bad_Id"'],
  [() => define(lists, () => ({ own: () => {} })), '"own" is not a rule'],
  [() => define(lists, () => ({})), "it has no rules"],
  [() => define(lists, requireA, { versions: [] }), "versions"],
  [() => define(lists, requireA, { failurepolicy: "Ignore" }), "failurepolicy"],
  [
    () => define(lists, ({ spec }) => ({ own: f.atLeastOneOf(f.each(spec.a).x, f.each(spec.b)) })),
    "are in different lists",
  ],
  [
    () => define(lists, ({ spec }) => ({ own: f.immutable(f.each(spec.a).x) })),
    "declare spec.a with keyedList()",
  ],
])("a definition that cannot work fails at once: %#", (definition, message) =>
  expect(definition).toThrow(message),
);

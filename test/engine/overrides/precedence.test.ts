import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { Registry } from "../../../src/engine/registry/registry.js";
import * as f from "../../../src/index.js";
import { review } from "../../support/objects.js";
import {
  container,
  deployment,
  houseRules,
  NAMESPACES,
  override,
  reportedBy,
  specs,
  writes,
} from "../../support/overrides.js";

const house = houseRules(f);
const WITH_TTY = deployment([container("web", { tty: true })], { labels: { mesh: "on" } });

const verdictOn = (object, overrides, more) =>
  f.judge(house, { object, overrides, objects: NAMESPACES, ...more });

function actionOn(object, overrides) {
  const { errors, warnings, audited } = verdictOn(object, overrides);
  return errors.length > 0 ? "Deny" : warnings.length > 0 ? "Warn" : audited ? "Audit" : "Skip";
}

afterEach(() => vi.useRealTimers());

const NARROWEST_FIRST = [
  { match: { images: ["corp.io/*"] } },
  { match: { names: ["web"] } },
  { match: { labels: { mesh: "on" } } },
  { match: { namespaces: ["shop", "team-a"] } },
  { match: { namespaceSelector: { matchLabels: { tier: "gold" } } } },
  { match: { kinds: ["Deployment"] } },
  { rules: ["tty"] },
  {},
];

test.each(NARROWEST_FIRST.slice(0, -1).map((spec, at) => [spec, at]))(
  "%j beats all that is wider, even together",
  (narrow, at) => {
    const wider = NARROWEST_FIRST.slice(at + 1);
    const together = {
      rules: at < 6 ? ["tty"] : ["*"],
      match: Object.assign({}, ...wider.map(({ match }) => match)),
    };
    for (const [own, other] of [
      ["Skip", "Deny"],
      ["Deny", "Skip"],
      ["Audit", "Warn"],
    ]) {
      const others = [...wider, together].map((spec, index) =>
        override(`z${index}`, { ...spec, action: other }),
      );
      expect(actionOn(WITH_TTY, [...others, override("a", { ...narrow, action: own })])).toBe(own);
    }
  },
);

test("among equals the stricter action wins, and for a parameter the later name", () => {
  const glob = { match: { namespaces: ["team-*"] } };
  const selector = NARROWEST_FIRST[4];
  expect(
    actionOn(WITH_TTY, [
      override("a", { ...glob, action: "Warn" }),
      override("b", { ...selector, action: "Skip" }),
    ]),
  ).toBe("Warn");
  const given = [
    override("b", { params: { registries: ["b/"] } }),
    override("a", { params: { registries: ["a/"] } }),
  ];
  for (const overrides of [given, given.toReversed()])
    expect(verdictOn(deployment([container("web")]), overrides).errors[0].message).toContain(
      "must come from b/",
    );
});

test("a list of namespaces ranks by the entry that matched", () => {
  const overrides = [
    override("mixed", { match: { namespaces: ["team-a", "team-*"] }, action: "Skip" }),
    override("glob", { match: { namespaces: ["t*"] }, action: "Deny" }),
  ];
  const inNamespace = (namespace) => deployment([container("web", { tty: true })], { namespace });
  expect(["team-a", "team-b"].map((one) => actionOn(inNamespace(one), overrides))).toEqual(["Skip", "Deny"]);
});

test("the action and each parameter are settled apart", () => {
  const { errors, warnings } = verdictOn(deployment([container("web")]), [
    override("all", { action: "Warn", params: { registries: ["all/"], maxGrace: 5 } }),
    override("team", { match: { namespaces: ["team-a"] }, params: { registries: ["team/"] } }),
  ]);
  expect([errors, warnings.map(({ message }) => message)]).toEqual([
    [],
    [expect.stringContaining("must come from team/"), expect.stringContaining("must be at most 5")],
  ]);
});

test("advice denies only when an override names it", () => {
  const object = deployment([container("web", { stdin: true })]);
  expect(
    [["*"], ["stdin"]].map((rules) => actionOn(object, [override("a", { rules, action: "Deny" })])),
  ).toEqual(["Warn", "Deny"]);
});

test("a mode lies under every override, and an exception is one of them", () => {
  const isAllowed = (definitions, options) =>
    f.admissionHandler(definitions, options)(review(WITH_TTY)).response.allowed;
  const deny = (spec) => [override("a", { action: "Deny", ...spec })];
  const exception = f.except({ rule: "tty", namespace: "team-a" });
  expect({
    off: isAllowed(house, { mode: "Deployment/tty=off" }),
    raised: isAllowed(house, { mode: "Deployment/tty=off", overrides: deny() }),
    excepted: isAllowed([house, exception], { overrides: deny() }),
    narrower: isAllowed([house, exception], { overrides: deny({ match: { names: ["web"] } }) }),
  }).toEqual({ off: true, raised: false, excepted: true, narrower: false });
});

test("an override ends by the clock, and what it let in stays editable", () => {
  vi.useFakeTimers({ now: new Date("2027-02-28T23:59:59Z") });
  const answer = f.admissionHandler(house, {
    overrides: [override("a", { action: "Skip", expires: "2027-03-01T01:00:00+01:00" })],
  });
  expect(answer(review(WITH_TTY)).response).toEqual({
    uid: "uid-1",
    allowed: true,
    auditAnnotations: { overrides: "a" },
  });
  vi.advanceTimersByTime(1000);
  expect([review(WITH_TTY), review(WITH_TTY, WITH_TTY)].map((one) => answer(one).response.allowed)).toEqual([
    false,
    true,
  ]);
});

test("Audit says nothing to the requester, also of a stored violation", () => {
  const answer = f.admissionHandler(house, { overrides: [override("a", { action: "Audit" })] });
  const expected = {
    uid: "uid-1",
    allowed: true,
    auditAnnotations: { overrides: "a", "audited-rules": "tty" },
  };
  for (const old of [undefined, WITH_TTY]) expect(answer(review(WITH_TTY, old)).response).toEqual(expected);
});

test("an override is named only where it made a difference", () => {
  const overrides = [
    override("more", { params: { registries: ["corp.io/", "ghcr.io/"] } }),
    override("no-tty", { rules: ["tty"], action: "Skip" }),
  ];
  const named = (more) =>
    f.admissionHandler(house, { overrides })(review(deployment([container("web", more)]))).response
      .auditAnnotations?.overrides;
  expect([{}, { image: "ghcr.io/a" }, { image: "evil.io/a" }, { tty: true }].map(named)).toEqual([
    undefined,
    "more",
    "more",
    "no-tty",
  ]);
});

test("a wrong type is no way around a rule that an override makes stricter", () => {
  const object = deployment([container("web", { tty: "true" })]);
  const outcomes = (mode, overrides) =>
    f.admissionHandler(house, { mode, overrides })(review(object)).response.auditAnnotations;
  const [audit, deny] = [
    override("all", { action: "Audit" }),
    override("tty", { rules: ["tty"], action: "Deny" }),
  ];
  expect([outcomes([], [audit]), outcomes([], [audit, deny]), outcomes("off", [deny])]).toEqual([
    { "audited-rules": "field-type" },
    { "denied-rules": "field-type" },
    { "denied-rules": "field-type" },
  ]);
});

test("an override can single out one kind of a validator of every kind", () => {
  const owned = f.defineValidator({
    name: "owned",
    kinds: "*",
    schema: f.z.object({}),
    rules: ({ metadata }) => ({ owner: f.required(metadata.labels) }),
  });
  const overrides = [override("a", { rules: ["ConfigMap/owner"], action: "Skip" })];
  const isAllowed = (kind) =>
    f.judge(owned, { object: { apiVersion: "v1", kind, metadata: { name: "a" } }, overrides }).allowed;
  expect(["ConfigMap", "Secret"].map(isAllowed)).toEqual([true, false]);
});

test("with only Skip overrides, in any order, what is excused is the union of what each excuses", () => {
  const registry = new Registry([house]);
  let excusedByTwo = 0;
  const property = fc.property(
    fc.array(specs(["Skip"]), { minLength: 2, maxLength: 5 }),
    writes,
    fc.nat(),
    (all, { object }, turn) => {
      function reported(overrides) {
        registry.overrides.follow(overrides.map((one) => registry.readOverride(one).override));
        return reportedBy(registry, { object });
      }
      const overrides = all.map((spec, at) => override(`o${(at + turn) % all.length}`, spec));
      const [plain, alone] = [reported([]), overrides.map((one) => reported([one]))];
      const left = plain.filter((line) => alone.every((lines) => lines.includes(line)));
      excusedByTwo += Number(alone.every((lines) => lines.length > left.length));
      expect([reported(overrides), reported(overrides.toReversed())]).toEqual([left, left]);
    },
  );
  fc.assert(property, { seed: 23, numRuns: 2000, unbiased: true });
  expect(excusedByTwo).toBeGreaterThan(50);
});

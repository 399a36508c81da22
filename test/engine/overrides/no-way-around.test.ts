import { describe, expect, test } from "vitest";
import { matchesImage } from "../../../src/engine/overrides/globs.js";
import * as f from "../../../src/index.js";
import { review } from "../../support/objects.js";
import { container, deployment, houseRules, override } from "../../support/overrides.js";

const { z } = f;
const house = houseRules(f);
const MESH = override("mesh", {
  rules: ["tty"],
  match: { containers: ["mesh"], images: ["corp.io/mesh:*"] },
  action: "Skip",
});
const mesh = (more) => container("mesh", { image: "corp.io/mesh:1", tty: true, ...more });

// Its schema has neither a name nor an image, so its containers pair by `tty` alone.
const ownSchema = f.defineValidator({
  group: "apps",
  versions: ["v1"],
  kind: "Deployment",
  resource: "deployments",
  schema: z.object({
    spec: z.object({
      template: z.object({ spec: z.object({ containers: z.array(z.object({ tty: z.boolean() })) }) }),
    }),
  }),
  rules: ({ spec }) => ({
    tty: f.must(f.not(f.each(spec.template.spec.containers).tty), "must not be true"),
  }),
});

const asFunction = f.defineWorkloadValidator({
  name: "coded",
  rules: ({ containers }) => ({
    tty: f.rule({
      description: "d",
      reads: { tty: f.each(containers).tty },
      check: ({ tty }, { at }) => (tty ? f.fieldError.forbidden(at.tty, "no") : undefined),
    }),
  }),
});

describe.each([
  ["an expression", house],
  ["a rule with its own schema", ownSchema],
  ["a function", asFunction],
])("%s", (_, validator) => {
  const refused = (containers, stored, overrides = [MESH]) =>
    f
      .judge(validator, { object: deployment(containers), old: stored && deployment(stored), overrides })
      .errors.map(({ field }) => /containers\[(\d)/.exec(field)[1])
      .join();
  const [web, badWeb] = [container("web"), container("web", { tty: true })];

  test.each([
    ["its container", [web, mesh()], undefined, ""],
    ["its neighbour", [badWeb, mesh()], undefined, "0"],
    ["its name with another image", [mesh({ image: "corp.io/evil:1" })], undefined, "0"],
    ["its image under another name", [mesh({ name: "web" })], undefined, "0"],
    ["a new tag", [mesh({ image: "corp.io/mesh:2" })], [mesh()], ""],
    ["a swapped image", [web, mesh({ image: "corp.io/evil:1" })], [web, mesh()], "1"],
    ["a new name", [mesh({ name: "other" })], [mesh()], "0"],
    ["a neighbour that copies it", [badWeb, mesh()], [web, mesh()], "0"],
    ["a neighbour's stored violation", [mesh({ image: "corp.io/mesh:2" }), badWeb], [badWeb, mesh()], ""],
  ])("%s", (__, containers, stored, expected) => expect(refused(containers, stored)).toBe(expected));

  test.each(["Skip", "Audit", "Warn"])("leaving a %s override by a label is forgiven nothing", (action) => {
    const overrides = [override("a", { match: { labels: { mesh: "on" } }, action })];
    const [inside, outside] = [{ mesh: "on" }, {}].map((labels) => {
      const object = deployment([badWeb], { labels });
      return { ...object, metadata: { ...object.metadata, labels } };
    });
    const isAllowed = ([old, object]) => f.judge(validator, { object, old, overrides }).allowed;
    expect(
      [
        [inside, outside],
        [outside, inside],
        [outside, outside],
      ].map(isAllowed),
    ).toEqual([false, true, true]);
  });
});

test("a container can have its own parameters, and cannot keep them under another image", () => {
  const overrides = [
    override("mesh", {
      match: { containers: ["mesh"], labels: { mesh: "on" } },
      params: { registries: ["ghcr.io/"] },
    }),
  ];
  const [outside, labels] = [
    [container("web", { image: "ghcr.io/a" }), container("mesh", { image: "ghcr.io/a" })],
    { mesh: "on" },
  ];
  const fields = (object, old) =>
    f
      .judge(house, { object, old, overrides })
      .errors.map(({ field }) => field.replace("spec.template.spec.", ""));
  expect(fields(deployment(outside, { labels }))).toEqual(["containers[0].image"]);
  expect(fields(deployment(outside), deployment(outside, { labels }))).toEqual(["containers[1].image"]);
});

test("an override for a container covers nothing of the Pod itself", () => {
  const object = deployment([mesh()], { spec: { terminationGracePeriodSeconds: 90 } });
  const overrides = [override("mesh", { match: { containers: ["*"] }, action: "Skip" })];
  expect(f.judge(house, { object, overrides }).errors.map(({ rule }) => rule)).toEqual(["grace"]);
});

test("a flood of excused violations hides no other", () => {
  const overrides = [override("mesh", { match: { containers: ["mesh-*"] }, action: "Audit" })];
  const object = deployment([
    ...Array.from({ length: 3000 }, (_, at) => mesh({ name: `mesh-${at}` })),
    container("web", { tty: true }),
  ]);
  const { status } = f.admissionHandler(house, { overrides })(review(object)).response;
  expect(status.details.causes.map(({ field }) => field)).toEqual([
    "spec.template.spec.containers[3000].tty",
  ]);
});

test("a skipped function is not called", () => {
  const check = () => {
    throw new Error("called");
  };
  const broken = f.defineWorkloadValidator({
    name: "broken",
    rules: ({ spec }) => ({ broken: f.rule({ description: "d", reads: { spec }, check }) }),
  });
  const answer = (overrides) =>
    f.admissionHandler(broken, { overrides })(review(deployment([mesh()]))).response;
  expect(answer([]).status.code).toBe(500);
  expect(answer([override("stop", { action: "Skip" })])).toEqual({
    uid: "uid-1",
    allowed: true,
    auditAnnotations: { overrides: "stop" },
  });
});

test.each(
  [
    ["corp.io/mesh:*", "corp.io/mesh:1@sha256:ab", true],
    ["corp.io/*", "corp.io/a/b:1", true],
    ["*", "corp.io/a/b:1", true],
    ["*.corp.io/app:*", "eu.corp.io/app:1", true],
    ["*.corp.io/app:*", "evil.io/x.corp.io/app:1", false],
    ["app:*", "app:5000/evil", false],
    ["corp.io/*", "corpxio/a", false],
    ["corp.io/a+b(*", "corp.io/a+b(c", true],
    ["*a*a*a*a*a*b", "a".repeat(100_000), false],
  ].map((row) => [row[0], row[1].slice(0, 40), ...row.slice(1)]),
)("the glob %s on %s", (glob, _, image, expected) => expect(matchesImage([glob], image)).toBe(expected));

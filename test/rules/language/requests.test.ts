// What a rule knows of the request itself: whether it creates, its version, and the command of an exec.
import { describe, expect, test } from "vitest";
import { Registry } from "../../../src/engine/registry/registry.js";
import { listRules } from "../../../src/generate/listing/rule-listing.js";
import * as f from "../../../src/index.js";
import { review } from "../../support/objects.js";
import { define, outcome, thing } from "../../support/things.js";

const { z, must, not, onConnect, onCreate } = f;

const one = (rule, more) =>
  define({ size: z.int() }, ({ spec }, context) => ({ own: rule(spec, context) }), more);
const ofPods = (rule) =>
  f.defineWorkloadValidator({ name: "pods", rules: (...args) => ({ own: rule(...args) }) });
const pod = (spec) => ({ apiVersion: "v1", kind: "Pod", metadata: { name: "a" }, spec });

describe("onCreate", () => {
  const unbound = ofPods(({ spec }) => onCreate(must(not(f.isSet(spec.nodeName)), "m")));
  const deployment = (spec) => ({ apiVersion: "apps/v1", kind: "Deployment", spec: { template: { spec } } });
  const listed = (kind) => listRules(new Registry([unbound])).find((rule) => rule.kind === kind);

  test("refuses a new Pod with a node, and lets a Pod that gets one be updated", () => {
    expect(f.judge(unbound, { object: pod({ nodeName: "a" }) }).errors).toMatchObject([
      { field: "spec.nodeName" },
    ]);
    expect(f.judge(unbound, { object: pod({ nodeName: "a" }), old: pod({}) })).toEqual({
      allowed: true,
      errors: [],
      warnings: [],
    });
  });

  test("judges an update of a template, whose Pods would be refused", () => {
    expect(f.judge(unbound, { object: deployment({ nodeName: "a" }), old: deployment({}) }).allowed).toBe(
      false,
    );
  });

  test("is audited in templates alone, and registers no update of a Pod", () => {
    expect(listed("Pod")).toMatchObject({
      sort: "create",
      runsIn: ["webhook", "check", "policy"],
      notJudgedOn: [],
    });
    expect(listed("Deployment").runsIn).toContain("audit");
    const { routes } = new Registry([unbound]).kinds.find(({ kind }) => kind === "Pod").validators[0];
    expect(routes.flatMap(({ operations }) => operations)).toEqual(["CREATE"]);
  });

  test("can stand beside a rule for every write", () => {
    const validator = one(({ size }) =>
      f.allOf("d", [onCreate(must(size.eq(1), "m")), must(size.below(3), "m")]),
    );
    const counts = [[{ size: 2 }], [{ size: 2 }, { size: 1 }], [{ size: 3 }, { size: 1 }]].map(
      (write) => outcome(validator, ...write).length,
    );
    expect(counts).toEqual([1, 0, 1]);
  });
});

test("request.apiVersion is what the client wrote, also on an update that changes nothing", () => {
  const validator = one((_, { request }) =>
    must(request.apiVersion.notEq("test.example/v1beta1"), f.text`${request.apiVersion} is going away`),
  );
  const handle = f.admissionHandler(validator);
  function answerTo(version) {
    const body = review(thing({}), thing({}));
    body.request.requestResource = { group: "test.example", version, resource: "things" };
    return handle(body).response;
  }
  expect(answerTo("v1").allowed).toBe(true);
  expect(answerTo("v1beta1").status.details.causes).toMatchObject([
    { field: "apiVersion", message: "Forbidden: test.example/v1beta1 is going away [own]" },
  ]);
});

test("a rule on exec reads the command and the container", () => {
  const validator = ofPods((_, { request }) =>
    onConnect("exec", must(f.and(request.command.at(0).eq("ls"), request.container.notEq("vault")), "m")),
  );
  const allows = (command, container) =>
    f.judge(validator, { object: pod({}), request: "exec", command, container }).allowed;
  expect([allows(["ls"], "web"), allows(["sh"], "web"), allows(["ls"], "vault"), allows(["ls"])]).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test.each([
  [
    ({ spec }, { request }) => must(spec.hostname.in(request.command), "m"),
    "request.command is known only in onConnect() of exec",
  ],
  [
    (_, { request }) => onConnect(["exec", "attach"], must(request.command.includes("a"), "m")),
    "only in onConnect() of exec",
  ],
  [
    (_, { request }) => f.onDelete(must(request.container.eq("a"), "m")),
    "only in onConnect() of exec or attach",
  ],
  [(_, { request }) => must(request.verb.eq("a"), "m"), "the request has no field verb"],
  [({ spec }) => onCreate(f.frozen(spec)), "a create has no old object"],
  [({ spec }) => f.onDelete(onCreate(f.required(spec.hostname))), "takes a rule about an object"],
])("%s fails at load", (rule, message) => {
  expect(() => ofPods(rule)).toThrow(message);
});

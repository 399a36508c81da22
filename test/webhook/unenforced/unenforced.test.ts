// Each way in which a registration or a cluster can leave a rule out. test/cluster/unenforced.test.ts has a real API server.
import { expect, test } from "vitest";
import { Registry } from "../../../src/engine/registry/registry.js";
import { webhookConfiguration } from "../../../src/generate/registration/webhook-configuration.js";
import * as f from "../../../src/index.js";
import * as restricted from "../../../src/packs/pod-security/restricted.js";
import { unenforcedOf } from "../../../src/webhook/unenforced/unenforced.js";
import { define } from "../../support/things.js";

const TARGET = { name: "a", namespace: "own", service: "a", timeoutSeconds: 5 };
const EXEMPTIONS = { users: ["u"], groups: ["g"], namespaces: ["n"] };
const THINGS = { version: "v1", resource: "things", kind: "Thing", scope: "Namespaced" };

const things = (more) =>
  define(
    { size: f.z.int() },
    ({ spec }) => ({
      small: f.must(spec.size.atMost(1), "m"),
      kept: f.onDelete(f.must(spec.size.eq(0), "m")),
    }),
    more,
  );

/** `registered` is what the registration was printed from, and `edit` changes its webhook. */
function found({
  loaded = [things()],
  registered = loaded,
  edit = () => {},
  served = [THINGS],
  mode,
  target,
}) {
  const printed = webhookConfiguration(new Registry(registered), { ...TARGET, ...target }, EXEMPTIONS);
  const { webhooks } = JSON.parse(JSON.stringify(printed));
  edit(webhooks[0]);
  const view = { webhooks, served: new Map([["test.example", served]]), whyFailing: () => undefined };
  const all = new Registry(loaded, mode).kinds.flatMap((kind) => unenforcedOf(kind, view));
  return [...new Set(all.flatMap(({ reason, rules }) => rules.map((id) => `${id} ${reason}`)))];
}

const selector = { matchLabels: { team: "a" } };
const scoped = [things({ namespaceSelector: selector, objectSelector: selector, matchCondition: "true" })];
const set = (more) => ({ edit: (webhook) => Object.assign(webhook, more) });
const both = (reason) => [`small ${reason}`, `kept ${reason}`];

test.each([
  [
    "what is printed for the built-in kinds and a pack",
    { loaded: [f.builtIn, restricted].flatMap(Object.values).flat() },
  ],
  ["what is printed for a scope", { loaded: scoped }],
  ["what is printed for a URL", { loaded: scoped, target: { url: "https://127.0.0.1/hooks" } }],
  ["a CRD that is not installed", { served: [] }],
  ["another version beside the one named", { served: [{ ...THINGS, version: "v2" }, THINGS] }],
  [
    "a registration for more namespaces",
    { loaded: [things({ namespaces: ["a"] })], registered: [things({ namespaces: ["a", "b"] })] },
  ],
  [
    "an exemption that the cluster has added",
    set({ namespaceSelector: { matchExpressions: [{ key: "a", operator: "DoesNotExist" }] } }),
  ],
  ["rules that are off", { served: [{ ...THINGS, version: "v2" }], mode: ["off"], ...set({ rules: [] }) }],
])("nothing is reported for %s", (_, situation) => expect(found(situation)).toEqual([]));

test.each([
  ["the version is not served", { served: [{ ...THINGS, version: "v2" }] }, both("version-not-served")],
  ["the resource has another name", { served: [{ ...THINGS, resource: "thingies" }] }, both("misnamed")],
  ["the kind has another name", { served: [{ ...THINGS, kind: "THING" }] }, both("misnamed")],
  [
    "the kind has another scope",
    { loaded: [things({ scope: "Cluster" })] },
    [...both("misnamed"), ...both("unregistered")],
  ],
  ["no webhook has the kind", set({ rules: [] }), both("unregistered")],
  ["one operation is missing", { edit: ({ rules }) => rules.pop() }, ["kept unregistered"]],
  [
    "the registration is for fewer namespaces",
    { registered: [things({ namespaces: ["a"] })] },
    both("unregistered"),
  ],
  ["it selects objects", set({ objectSelector: selector }), both("unregistered")],
  [
    "it has a condition",
    set({ matchConditions: [{ name: "never", expression: "false" }] }),
    both("unregistered"),
  ],
  [
    "its path lacks the scope",
    { loaded: [things({ namespaceSelector: selector })], registered: [things()] },
    both("unregistered"),
  ],
  [
    "it converts no version",
    { ...set({ matchPolicy: "Exact" }), served: [THINGS, { ...THINGS, version: "v2" }] },
    both("unregistered"),
  ],
])("rules are reported when %s", (_, situation, expected) => expect(found(situation)).toEqual(expected));

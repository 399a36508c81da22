import { expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import { builtIn } from "../../src/index.js";
import { findings } from "../support/findings.js";
import { tenant } from "../support/objects.js";

const K = "TenantControlPlane";
const under = (...modes) => new Registry(Object.values(builtIn), modes);
const object = tenant([5, "x", "10.0.0.1/8"]);

test.each([
  [[], "denied denied warned", "Fail"],
  [["warn"], "warned warned warned", "Ignore"],
  [["off"], "", "Ignore"],
  [[`${K}=deny`, "off"], "denied denied warned", "Fail"],
  [["tenantcontrolplane.kamaji.clastix.io=warn"], "warned warned warned", "Ignore"],
  [[`${K}/source-range-cidr=deny`, `${K}=off`], "denied", "Fail"],
  [[`${K}/source-range-host-bits=deny`], "denied denied denied", "Fail"],
  [[`${K}/field-type=warn`, `${K}/source-range-host-bits=off`], "warned denied", "Fail"],
  [[`${K}/source-range-cidr=warn`, `${K}/source-range-service-type=warn`], "warned warned warned", "Ignore"],
  [["off", "warn"], "warned warned warned", "Ignore"],
])("under %j the outcomes are %j, and the kind's policy is %s", (modes, outcomes, failurePolicy) => {
  const registry = under(...modes);
  expect(
    findings(object, undefined, { registry })
      .map(({ outcome }) => outcome)
      .join(" "),
  ).toBe(outcomes);
  expect(registry.kinds.find(({ kind }) => kind === K).failurePolicy).toBe(failurePolicy);
});

test("a warning rule that is made to deny is ratcheted", () => {
  const registry = under(`${K}/source-range-host-bits=deny`);
  const found = findings(tenant(["11.0.0.1/8", "10.0.0.1/8"]), tenant(["10.0.0.1/8"]), { registry });
  expect(found.map(({ outcome }) => outcome)).toEqual(["denied", "forgiven"]);
});

test.each([
  ["Tenant=warn", 'there is no kind "Tenant"'],
  [`${K}/cidr=warn`, 'there is no rule "cidr"; use one of source-range-cidr,'],
  [`${K}=audit`, 'there is no mode "audit"; use one of deny, warn, off'],
  ["=warn", 'there is no kind ""'],
])("--mode %s is refused", (mode, message) => expect(() => under(mode)).toThrow(message));

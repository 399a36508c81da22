import { expect } from "vitest";
import { findingMessage } from "../../../src/engine/finding.js";
import { compilePolicies } from "../../../src/generate/policy/policy.js";
import { printManifests } from "../../../src/k8s/manifests/print.js";
import { hasCelForm } from "../../../src/rules/checks/rule.js";
import { findings } from "../../support/findings.js";
import { named } from "../../support/objects.js";
import { pathOf, succeeded } from "./cluster.js";

const GROUPS = { admin: ["system:masters"], restorer: ["system:masters", "restorers"] };
const LABEL =
  "Required value|Invalid value|Unsupported value|Duplicate value|Not found|Forbidden|Too long|Too many";

/** The user `seeder` is exempt, and stores the old objects. */
export function installPolicies(cluster, registry) {
  const exemptions = { users: ["seeder"], groups: [], namespaces: [] };
  return cluster.must(
    ["apply", "-f", "-"],
    printManifests(compilePolicies(registry, { exemptions, denyCode: 422 }).manifests),
  );
}

/** `field label rule` for each violation that a policy's message lists, and how many more it counts. */
function listedIn(message) {
  const text = message.replace(/^.*? with binding '[^']*'(?: denied request)?: /s, "");
  const lines = [
    ...`; ${text}`.matchAll(new RegExp(`; (\\S+): (${LABEL})?.*? \\[([a-z0-9-]+)\\](?=; |$)`, "g")),
  ];
  // An evaluation error is a 422 too, and must not pass for a denial.
  if (lines.length === 0 || /resulted in error|failed expression|compilation/.test(text))
    throw new Error(`the policy failed: ${message}`);
  return {
    lines: lines.map(([, field, label = "", rule]) => `${field} ${label} ${rule}`).sort(),
    more: Number(/; and (\d+) more$/.exec(text)?.[1] ?? 0),
  };
}

/** A policy knows nothing of the reasons that a plain function gives, and calls them all invalid. */
function lineOf(finding, { checks }) {
  const [label] = checks.some(({ isFunction }) => isFunction)
    ? ["Invalid value"]
    : (new RegExp(`^(${LABEL})`).exec(findingMessage(finding)) ?? []);
  return `${finding.error.path} ${finding.denies ? label : ""} ${finding.rule}`;
}

let count = 0;

/** The API server's answer, or `undefined` if Kubernetes itself refused first. */
async function submit(cluster, { object, old, as }) {
  const name = `case-${count++}`;
  let response;
  if (old === undefined) {
    response = await cluster.create(named(object, name), { dryRun: true, as });
  } else {
    const stored = await cluster.create(named(old, name), { as: "seeder" });
    if (stored.status === 422 && old.kind === "Service") return undefined;
    response = await cluster.update(succeeded(stored), object, { dryRun: true, as });
    if (old.kind === "Service") await cluster.api(pathOf(stored.json), { method: "DELETE" });
  }
  const isNative = response.status === 422 && !response.json.message.includes("ValidatingAdmissionPolicy");
  return isNative && object.kind === "Service" ? undefined : response;
}

/** Sends writes to the engine and to an API server that has the policies, and counts what the rules did. */
export class PolicyAgreement {
  cases = 0;
  forgiven = 0;
  #failed = new Set();
  #passed = new Set();

  constructor(cluster, registry, kindName) {
    const { rules } = registry.kinds.find(({ kind }) => kind === kindName).validators[0];
    Object.assign(this, { cluster, registry, rules: rules.filter(({ rule }) => hasCelForm(rule)) });
  }

  /** Gives false if Kubernetes itself refused the write. */
  async expectOn({ object, old, as = "admin" }) {
    const response = await submit(this.cluster, { object, old, as });
    if (response === undefined) return false;
    const user = { username: as, groups: [...GROUPS[as], "system:authenticated"] };
    const found = findings(object, old, { registry: this.registry, user });
    const having = (outcome) =>
      found
        .filter((finding) => finding.outcome === outcome && this.rules.some(({ id }) => id === finding.rule))
        .map((finding) => lineOf(finding, this.rules.find(({ id }) => id === finding.rule).rule))
        .sort();

    const { lines, more } = response.status < 300 ? { lines: [], more: 0 } : listedIn(response.json.message);
    if (more === 0) expect(lines).toEqual(having("denied"));
    else
      expect([having("denied"), having("denied").length]).toEqual([
        expect.arrayContaining(lines),
        lines.length + more,
      ]);
    expect(response.status < 300).toBe(!found.some(({ denies }) => denies));

    const warned = (response.headers.warning ?? [])
      .filter((one) => one.includes("ValidatingAdmissionPolicy"))
      .flatMap((one) => listedIn(JSON.parse(one.slice("299 - ".length))).lines);
    // On an update, a policy says nothing of fields that did not change.
    if (old === undefined) expect(warned).toEqual(having("warned"));
    else expect(having("warned")).toEqual(expect.arrayContaining(warned));

    this.cases++;
    this.forgiven += Number(found.some(({ outcome }) => outcome === "forgiven"));
    for (const { id } of this.rules)
      (found.some(({ rule, outcome }) => rule === id && outcome !== "forgiven")
        ? this.#failed
        : this.#passed
      ).add(id);
    return true;
  }

  get neverFailed() {
    return this.rules.map(({ id }) => id).filter((id) => !this.#failed.has(id));
  }

  get neverPassed() {
    return this.rules.map(({ id }) => id).filter((id) => !this.#passed.has(id));
  }
}

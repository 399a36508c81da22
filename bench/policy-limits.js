import { pathOf, startCluster, succeeded } from "../test/cluster/support/cluster.js";
import {
  badRanges,
  cloudStack,
  manyDomains,
  manyRanges,
  named,
  network,
  otherRanges,
  record,
  service,
  tenant,
} from "../test/support/objects.js";
import { fieldgate } from "../test/support/processes.js";
import { table } from "./figures.js";

/** At twice this length, or twice a length that takes this long, the API server can time out before the budget is spent. */
const [LONGEST_TRIED, SLOWEST_MS] = [16_384, 4000];

const references = (count, more) =>
  Array.from({ length: count }, (_, at) => ({ external: `host-${at}`, ...more }));
const tier1 = (ingressCIDRs) =>
  network({ nsxTier1Config: { namespaceCIDRs: manyRanges(ingressCIDRs.length), ingressCIDRs } });

/** The kind, its list, a valid list, one whose every entry is a stored violation, and the object around it. */
const LISTS = [
  ["TenantControlPlane", "source ranges", manyRanges, badRanges, (list) => tenant(list)],
  [
    "TenantControlPlane",
    "source ranges, stored with the wrong service type",
    manyRanges,
    badRanges,
    (list) => tenant(list, "NodePort"),
  ],
  ["Service", "source ranges", manyRanges, badRanges, (list) => service(list)],
  ["NamespaceNetworkConfiguration", "CIDRs in each of two lists", otherRanges, manyRanges, tier1],
  [
    "CloudStackCluster",
    "failure domains",
    manyDomains,
    (count) => manyDomains(count, { acsEndpoint: {}, zone: {} }),
    (list) => cloudStack(list),
  ],
  [
    "DNSRecordSet",
    "references",
    references,
    (count) => references(count, { namespace: "a" }),
    (rrdatasRefs) => record({ rrdatasRefs }),
  ],
];

/** The time of an update that reverses the list, or nothing if that is over the cost budget. */
async function timeUpdate(cluster, objectOf, list) {
  const stored = succeeded(await cluster.create(named(objectOf(list), "long"), { as: "seeder" }));
  const began = performance.now();
  const { status, json } = await cluster.update(stored, objectOf(list.toReversed()), { dryRun: true });
  const ms = performance.now() - began;
  await cluster.api(pathOf(stored), { method: "DELETE" });
  if (status !== 200 && !/cost (limit|budget)/.test(json.message)) throw new Error(json.message);
  return status === 200 ? ms : undefined;
}

/** To within 3%. */
async function longest(time) {
  let [fits, fitsMs, tooLong] = [0, 0, Number.POSITIVE_INFINITY];
  const isEnough = () => !Number.isFinite(tooLong) && (fits >= LONGEST_TRIED || fitsMs > SLOWEST_MS);
  while (!isEnough() && tooLong > fits * 1.03 + 1) {
    const count = Number.isFinite(tooLong) ? (fits + tooLong) >> 1 : Math.max(64, fits * 2);
    const ms = await time(count);
    if (ms === undefined) tooLong = count;
    else [fits, fitsMs] = [count, ms];
  }
  return [`${fits.toLocaleString("en-US")}${isEnough() ? " or more" : ""}`, fitsMs];
}

export async function policyLimits() {
  const cluster = await startCluster();
  try {
    await cluster.installExampleCrds();
    const { stdout } = await fieldgate(["manifests", "policy", "--exempt-user=seeder"]);
    // A policy that fails open would hide its cost errors.
    await cluster.must(
      ["create", "-f", "-"],
      stdout.replaceAll("failurePolicy: Ignore", "failurePolicy: Fail"),
    );
    await cluster.untilRefused(record({}), "record-data-exactly-one");
    const rows = [];
    for (const [kind, list, valid, broken, objectOf] of LISTS) {
      const limitOf = (listOf) => longest((count) => timeUpdate(cluster, objectOf, listOf(count)));
      rows.push([kind, list, ...(await limitOf(valid)), ...(await limitOf(broken))]);
    }
    table(
      "The longest lists that fit a policy",
      ["Kind", "List", "All valid", "ms", "All stored violations", "ms"],
      rows,
    );
    return [];
  } finally {
    await cluster.stop();
  }
}

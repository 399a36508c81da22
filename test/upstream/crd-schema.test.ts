import { afterAll, beforeAll, expect, test } from "vitest";
import { startCluster } from "../cluster/support/cluster.js";
import { agreementOn, installOver } from "../cluster/support/schema-agreement.js";
import { SEED } from "../support/arbitraries.js";
import { readText } from "../support/files.js";
import { cloudStack, domain } from "../support/objects.js";
import { variationsFrom } from "../support/variations.js";
import { crdPath, parseCrd, samplesOf } from "./inputs.js";

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

const renamed = (object, name) => ({ ...object, metadata: { name, namespace: "default" } });

test.each([
  ["tenantcontrolplane-2026", samplesOf("TenantControlPlane"), 1000],
  ["dnsrecordset-2026", samplesOf("DNSRecordSet"), 1000],
  ["cloudstackcluster", [cloudStack([domain("a")], { host: "h", port: 1 })], 200],
])(
  "variations of the samples of %s are prepared and judged as by the API server",
  async (name, samples, count) => {
    const crd = parseCrd(readText(crdPath(name)));
    const version = crd.spec.versions.find((one) => samples[0].apiVersion.endsWith(`/${one.name}`));
    // A scale subresource has checks of its own, which are not the schema's.
    crd.spec.versions = [
      { ...version, storage: true, subresources: { status: version.subresources.status } },
    ];
    const { pick, vary } = variationsFrom(SEED);
    const varied = (object, changes) => vary(object, version.schema.openAPIV3Schema, changes);

    const stored = await installOver(
      cluster,
      crd,
      Array.from({ length: 50 }, (_, at) => renamed(varied(pick(samples), at % 6), `old-${at}`)),
    );
    const writes = Array.from({ length: count }, (_, at) => {
      if (at % 3 > 0) return { object: varied(renamed(pick(samples), "new")) };
      const old = pick(stored);
      return { object: varied(renamed(old, old.metadata.name)), old };
    });

    const { differences, outcomes } = await agreementOn(cluster, version)(writes);
    expect(differences.slice(0, 3)).toEqual([]);
    for (const outcome of ["accepted", "crd-schema", "crd-unknown-field"])
      expect(outcomes[outcome], outcome).toBeGreaterThan(count / 20);
    expect(outcomes.forgiven).toBeGreaterThan(0);
  },
);

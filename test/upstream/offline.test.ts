import { expect, test } from "vitest";
import { isCidr } from "../../src/base/formats/cidr.js";
import { readText } from "../support/files.js";
import { fieldgate } from "../support/processes.js";
import { crdPath, SAMPLE_FOLDER, samplesOf, setting } from "./inputs.js";

test("CIDRs get the verdicts recorded from an API server", () => {
  const verdicts = JSON.parse(readText(setting("CIDR_VERDICTS")));
  expect(verdicts.length).toBeGreaterThan(0);
  expect(verdicts.map(({ value }) => ({ value, valid: isCidr(value) }))).toEqual(verdicts);
});

test("every sample is allowed, and has no warning once migrated", async () => {
  const checked = samplesOf("DNSRecordSet").length + samplesOf("TenantControlPlane").length;
  const summaryOf = async (path, input) =>
    JSON.parse((await fieldgate(["check", "-o", "json", path], { input })).stdout).summary;
  expect(await summaryOf(SAMPLE_FOLDER)).toMatchObject({ checked, errors: 0 });
  expect(await summaryOf("-", (await fieldgate(["migrate", SAMPLE_FOLDER])).stdout)).toMatchObject({
    checked,
    errors: 0,
    warnings: 0,
  });
});

test("--check sees the rule that the DNSRecordSet CRD lost", async () => {
  const { code, stderr } = await fieldgate([
    "crd",
    "merge",
    "--check",
    crdPath("dnsrecordset-2024"),
    crdPath("dnsrecordset-2026"),
  ]);
  expect([code, stderr.match(/^kept: .*? spec: oneOf/gm).length]).toEqual([1, 1]);
});

import { expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import { fieldError } from "../../src/k8s/field/error.js";
import { Path } from "../../src/k8s/field/path.js";
import { baseline } from "../../src/packs/pod-security/baseline.js";
import { lineageOf, podKeyOf, ReportedWorkloads } from "../../src/scan/audit/reported-workloads.js";

const { kinds } = new Registry([baseline]);
const kindCalled = (name) => kinds.find(({ kind }) => kind === name);
const findingAt = (path) => ({ rule: "apparmor", error: fieldError.invalid(path, "x", "is wrong") });

const TEMPLATE = Path.root.child("spec").child("template");
const annotation = (key) => (pod) => pod.child("metadata").child("annotations").key(key);
const container = (index) => (pod) => pod.child("spec").child("containers").index(index);

test.each([
  ["the same annotation", annotation("1"), annotation("1"), false],
  ["a container at another index", container(0), container(1), false],
  ["another annotation whose key is a number", annotation("1"), annotation("2"), true],
])("a Pod that repeats its workload's finding in %s", (_, inWorkload, inPod, isReported) => {
  const workloads = new ReportedWorkloads();
  const daemonSet = { metadata: { uid: "owner" } };
  const pod = { metadata: { ownerReferences: [{ uid: "owner", controller: true }] } };
  const isNews = (kind, object, path) =>
    workloads.filterFor(lineageOf(kind, object))(podKeyOf(kind, findingAt(path)));
  expect(isNews(kindCalled("DaemonSet"), daemonSet, inWorkload(TEMPLATE))).toBe(true);
  expect(isNews(kindCalled("Pod"), pod, inPod(Path.root))).toBe(isReported);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { judge } from "fieldgate";
import { deployment } from "../dist/validators.js";

function web({ image = "nginx:1.29", team = "shop", replicas = 2 } = {}) {
  return {
    metadata: { labels: { team } },
    spec: { replicas, template: { spec: { containers: [{ name: "web", image }] } } },
  };
}

const errorsOf = (write) => judge(deployment, write).errors.map(({ rule, field }) => `${rule} ${field}`);

test("the tag latest is refused", () => {
  assert.deepEqual(errorsOf({ object: web() }), []);
  assert.deepEqual(errorsOf({ object: web({ image: "nginx:latest" }) }), [
    "image-not-latest spec.template.spec.containers[0].image",
  ]);
});

test("a Deployment older than the rule can still be scaled", () => {
  const old = web({ image: "nginx:latest" });
  assert.deepEqual(errorsOf({ old, object: web({ image: "nginx:latest", replicas: 3 }) }), []);
});

test("a Deployment names its team", () => {
  assert.deepEqual(errorsOf({ object: web({ team: null }) }), ["team-required metadata.labels[team]"]);
});

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { exampleReview, ROOT, validatorsModule } from "../../support/files.js";
import { record, review, tenant } from "../../support/objects.js";
import { startServer } from "../../support/server.js";

const THROWING = `
const throwing = (kind, failurePolicy) => f.defineValidator({
  group: "test.example", versions: ["v1"], kind, resource: kind.toLowerCase(), failurePolicy,
  schema: z.object({ spec: z.object({ a: z.string() }) }),
  rules: ({ spec }) => ({ fragile: f.rule({ description: "d", reads: { a: spec.a }, check() { throw new Error("boom"); } }) }),
});
export default [throwing("Closed", "Fail"), throwing("Open", "Ignore")];`;

let server;
beforeAll(async () => {
  server = await startServer([`--validators=${validatorsModule(THROWING)}`]);
});

const answer = async (body, options) => (await server.post(body, options)).json.response;

const DENYING_RULES = {
  cloudstackcluster: "failure-domain-name,failure-domain-immutable,endpoint-immutable",
  dnsrecordset: "record-data-exactly-one",
  namespacenetworkconfiguration: "adoption-immutable",
  service: "source-range-cidr",
  tenantcontrolplane: "source-range-cidr,source-range-service-type",
};

test("every example is tested", () => {
  const expected = Object.keys(DENYING_RULES).flatMap((kind) => [
    `${kind}-allowed.json`,
    `${kind}-denied.json`,
  ]);
  expect(readdirSync(join(ROOT, "examples/reviews")).sort()).toEqual(expected);
});

test.each(Object.entries(DENYING_RULES))("the examples of %s", async (kind, rules) => {
  const allowed = exampleReview(`${kind}-allowed`);
  expect(await answer(allowed)).toEqual({ uid: allowed.request.uid, allowed: true });
  expect(await answer(exampleReview(`${kind}-denied`))).toMatchObject({
    allowed: false,
    auditAnnotations: { "denied-rules": rules },
  });
});

test.each(["v1", "v1beta1"])("a denial in %s is the API server's own Status", async (version) => {
  const apiVersion = `admission.k8s.io/${version}`;
  const message =
    "Required value: set one of rrdatasRefs, rrdatas or routingPolicy [record-data-exactly-one]";
  expect((await server.post({ ...review(record({})), apiVersion })).json).toEqual({
    apiVersion,
    kind: "AdmissionReview",
    response: {
      uid: "uid-1",
      allowed: false,
      auditAnnotations: { "denied-rules": "record-data-exactly-one" },
      status: {
        status: "Failure",
        code: 422,
        reason: "Invalid",
        message: `DNSRecordSet.dns.cnrm.cloud.google.com "sample" is invalid: spec.rrdatasRefs: ${message}`,
        details: {
          group: "dns.cnrm.cloud.google.com",
          kind: "DNSRecordSet",
          name: "sample",
          causes: [{ reason: "FieldValueRequired", field: "spec.rrdatasRefs", message }],
        },
      },
    },
  });
});

test.each([
  "/validate?timeout=10s",
  "/validate--v1-service",
  `/validate-${"newer-".repeat(40)}v9-kind`,
  "/validate-",
])("%s dispatches on the request's kind", async (path) =>
  expect((await answer(review(tenant(["x"])), { path })).allowed).toBe(false),
);

test.each([
  [{ operation: "DELETE", object: null, oldObject: tenant(["x"]) }],
  [{ operation: "CONNECT" }],
  [{ subResource: "status" }],
])("%j is allowed", async (request) => {
  expect(await answer(review(tenant(["x"]), undefined, request))).toEqual({ uid: "uid-1", allowed: true });
});

test("an unknown version is allowed, with a warning", async () => {
  expect(await answer(review({ ...tenant(["x"]), apiVersion: "kamaji.clastix.io/v9\n" }))).toEqual({
    uid: "uid-1",
    allowed: true,
    warnings: [
      "fieldgate has no validator for kamaji.clastix.io/v9\\n TenantControlPlane, so the object was not checked",
    ],
  });
});

test("a forgiven violation is a warning on one printable line", async () => {
  const { allowed, warnings } = await answer(
    review(tenant(["\x7f\n".repeat(200)]), tenant(["\x7f\n".repeat(200)])),
  );
  expect(allowed).toBe(true);
  expect(warnings).toEqual([
    expect.stringMatching(/^[ -~]+\[0\]: unchanged, so allowed: [ -~]+\[source-range-cidr\]$/),
  ]);
  expect(warnings[0].length).toBeLessThanOrEqual(256);
});

test("keys such as __proto__, and a byte-order mark, are read", async () => {
  const body = JSON.stringify(review(tenant([]))).replace(
    '"spec":{',
    '"spec":{"__proto__":{"a":1},"constructor":{"prototype":1},',
  );
  expect((await answer(`\ufeff${body}`)).allowed).toBe(true);
});

describe("a rule that throws", () => {
  const ask = (kind) => answer(review({ apiVersion: "test.example/v1", kind }, undefined, { uid: kind }));

  test("denies with 500 in a closed kind, and is logged", async () => {
    expect((await ask("Closed")).status).toMatchObject({
      code: 500,
      message: expect.stringContaining("the rule failed: boom [fragile]"),
    });
    expect(await server.logged(({ uid, level }) => uid === "Closed" && level === "error")).toMatchObject({
      rule: "fragile",
      error: expect.stringContaining("validators.mjs"),
    });
  });

  test("warns in an open kind", async () => {
    expect(await ask("Open")).toMatchObject({
      allowed: true,
      warnings: ["spec.a: Internal error: the rule failed: boom [fragile]"],
    });
  });
});

const good = review(tenant([]));

test.each([
  ["no JSON", "{", {}, 400, "the body is not JSON"],
  ["nothing", "", {}, 400, "the body is not JSON"],
  ["null", "null", {}, 400, "body: Invalid input: expected object"],
  ["a bare object", tenant([]), {}, 400, 'kind is "TenantControlPlane"'],
  ["no uid", review(tenant([]), undefined, { uid: undefined }), {}, 400, "request.uid"],
  ["another version", { ...good, apiVersion: "admission.k8s.io/v2" }, {}, 400, "apiVersion"],
  [
    "an update with no old object",
    review(tenant([]), undefined, { operation: "UPDATE" }),
    {},
    400,
    "request.oldObject",
  ],
  [
    "curl's default type",
    good,
    { headers: { "content-type": "application/x-www-form-urlencoded" } },
    415,
    "Content-Type: application/json",
  ],
  ["plain text", good, { headers: { "content-type": "text/plain" } }, 415, "Content-Type: application/json"],
  ["a GET", undefined, {}, 405, "POST an AdmissionReview"],
  ["another path", good, { path: "/mutate" }, 404, "/validate"],
])("%s is refused, and told why", async (_, body, options, code, message) => {
  const { status, json } = await server.post(body, options);
  expect([status, json.message]).toEqual([code, expect.stringContaining(message)]);
});

test("a decision is one log line, with no value of the object", async () => {
  await server.post(
    review(tenant(["s3cret"]), undefined, { uid: "logged", namespace: "team", dryRun: true }),
  );
  await server.post('{"s3cret');
  await server.post(review(tenant([]), undefined, { uid: "last" }));
  await server.logged(({ uid }) => uid === "last");
  expect(server.output.logs.filter(({ uid }) => uid === "logged")).toEqual([
    {
      level: "info",
      time: expect.any(Number),
      msg: "decision",
      uid: "logged",
      kind: "TenantControlPlane",
      namespace: "team",
      name: "sample",
      operation: "CREATE",
      dryRun: true,
      user: "kubernetes-admin",
      verdict: "denied",
      rules: ["source-range-cidr"],
      fields: ["spec.networkProfile.loadBalancerSourceRanges[0]"],
      durationMs: expect.any(Number),
    },
  ]);
  expect(JSON.stringify(server.output)).not.toContain("s3cret");
});

test("idle connections outlive the API server's", async () => {
  expect((await server.post(good)).headers["keep-alive"]).toEqual(["timeout=120"]);
});

test("reviews that arrive together each get their own answer, also beside a broken or a large one", async () => {
  const variants = [
    [(uid) => review(tenant([]), undefined, { uid }), true],
    [(uid) => review(tenant(["x"]), undefined, { uid }), false],
    [() => "{", undefined],
    [(uid) => review({ ...tenant([]), status: "x".repeat(300_000) }, undefined, { uid }), true],
  ];
  const calls = Array.from({ length: 64 }, (_, at) => [`together-${at}`, ...variants[at % 4]]);
  const answers = await Promise.all(calls.map(([uid, bodyOf]) => answer(bodyOf(uid))));
  expect(answers.map((one) => [one?.uid, one?.allowed])).toEqual(
    calls.map(([uid, , allowed]) => [allowed === undefined ? undefined : uid, allowed]),
  );
});

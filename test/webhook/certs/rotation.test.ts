import { expect, test } from "vitest";
import { issueCertificate } from "../../../src/webhook/certs/issue.js";
import { nextStep, usable } from "../../../src/webhook/certs/rotation.js";
import { decodeSecret, encodeSecret, whyUnknownFormat } from "../../../src/webhook/certs/secret-format.js";
import { intermediateChain } from "../../support/authorities.js";
import { readText } from "../../support/files.js";

const DAY = 86_400_000;
const START = Date.UTC(2030, 0, 1);
const serviceName = "fieldgate.fieldgate-system.svc";
const issueOn = (day, name = serviceName) =>
  issueCertificate({ names: [name], now: START + day * DAY, lifetimeMs: 90 * DAY });
const [first, second, foreign] = await Promise.all([issueOn(0), issueOn(60), issueOn(0, "other.svc")]);
const both = first.ca + second.ca;

const on = (day) => START + day * DAY;
const store = (stored) => ({ action: "store", stored, why: expect.any(String) });
const publish = (bundle) => ({ action: "publish", bundle });
const pending = { current: first, next: second };

test.each([
  ["an empty Secret", 0, {}, [""], { action: "issue" }],
  ["nothing registered yet", 0, { next: first }, [], store({ current: first })],
  ["the first CA is published first", 0, { next: first }, [""], publish(first.ca)],
  ["and needs no settling", 0, { next: first }, [first.ca], store({ current: first })],
  ["the steady state", 59, { current: first }, [first.ca, first.ca], { action: "wait", until: on(60) }],
  ["a wiped or garbled bundle", 1, { current: first }, [first.ca, "garbage"], publish(first.ca)],
  ["two thirds of the lifetime", 60, { current: first }, [first.ca], { action: "issue" }],
  ["the new CA joins the old", 60, pending, [first.ca], publish(both)],
  ["then settling starts", 60, pending, [both], store({ ...pending, publishedAt: on(60) })],
  ["and lasts", 60.5, { ...pending, publishedAt: on(60) }, [both], { action: "wait", until: on(61) }],
  [
    "and starts again if the CA is taken out",
    61,
    { ...pending, publishedAt: on(60) },
    [first.ca],
    store(pending),
  ],
  [
    "then the new certificate is served",
    61,
    { ...pending, publishedAt: on(60) },
    [both],
    store({ current: second }),
  ],
  ["the old CA stays until it expires", 89, { current: second }, [both], { action: "wait", until: on(120) }],
  ["and then goes", 91, { current: second }, [both], publish(second.ca)],
  ["a lost Secret keeps the live CA trusted", 60, { next: second }, [first.ca], publish(both)],
  ["and settles too", 60, { next: second }, [both], store({ next: second, publishedAt: on(60) })],
  ["another key", 1, { current: { ...first, key: second.key } }, [], { action: "issue" }],
  ["another CA", 1, { current: { ...first, ca: foreign.ca } }, [], { action: "issue" }],
  ["another Service", 1, { current: foreign }, [], { action: "issue" }],
  ["a certificate that is not valid yet", 1, { current: second }, [first.ca], { action: "issue" }],
  ["its CA leaves the bundle", 1, { current: first }, [both], publish(first.ca)],
  [
    "a next one that is not valid yet",
    1,
    { ...pending, publishedAt: on(60) },
    [both],
    store({ current: first }),
  ],
  [
    "a time of publication in the future",
    60,
    { ...pending, publishedAt: on(70) },
    [both],
    store({ ...pending, publishedAt: on(60) }),
  ],
  ["all expired", 200, { current: first }, [first.ca], { action: "issue" }],
])("%s", (_, day, stored, bundles, step) => {
  expect(nextStep({ stored, bundles, now: on(day), serviceName, settleMs: DAY })).toEqual(step);
});

test("a leaf that has expired is not served, though its CA is valid", () => {
  const { folder, pairOf } = intermediateChain({ leafDays: 1 });
  const issued = { ...pairOf("server"), ca: readText(folder, "middle.crt") };
  expect([0.5, 2].map((days) => usable(issued, "server", Date.now() + days * DAY))).toEqual([
    issued,
    undefined,
  ]);
});

const base64 = (texts) => Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, btoa(text)]));

// Users have Secrets of this form. Every later release must read it.
const FORMAT_1 = base64({
  "format-version": "1",
  "ca.crt": first.ca,
  "tls.crt": first.cert,
  "tls.key": first.key,
  "next.ca.crt": second.ca,
  "next.tls.crt": second.cert,
  "next.tls.key": second.key,
  "next.published-at": "2030-03-02T00:00:00.000Z",
});

test("format 1 of the Secret is read and written", () => {
  const stored = { ...pending, publishedAt: on(60) };
  expect(decodeSecret(FORMAT_1)).toEqual(stored);
  expect(encodeSecret(stored, {})).toEqual(FORMAT_1);
});

test("other keys of the Secret stay", () => {
  expect(Object.keys(encodeSecret({ current: second }, { ...FORMAT_1, note: "eA==" }))).toEqual([
    "note",
    "format-version",
    "ca.crt",
    "tls.crt",
    "tls.key",
  ]);
});

test("a later format is recognised", () => {
  expect(whyUnknownFormat(base64({ "format-version": "2" }))).toContain('the Secret has format "2"');
});

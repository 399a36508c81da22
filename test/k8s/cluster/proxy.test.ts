// Names cannot be tried beside kubectl on loopback, so these follow the documentation of Go's httpproxy package.
import { expect, test } from "vitest";
import { proxyFor } from "../../../src/k8s/cluster/proxy.js";

test.each([
  ["example.com", "example.com", true],
  ["example.com", "api.example.com", true],
  ["example.com", "notexample.com", false],
  [".example.com", "api.example.com", true],
  [".example.com", "example.com", false],
  ["*.example.com", "api.example.com", true],
  [" other.test , EXAMPLE.com", "example.com", true],
  ["example.com:6443", "example.com:6443", true],
  ["example.com:443", "example.com", true],
  ["example.com:443", "example.com:6443", false],
  ["2001:db8::/32", "[2001:db8::1]:6443", true],
  ["[2001:db8::1]:6443", "[2001:db8:0::1]:6443", true],
  ["10.0.0.0/8", "example.com", false],
  ["", "example.com", false],
])("NO_PROXY=%j and the server %s: direct is %s", (NO_PROXY, host, isDirect) => {
  const env = { HTTPS_PROXY: "http://proxy.test", NO_PROXY };
  expect(proxyFor(new URL(`https://${host}`), env)).toBe(isDirect ? undefined : env.HTTPS_PROXY);
});

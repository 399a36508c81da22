// How the rules get into the pod.
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { InputError } from "../../base/text/input-error.js";
import type { Registry } from "../../engine/registry/registry.js";
import type { Exemptions } from "../registration/matching.js";
import { holdsPlaceholder, NO_SUBSTITUTION } from "./flux.js";
import type { InstallIdentity } from "./values.js";

export const RULES_FOLDER = "/app/rules";
export const BUNDLE_FILE = "validators.mjs";
export const BUNDLE_PATH: string = `${RULES_FOLDER}/${BUNDLE_FILE}`;

const MAX_OBJECT_BYTES = 1024 * 1024;

export interface ShippedRules {
  readonly registry: Registry;
  readonly exemptions: Exemptions;
  /** The flags that make the server load the same registry. */
  readonly args: readonly string[];
  /** The code to put in a ConfigMap. It is `undefined` if the image holds all the rules. */
  readonly bundle: string | undefined;
}

export const digestOf = (text: string): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 10);

/** The ConfigMap is named after its content, so that a change restarts the pods, and an old pod never sees new rules. */
export function configMapName({ name }: InstallIdentity, bundle: string): string {
  // Under the plain digest, a cluster may hold a copy that Flux has changed, and an immutable one cannot be mended.
  return `${name}-rules-${digestOf(holdsPlaceholder(bundle) ? `verbatim ${bundle}` : bundle)}`;
}

/**
 * Helm keeps a release in a Secret, zipped and in base64.
 * The release holds the bundle twice, and about this many other bytes.
 */
const OTHER_RELEASE_BYTES = 32 * 1024;

export function refuseTooLarge(bundle: string, isForHelm: boolean): void {
  const bytes = Buffer.from(bundle);
  const zipped = isForHelm ? gzipSync(bytes).length + gzipSync(bytes.toString("base64")).length : 0;
  const sizes = {
    "a ConfigMap": bytes.length,
    "Helm's record of a release": (zipped * 4) / 3 + OTHER_RELEASE_BYTES,
  };
  for (const [holder, size] of Object.entries(sizes)) {
    if (size > MAX_OBJECT_BYTES)
      throw new InputError(
        `the bundle of the rules takes ${Math.ceil(size / 1024)} KiB in ${holder}, which holds 1024. Extend the image with the output of \`fieldgate bundle\`, and give --rules-in-image; see "Rules in the image" in docs/running/install.md`,
      );
  }
}

/** A chart passes its own `content`: template expressions that read the bundle from a file. */
export function rulesConfigMap(
  identity: InstallIdentity,
  bundle: string,
  content = { text: bundle, base64: Buffer.from(bundle).toString("base64") },
): object {
  // YAML parsers disagree on control characters and line separators, so a bundle with any is stored in base64.
  const isPlainText = !/[^\P{C}\n\t]|[\u2028\u2029]/u.test(bundle);
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: {
      name: configMapName(identity, bundle),
      namespace: identity.namespace,
      labels: { "app.kubernetes.io/name": identity.name },
      annotations: NO_SUBSTITUTION,
    },
    immutable: true,
    ...(isPlainText
      ? { data: { [BUNDLE_FILE]: content.text } }
      : { binaryData: { [BUNDLE_FILE]: content.base64 } }),
  };
}

// How the rules get into the pod.

import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { InputError } from "../../base/text/input-error.js";
import type { Registry } from "../../engine/registry/registry.js";
import type { DenyCode } from "../../k8s/field/status.js";
import type { Exemptions } from "../registration/matching.js";
import { holdsPlaceholder, NO_SUBSTITUTION } from "./flux.js";
import type { InstallIdentity } from "./values.js";

/** The files that an install can hold, by the name of their volume. Each has a ConfigMap of its own. */
export const SHIPPED_FILES = { rules: "validators.mjs", overrides: "overrides.json" } as const;

export interface ShippedFile {
  readonly volume: keyof typeof SHIPPED_FILES;
  readonly text: string;
}

export const folderOf = (volume: ShippedFile["volume"]): string => `/app/${volume}`;
export const pathInPod = (volume: ShippedFile["volume"]): string =>
  `${folderOf(volume)}/${SHIPPED_FILES[volume]}`;

const MAX_OBJECT_BYTES = 1024 * 1024;

export interface ShippedRules {
  readonly registry: Registry;
  readonly exemptions: Exemptions;
  readonly denyCode: DenyCode;
  /** The flags that make the server and the audit load the same registry. */
  readonly args: readonly string[];
  /** It is empty if the image holds all the rules, and no override comes from a file. */
  readonly files: readonly ShippedFile[];
}

export const digestOf = (text: string): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 10);

/** The ConfigMap is named after its content, so that a change restarts the pods, and an old pod never sees new rules. */
export function configMapName({ name }: InstallIdentity, { text }: ShippedFile): string {
  // Under the plain digest, a cluster may hold a copy that Flux has changed, and an immutable one cannot be mended.
  return `${name}-rules-${digestOf(holdsPlaceholder(text) ? `verbatim ${text}` : text)}`;
}

/**
 * Helm keeps a release in a Secret, zipped and in base64.
 * The release holds a file twice, and about this many other bytes.
 */
const OTHER_RELEASE_BYTES = 32 * 1024;

const WHEN_TOO_LARGE = {
  rules: [
    "the bundle of the rules",
    'Extend the image with the output of `fieldgate bundle`, and give --rules-in-image; see "Rules in the image" in docs/running/install.md',
  ],
  overrides: ["the list of overrides", "Apply them to the cluster, and give --watch-overrides"],
} as const;

export function refuseTooLarge({ volume, text }: ShippedFile, isForHelm: boolean): void {
  const [bytes, [what, advice]] = [Buffer.from(text), WHEN_TOO_LARGE[volume]];
  const zipped = isForHelm ? gzipSync(bytes).length + gzipSync(bytes.toString("base64")).length : 0;
  const sizes = {
    "a ConfigMap": bytes.length,
    "Helm's record of a release": (zipped * 4) / 3 + OTHER_RELEASE_BYTES,
  };
  for (const [holder, size] of Object.entries(sizes)) {
    if (size > MAX_OBJECT_BYTES)
      throw new InputError(
        `${what} takes ${Math.ceil(size / 1024)} KiB in ${holder}, which holds 1024. ${advice}`,
      );
  }
}

/** A chart passes its own `content`: template expressions that read the text from a file of the chart. */
export function rulesConfigMap(
  identity: InstallIdentity,
  file: ShippedFile,
  content = { text: file.text, base64: Buffer.from(file.text).toString("base64") },
): object {
  // YAML parsers disagree on control characters and line separators, so a text with any is stored in base64.
  const isPlainText = !/[^\P{C}\n\t]|[\u2028\u2029]/u.test(file.text);
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: {
      name: configMapName(identity, file),
      namespace: identity.namespace,
      labels: { "app.kubernetes.io/name": identity.name },
      annotations: NO_SUBSTITUTION,
    },
    immutable: true,
    ...(isPlainText
      ? { data: { [SHIPPED_FILES[file.volume]]: content.text } }
      : { binaryData: { [SHIPPED_FILES[file.volume]]: content.base64 } }),
  };
}

// How the rules get into the pod.
import { createHash } from "node:crypto";
import type { Registry } from "../engine/registry.js";
import type { Exemptions } from "../registration/matching.js";
import { InputError } from "../text/input-error.js";
import type { Place } from "./values.js";

export const RULES_FOLDER = "/app/rules";
export const BUNDLE_FILE = "validators.mjs";
export const BUNDLE_PATH: string = `${RULES_FOLDER}/${BUNDLE_FILE}`;

const MAX_CONFIG_MAP_BYTES = 1024 * 1024;

export interface ShippedRules {
  readonly registry: Registry;
  readonly exemptions: Exemptions;
  /** PEM, for the registration. Without it, that is filled in a moment after it is applied. */
  readonly ca: string | undefined;
  /** The flags that make the server load the same registry. */
  readonly args: readonly string[];
  /** For a ConfigMap. There is none if the image holds all the rules. */
  readonly bundle: string | undefined;
}

export const digestOf = (text: string): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 10);

/** Named after its content, so that a change restarts the pods, and an old pod never sees new rules. */
export const configMapName = ({ name }: Place, bundle: string): string => `${name}-rules-${digestOf(bundle)}`;

export function refuseTooLarge(bundle: string): void {
  const size = Buffer.byteLength(bundle);
  if (size <= MAX_CONFIG_MAP_BYTES) return;
  throw new InputError(
    `the bundle of the rules is ${Math.ceil(size / 1024)} KiB, and a ConfigMap holds 1024. Extend the image with the output of \`fieldgate bundle\`, and give --rules-in-image; see "Rules in the image" in docs/install.md`,
  );
}

/** A chart gives `content`, which then reads the bundle from a file. */
export function rulesConfigMap(
  place: Place,
  bundle: string,
  content = { text: bundle, base64: Buffer.from(bundle).toString("base64") },
): object {
  // YAML parsers disagree on the other characters.
  const isPlainText = !/[^\P{C}\n\t]|[\u2028\u2029]/u.test(bundle);
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: {
      name: configMapName(place, bundle),
      namespace: place.namespace,
      labels: { "app.kubernetes.io/name": place.name },
    },
    immutable: true,
    ...(isPlainText
      ? { data: { [BUNDLE_FILE]: content.text } }
      : { binaryData: { [BUNDLE_FILE]: content.base64 } }),
  };
}

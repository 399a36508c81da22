import { quote } from "../../base/text/printing.js";
import type { Issued, Stored } from "./rotation.js";

const FORMAT_VERSION = "1";

const VERSION_KEY = "format-version";
const PUBLISHED_KEY = "next.published-at";
const NEXT = "next.";
const PAIR_KEYS = { ca: "ca.crt", cert: "tls.crt", key: "tls.key" } as const;

const OWN_KEYS: readonly string[] = [
  VERSION_KEY,
  PUBLISHED_KEY,
  ...Object.values(PAIR_KEYS).flatMap((key) => [key, NEXT + key]),
];

/** A Secret's `data`: base64 by key. */
export type SecretData = Readonly<Record<string, string>>;

function textOf(data: SecretData, key: string): string {
  return Buffer.from(data[key] ?? "", "base64").toString();
}

function readPair(data: SecretData, prefix: string): Issued | undefined {
  const part = (name: keyof Issued): string => textOf(data, prefix + PAIR_KEYS[name]);
  const pair = { ca: part("ca"), cert: part("cert"), key: part("key") };
  return pair.cert === "" ? undefined : pair;
}

export function decodeSecret(data: SecretData): Stored {
  const publishedAt = Date.parse(textOf(data, PUBLISHED_KEY));
  return {
    current: readPair(data, ""),
    next: readPair(data, NEXT),
    publishedAt: Number.isNaN(publishedAt) ? undefined : publishedAt,
  };
}

/** Detects a Secret written by a later release, as after a rollback. Such a Secret is served but never rewritten. */
export function whyUnknownFormat(data: SecretData): string | undefined {
  const version = textOf(data, VERSION_KEY).trim();
  if (version === "" || version === FORMAT_VERSION) return undefined;
  return `the Secret has format ${quote(version)} and this release knows ${FORMAT_VERSION}, so it is not renewed; upgrade fieldgate, or delete the Secret`;
}

/** Keys that are not fieldgate's stay as they are in `previous`. */
export function encodeSecret({ current, next, publishedAt }: Stored, previous: SecretData): SecretData {
  const pairEntries = (pair: Issued | undefined, prefix: string): string[][] =>
    pair ? Object.entries(PAIR_KEYS).map(([name, key]) => [prefix + key, pair[name as keyof Issued]]) : [];
  const entries = [
    [VERSION_KEY, FORMAT_VERSION],
    ...pairEntries(current, ""),
    ...pairEntries(next, NEXT),
    ...(publishedAt === undefined ? [] : [[PUBLISHED_KEY, new Date(publishedAt).toISOString()]]),
  ];
  return Object.fromEntries([
    ...Object.entries(previous).filter(([key]) => !OWN_KEYS.includes(key)),
    ...entries.map(([key, text = ""]) => [key, Buffer.from(text).toString("base64")]),
  ]);
}

import { X509Certificate } from "node:crypto";
import { certificatesIn, expiryOf, faultOf, type KeyPair } from "./key-pair.js";

/** Certificates start this much in the past, for API servers whose clocks are behind. */
export const BACKDATE_MS = 60 * 60 * 1000;

/** Clocks that differ by less than this count as agreeing. */
export const CLOCK_TOLERANCE_MS = 5000;

const RENEW_AT_SHARE_OF_LIFE = 2 / 3;

export interface Issued extends KeyPair {
  readonly ca: string;
}

/** What the Secret holds. */
export interface Stored {
  readonly current?: Issued | undefined;
  /** The next certificate. It is not served until every API server has had time to learn its CA. */
  readonly next?: Issued | undefined;
  /** When the CA of `next` was first seen in the bundle. */
  readonly publishedAt?: number | undefined;
}

export interface Situation {
  readonly stored: Stored;
  /** The `caBundle` of each registered webhook, as PEM. Empty while nothing is registered. */
  readonly bundles: readonly string[];
  readonly now: number;
  readonly serviceName: string;
  readonly settleMs: number;
}

export type Step =
  | { readonly action: "issue" }
  | { readonly action: "publish"; readonly bundle: string }
  | { readonly action: "store"; readonly stored: Stored; readonly why: string }
  | { readonly action: "wait"; readonly until: number };

/** Returns the pair if it is undamaged, valid now, made for this name and signed by its CA. */
export function usable(issued: Issued | undefined, name: string, now: number): Issued | undefined {
  if (issued === undefined || faultOf(issued) !== undefined) return undefined;
  const cert = new X509Certificate(issued.cert);
  const isSigned = validIn(issued.ca, now).some((ca) => cert.verify(ca.publicKey));
  return isSigned && isValid(cert, now) && cert.checkHost(name) !== undefined ? issued : undefined;
}

function isValid({ validFrom, validTo }: X509Certificate, now: number): boolean {
  return Date.parse(validFrom) <= now && now < Date.parse(validTo);
}

function validIn(pem: string, now: number): X509Certificate[] {
  return certificatesIn(pem).filter((ca) => isValid(ca, now));
}

function distinct(certificates: readonly X509Certificate[]): string[] {
  return [...new Set(certificates.map(String))];
}

export function renewalTime({ cert }: KeyPair): number {
  const issuedAt = Date.parse(new X509Certificate(cert).validFrom) + BACKDATE_MS;
  return issuedAt + (expiryOf(cert) - issuedAt) * RENEW_AT_SHARE_OF_LIFE;
}

function holds(bundle: string, cas: readonly string[]): boolean {
  const present = distinct(certificatesIn(bundle));
  return cas.every((ca) => present.includes(ca));
}

function advance(next: Issued, isOnlyCa: boolean, { stored, bundles, now, settleMs }: Situation): Step {
  const promote: Step = { action: "store", stored: { current: next }, why: "serving the new certificate" };
  // There is no need to wait if no webhook is registered, or if the bundle has no other CA that callers could be using.
  if (bundles.length === 0 || isOnlyCa) return promote;
  // A time in the future came from a wrong clock, and would hold the renewal back until then.
  if (stored.publishedAt === undefined || stored.publishedAt > now + CLOCK_TOLERANCE_MS) {
    return { action: "store", stored: { ...stored, publishedAt: now }, why: "letting the new CA settle" };
  }
  const until = stored.publishedAt + settleMs;
  return now >= until ? promote : { action: "wait", until };
}

/**
 * Returns the bundle with `ca` added, or `undefined` if every bundle has it.
 * It is used when the Secret's format is unknown, so that only the bundle may change.
 */
export function bundleWith(ca: string, bundles: readonly string[]): string | undefined {
  if (bundles.every((bundle) => holds(bundle, distinct(certificatesIn(ca))))) return undefined;
  return distinct(certificatesIn([...bundles, ca].join("\n"))).join("");
}

/** Decides what to do next from the Secret, the bundles and the time. It covers start-up, renewal and every repair. */
export function nextStep(situation: Situation): Step {
  const { stored, bundles, now, serviceName } = situation;
  const current = usable(stored.current, serviceName, now);
  const next = usable(stored.next, serviceName, now);

  // Drop an unusable next certificate.
  // One that is not valid yet would otherwise be served some day, with no time to settle.
  if (stored.next !== undefined && next === undefined)
    return {
      action: "store",
      stored: { current: stored.current },
      why: "dropping a next certificate that cannot be used",
    };

  const nextCas = distinct(validIn(next?.ca ?? "", now));
  if (stored.publishedAt !== undefined && !bundles.every((bundle) => holds(bundle, nextCas))) {
    return {
      action: "store",
      stored: { ...stored, publishedAt: undefined },
      why: "the new CA left the bundle",
    };
  }

  // Unexpired CAs stay in the bundle, because a replica may still be serving a certificate that the Secret has lost.
  const wanted = distinct(validIn([...bundles, current?.ca, next?.ca].join("\n"), now));
  const isExact = (bundle: string): boolean =>
    holds(bundle, wanted) && certificatesIn(bundle).length === wanted.length;
  if (wanted.length > 0 && !bundles.every(isExact)) return { action: "publish", bundle: wanted.join("") };

  if (next !== undefined) return advance(next, wanted.length === nextCas.length, situation);
  if (current === undefined || now >= renewalTime(current)) return { action: "issue" };
  return { action: "wait", until: renewalTime(current) };
}

import { createPrivateKey, X509Certificate } from "node:crypto";
import { createSecureContext } from "node:tls";
import { messageOf } from "../../base/text/printing.js";

/** A certificate and its private key, both as PEM. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

/** Calls `serve` with the first pair and with each later one. Returns a function that stops the updates. */
export type CertificateSource = (serve: (pair: KeyPair) => void) => () => void;

export function expiryOf(cert: string): number {
  return Date.parse(new X509Certificate(cert).validTo);
}

/** Why a pair cannot be served, if it cannot. */
export function faultOf({ cert, key }: KeyPair): string | undefined {
  let part = "the certificate is not valid PEM";
  try {
    const leaf = new X509Certificate(cert);
    part = "the key is not a valid, unencrypted PEM key";
    if (!leaf.checkPrivateKey(createPrivateKey(key))) return "the key does not belong to the certificate";
    part = "TLS refuses the pair";
    createSecureContext({ cert, key });
    return undefined;
  } catch (error) {
    return `${part} (${messageOf(error)})`;
  }
}

/** The certificates of a PEM text, and nothing else that it holds. */
export function certificatesIn(pem: string): X509Certificate[] {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return blocks.flatMap((block) => {
    try {
      return new X509Certificate(block);
    } catch {
      return [];
    }
  });
}

/** The DER of OpenSSL's trust settings that say "trusted for client authentication". */
const TRUSTED_FOR_CLIENTS = Buffer.from("300c300a06082b06010505070302", "hex");

/**
 * Marks each certificate as trusted.
 * Go accepts any certificate of a bundle as an anchor, but OpenSSL accepts only a root or a marked one.
 */
export function asClientAnchors(pem: string): string[] {
  return certificatesIn(pem).map(({ raw }) => {
    const lines = Buffer.concat([raw, TRUSTED_FOR_CLIENTS])
      .toString("base64")
      .replace(/.{1,64}/g, "$&\n");
    return `-----BEGIN TRUSTED CERTIFICATE-----\n${lines}-----END TRUSTED CERTIFICATE-----\n`;
  });
}

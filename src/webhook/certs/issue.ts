// @peculiar/x509 needs this polyfill loaded first.
import "reflect-metadata";
import { KeyObject, randomBytes, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";
import { BACKDATE_MS, type Issued } from "./rotation.js";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" } as const;

export interface CertificateOrder {
  /** DNS names or IP addresses. */
  readonly names: readonly string[];
  readonly now: number;
  readonly lifetimeMs: number;
}

/** Makes a CA and one serving certificate. The CA's key is thrown away, so it can sign nothing else. */
export async function issueCertificate({ names, now, lifetimeMs }: CertificateOrder): Promise<Issued> {
  const caKeys = await webcrypto.subtle.generateKey(ALGORITHM, false, ["sign", "verify"]);
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const terms = {
    notBefore: new Date(now - BACKDATE_MS),
    notAfter: new Date(now + lifetimeMs),
    signingAlgorithm: ALGORITHM,
  };

  const ca = await x509.X509CertificateGenerator.createSelfSigned({
    ...terms,
    // The name is random, because several CAs share a bundle and verifiers look them up by name.
    name: `CN=fieldgate-ca-${randomBytes(6).toString("hex")}`,
    keys: caKeys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(caKeys.publicKey),
    ],
  });
  const cert = await x509.X509CertificateGenerator.create({
    ...terms,
    subject: "CN=fieldgate",
    issuer: ca.subject,
    publicKey: keys.publicKey,
    signingKey: caKeys.privateKey,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(
        names.map((value) => ({ type: isIP(value) ? "ip" : "dns", value })),
      ),
      await x509.AuthorityKeyIdentifierExtension.create(caKeys.publicKey),
    ],
  });

  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }).toString();
  return { ca: `${ca.toString("pem")}\n`, cert: `${cert.toString("pem")}\n`, key };
}

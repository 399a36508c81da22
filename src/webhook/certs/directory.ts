import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import { InputError } from "../../base/text/input-error.js";
import { messageOf } from "../../base/text/printing.js";
import { type CertificateSource, expiryOf, faultOf, type KeyPair } from "./key-pair.js";

/** Polled, because a file watch is lost at the kubelet's first symlink swap. */
const POLL_MS = 2000;

function verified(pair: KeyPair): KeyPair {
  const fault = faultOf(pair);
  if (fault !== undefined) throw new Error(fault);
  return pair;
}

/**
 * Throws if the new certificate is not valid yet, as when its issuer's clock is ahead, unless the one being
 * served has expired.
 */
function successorOf(served: KeyPair, pair: KeyPair): KeyPair {
  const { validFrom } = new X509Certificate(verified(pair).cert);
  if (Date.parse(validFrom) > Date.now() && expiryOf(served.cert) > Date.now())
    throw new Error(`the new certificate is not valid before ${validFrom}`);
  return pair;
}

/** Serves `tls.crt` and `tls.key` from a folder, and follows their changes. */
export function directorySource(directory: string, log: Logger): CertificateSource {
  const [certFile, keyFile] = [join(directory, "tls.crt"), join(directory, "tls.key")];

  return (serve) => {
    let served: KeyPair;
    try {
      served = verified({ cert: readFileSync(certFile, "utf8"), key: readFileSync(keyFile, "utf8") });
    } catch (error) {
      throw new InputError(`cannot use tls.crt and tls.key in ${directory}: ${messageOf(error)}`);
    }
    serve(served);

    let lastFault: string | undefined;
    async function poll(): Promise<void> {
      try {
        const [cert, key] = await Promise.all([readFile(certFile, "utf8"), readFile(keyFile, "utf8")]);
        if (cert !== served.cert || key !== served.key) {
          served = successorOf(served, { cert, key });
          serve(served);
        }
        lastFault = undefined;
      } catch (error) {
        const fault = messageOf(error);
        if (fault !== lastFault) log.warn({ directory, fault }, "keeping the last good certificate");
        lastFault = fault;
      }
    }
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  };
}

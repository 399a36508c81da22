import { execFileSync } from "node:child_process";
import { folderWith, readText } from "./files.js";

/** A root, two intermediates below it, and leaves for loopback: `server` and `client` of one, and `stranger` of the other. */
export function intermediateChain({ leafDays = 30 } = {}) {
  const folder = folderWith();
  function make(name, signer, ...extensions) {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    const signing = signer ? ["-CA", `${signer}.crt`, "-CAkey", `${signer}.key`] : [];
    const args = [
      "req",
      "-x509",
      ...key,
      "-subj",
      `/CN=${name}/O=system:masters`,
      "-days",
      `${extensions.length > 0 ? leafDays : 30}`,
      "-out",
      `${name}.crt`,
      ...signing,
    ];
    execFileSync("openssl", [...args, ...extensions.flatMap((one) => ["-addext", one])], {
      cwd: folder,
      stdio: "pipe",
    });
  }
  make("root");
  for (const name of ["middle", "other"]) make(name, "root");
  for (const [name, signer] of [
    ["server", "middle"],
    ["client", "middle"],
    ["stranger", "other"],
  ])
    make(name, signer, "basicConstraints=CA:FALSE", "subjectAltName=IP:127.0.0.1,IP:0.0.0.0");
  return {
    folder,
    pairOf: (name) => ({ cert: readText(folder, `${name}.crt`), key: readText(folder, `${name}.key`) }),
  };
}

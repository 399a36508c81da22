import type { ApiClient } from "../cluster/api-client.js";
import { isServed, pagesOf } from "../cluster/listing.js";
import { type Kind, type Registry, validatorsFor } from "../engine/registry.js";
import { identityOf } from "../formats/identity.js";
import { judgeObject } from "../report/judge-object.js";
import type { Report } from "../report/report.js";
import { messageOf } from "../text/printing.js";

export interface AuditOptions {
  readonly registry: Registry;
  readonly api: ApiClient;
  /** `undefined` for the whole cluster. */
  readonly namespace: string | undefined;
  readonly pageSize: number;
  onProgress(kind: string, objects: number): void;
}

async function auditVersion(
  kind: Kind,
  version: string,
  options: AuditOptions,
  report: Report,
): Promise<void> {
  const { api, namespace, pageSize, onProgress } = options;
  let count = 0;
  for await (const page of pagesOf(api, { ...kind, version, namespace }, pageSize)) {
    for (const object of page) {
      const identity = { ...identityOf(object), group: kind.group, version, kind: kind.kind };
      judgeObject({ kind, identity, write: { object } }, report);
    }
    count += page.length;
    onProgress(kind.kind, count);
  }
}

/** Every version shows the same objects, so each validator sees them once, in its newest served version. */
async function auditKind(kind: Kind, options: AuditOptions, report: Report): Promise<void> {
  let waiting = kind;
  for (const version of kind.versions.toReversed()) {
    const validators = validatorsFor(waiting, version);
    if (validators.length === 0 || !(await isServed(options.api, { ...kind, version }))) continue;
    await auditVersion({ ...kind, validators }, version, options, report);
    waiting = { ...kind, validators: waiting.validators.filter((one) => !validators.includes(one)) };
  }
  for (const { validator } of waiting.validators) {
    report.summary.skipped.add(
      `${kind.kind}: the cluster has no CRD that serves ${validator.versions.join(" or ")}`,
    );
  }
}

export async function audit(options: AuditOptions, report: Report): Promise<void> {
  const { problems, skipped } = report.summary;
  try {
    // Without this, a URL that is no API server would look like a cluster with no CRDs.
    await options.api.call("/api");
  } catch (error) {
    problems.push({ subject: "the cluster", message: messageOf(error) });
    return;
  }
  for (const kind of options.registry.kinds) {
    if (kind.mode === "off") {
      skipped.add(`${kind.kind} is off`);
    } else if (kind.scope === "Cluster" && options.namespace !== undefined) {
      skipped.add(`${kind.kind} is cluster-scoped, and --namespace was given`);
    } else {
      await auditKind(kind, options, report).catch((error: unknown) => {
        problems.push({ subject: kind.kind, message: messageOf(error) });
      });
    }
  }
}

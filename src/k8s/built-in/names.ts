import {
  type NameTest,
  whyNot1035Label,
  whyNotLabel,
  whyNotPathSegment,
  whyNotSubdomain,
} from "../field/names.js";
import type { Minor } from "../versions.js";

/** A CronJob's name must leave room for what its Jobs add. */
const MAX_CRON_JOB_NAME = 52;
const RELAXED_SERVICE_NAMES: Minor = 36;

/** These allow any name that fits into a URL, or have rules of their own that are not checked here. */
const FREELY_NAMED: readonly string[] = [
  ...[
    "Role",
    "ClusterRole",
    "RoleBinding",
    "ClusterRoleBinding",
    "PodDisruptionBudget",
    "Event",
    "CSIDriver",
  ],
  ...[
    "CertificateSigningRequest",
    "ClusterTrustBundle",
    "APIService",
    "IPAddress",
    "LeaseCandidate",
    "StorageVersion",
  ],
];

export function nameTestOf(kind: string, minor: Minor): NameTest {
  if (kind === "Namespace" || kind === "StatefulSet") return whyNotLabel;
  if (kind === "Service") return minor < RELAXED_SERVICE_NAMES ? whyNot1035Label : whyNotLabel;
  if (kind === "CronJob")
    return (text) =>
      text.length > MAX_CRON_JOB_NAME
        ? `must be no more than ${MAX_CRON_JOB_NAME} characters`
        : whyNotSubdomain(text);
  return FREELY_NAMED.includes(kind) ? whyNotPathSegment : whyNotSubdomain;
}

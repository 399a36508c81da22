// `crd diff`: pairs the CRDs of two sides by name, and compares them.

import type { JsonObject } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { messageOf } from "../../base/text/printing.js";
import type { ApiClient } from "../../k8s/cluster/api-client.js";
import { CRDS_PATH, type Definition, definitionOf } from "../../k8s/crd/definition.js";
import type { LocatedCrd } from "../../k8s/crd/files.js";
import type { Change } from "../../k8s/diff/change.js";
import { addedCrd, compareCrds, removedCrd } from "../../k8s/diff/compare.js";
import { SEVERITIES } from "../../k8s/diff/difference.js";
import type { Minor } from "../../k8s/versions.js";
import type { Location, Problem } from "../report/report.js";
import type { Acceptance } from "./accepted.js";

export interface ReportedChange extends Change {
  readonly location: Location;
  /** The reason for which it was accepted. */
  readonly accepted: string | undefined;
}

export interface Diff {
  /** The most severe first. */
  readonly changes: readonly ReportedChange[];
  readonly cautions: readonly Problem[];
  readonly crds: number;
}

/** The cluster's CRDs of these names. It has many others, which are no concern of the new files. */
export async function crdsInCluster(
  api: ApiClient,
  names: readonly string[],
): Promise<Map<string, Definition>> {
  const found = await Promise.all(
    names.map((name) =>
      api.find(`${CRDS_PATH}/${encodeURIComponent(name)}`).catch((error: unknown) => {
        throw new InputError(`cannot read the CRD ${name} from the cluster: ${messageOf(error)}`);
      }),
    ),
  );
  const crds = found.flatMap((value) => (value ? definitionOf(value as JsonObject) : []));
  return new Map(crds.map((crd) => [crd.name, crd]));
}

function changesOf(old: Definition | undefined, now: Definition | undefined, minor: Minor): Change[] {
  if (!old || !now) return [old ? removedCrd(old) : addedCrd(now as Definition)];
  try {
    return compareCrds(old, now, minor);
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`cannot compare ${now.name}: ${error.message}`)
      : error;
  }
}

export function diffOf(
  old: ReadonlyMap<string, Definition>,
  now: ReadonlyMap<string, LocatedCrd>,
  accepted: readonly Acceptance[],
  minor: Minor,
): Diff {
  const names = new Set([...now.keys(), ...old.keys()]);
  const reasons = new Map(accepted.map(({ id, reason }) => [id, reason]));
  const changes = [...names].flatMap((name) => {
    // Only files can have a CRD that the new side lacks.
    const { sourceFile, document } = now.get(name) ?? (old.get(name) as LocatedCrd);
    return changesOf(old.get(name), now.get(name), minor).map((change) => ({
      ...change,
      location: { sourceFile, offset: document.offsetOf(change.at) },
      accepted: reasons.get(change.id),
    }));
  });
  const rank = ({ severity }: Change): number => SEVERITIES.indexOf(severity);
  const unused = accepted.filter(({ id }) => !changes.some((change) => change.id === id));
  return {
    changes: changes.sort((a, b) => rank(a) - rank(b)),
    cautions: unused.map(({ id, location }) => ({
      subject: id,
      location,
      message: `no change has the id ${id}, so this entry can go`,
    })),
    crds: names.size,
  };
}

export function isFailure({ severity, accepted }: ReportedChange, failOnReview: boolean): boolean {
  return accepted === undefined && (severity === "breaking" || (severity === "review" && failOnReview));
}

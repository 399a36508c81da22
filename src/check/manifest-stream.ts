import type { Readable } from "node:stream";
import type { ObjectIdentity } from "../formats/identity.js";
import type { JsonObject, JsonPath } from "../formats/json.js";
import type { Document } from "../manifests/document.js";
import { findFiles, type ManifestFile, readSource } from "../manifests/files.js";
import { ManifestError } from "../manifests/manifest-error.js";
import { objectsIn } from "../manifests/objects.js";
import { readDocument } from "../manifests/read-document.js";
import type { Source } from "../manifests/source.js";
import { documentSpans } from "../manifests/spans.js";
import type { Location, Summary } from "../report/report.js";
import { InputError } from "../text/input-error.js";

export interface Manifest {
  readonly file: ManifestFile;
  readonly object: JsonObject;
  readonly identity: ObjectIdentity;
  locate(path: JsonPath): Location;
}

type Outcomes = Pick<Summary, "problems" | "ignored">;

function* manifestsOf(
  file: ManifestFile,
  source: Source,
  document: Document,
  outcomes: Outcomes,
): Generator<Manifest> {
  for (const found of objectsIn(document.value)) {
    const locate = (path: JsonPath): Location => ({
      source,
      offset: document.offsetOf([...found.path, ...path]),
    });
    if (found.is === "object") yield { file, object: found.object, identity: found.identity, locate };
    else if (found.is === "foreign" && file.wasFound) outcomes.ignored++;
    else outcomes.problems.push({ subject: file.name, location: locate([]), message: found.why });
  }
}

function* manifestsIn(file: ManifestFile, source: Source, outcomes: Outcomes): Generator<Manifest> {
  for (const span of documentSpans(source.text)) {
    try {
      yield* manifestsOf(file, source, readDocument(source.text, span), outcomes);
    } catch (error) {
      if (!(error instanceof ManifestError)) throw error;
      outcomes.problems.push({
        subject: file.name,
        location: { source, offset: error.offset },
        message: error.message,
      });
    }
  }
}

/** Every object below `paths`. What cannot be read is noted in `outcomes`, and the rest still comes. */
export async function* readManifests(
  paths: readonly string[],
  stdin: Readable,
  outcomes: Outcomes,
): AsyncGenerator<Manifest> {
  for (const file of findFiles(paths)) {
    try {
      yield* manifestsIn(file, await readSource(file, stdin), outcomes);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      outcomes.problems.push({ subject: file.name, message: error.message });
    }
  }
}

// The file of `crd diff --accept`: the changes that are meant, each with its reason.
import type { Readable } from "node:stream";
import { z } from "zod";
import { collectFrom } from "../../k8s/editing/editable-file.js";
import { errorBody } from "../../k8s/field/error.js";
import { jsonPathOf, Path } from "../../k8s/field/path.js";
import { zodErrors } from "../../k8s/field/zod-errors.js";
import { namedFile } from "../../k8s/manifests/files.js";
import { ManifestError } from "../../k8s/manifests/manifest-error.js";
import type { Location } from "../report/report.js";

const schema = z.strictObject({
  accepted: z
    .array(z.strictObject({ id: z.string().trim(), reason: z.string().trim().min(1, "must say why") }))
    .nullable(),
});

export interface Acceptance {
  readonly id: string;
  readonly reason: string;
  readonly location: Location;
}

export function readAccepted(path: string, stdin: Readable): Promise<Acceptance[]> {
  return collectFrom(namedFile(path), stdin, ({ value, offsetOf }, sourceFile) => {
    if (value === null) return [];
    const { data, error } = schema.safeParse(value);
    const [fault] = zodErrors(error, value, Path.root);
    if (fault)
      throw new ManifestError(
        offsetOf(jsonPathOf(fault.path)),
        `${`${fault.path}` || "the document"}: ${errorBody(fault)}`,
      );
    return (data?.accepted ?? []).map((entry, at) => ({
      ...entry,
      location: { sourceFile, offset: offsetOf(["accepted", at]) },
    }));
  });
}

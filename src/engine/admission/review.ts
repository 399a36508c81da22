import { z } from "zod";
import { isObject } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { showValue } from "../../base/text/printing.js";
import type { Status } from "../../k8s/field/status.js";
import type { GroupVersion, GroupVersionKind } from "../../k8s/identity.js";
import type { User } from "../../rules/checks/rule.js";
import { OPERATIONS, type Operation } from "../registry/routes.js";

const API_VERSIONS = ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"] as const;

export interface AdmissionRequest {
  readonly uid: string;
  readonly kind: GroupVersionKind;
  readonly resource?:
    | { readonly group: string; readonly version: string; readonly resource: string }
    | null
    | undefined;
  /** These two have the version that the client wrote. */
  readonly requestKind?: GroupVersion | null | undefined;
  readonly requestResource?: GroupVersion | null | undefined;
  readonly operation: Operation;
  readonly subResource?: string | null | undefined;
  readonly namespace?: string | null | undefined;
  readonly name?: string | null | undefined;
  readonly dryRun?: boolean | null | undefined;
  readonly userInfo?: User | null | undefined;
  readonly object?: unknown;
  readonly oldObject?: unknown;
}

export interface Review {
  readonly apiVersion: (typeof API_VERSIONS)[number];
  readonly kind: "AdmissionReview";
  readonly request: AdmissionRequest;
}

export interface AdmissionResponse {
  readonly uid: string;
  readonly allowed: boolean;
  readonly status?: Status | undefined;
  readonly warnings?: readonly string[] | undefined;
  readonly auditAnnotations?: Readonly<Record<string, string>> | undefined;
}

// Not z.array: it would build an issue for each of a million wrong items.
const isTextList = (value: unknown): boolean =>
  Array.isArray(value) && value.every((one) => typeof one === "string");

const groupVersion = z.object({ group: z.string().default(""), version: z.string().default("") });

const reviewSchema: z.ZodType<Review> = z.compile(
  z.object({
    apiVersion: z.enum(API_VERSIONS),
    kind: z.literal("AdmissionReview"),
    request: z.object({
      uid: z.string().min(1),
      kind: z.object({ group: z.string().default(""), version: z.string(), kind: z.string() }),
      resource: z
        .object({
          group: z.string().default(""),
          version: z.string().default(""),
          resource: z.string().default(""),
        })
        .nullish(),
      requestKind: groupVersion.nullish(),
      requestResource: groupVersion.nullish(),
      operation: z.enum(OPERATIONS),
      subResource: z.string().nullish(),
      namespace: z.string().nullish(),
      name: z.string().nullish(),
      dryRun: z.boolean().nullish(),
      userInfo: z
        .object({
          username: z.string().default(""),
          uid: z.string().optional(),
          groups: z.custom<string[]>(isTextList, "expected a list of strings").default([]),
          extra: z.custom<Record<string, string[]>>(isObject, "expected an object").optional(),
        })
        .nullish(),
      object: z.unknown().optional(),
      oldObject: z.unknown().optional(),
    }),
  }),
);

/** Throws an `InputError` that names what is wrong. The objects are passed through, never walked. */
export function parseReview(body: unknown): Review {
  const result = reviewSchema.safeParse(body);
  if (result.success) return result.data;
  if (isObject(body) && typeof body.kind === "string" && body.kind !== "AdmissionReview") {
    throw new InputError(
      `not an AdmissionReview: kind is ${showValue(body.kind)}; put the object in request.object, or use \`fieldgate check\``,
    );
  }
  const faults = result.error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
  throw new InputError(`not an AdmissionReview: ${faults.join("; ")}`);
}

import {
  allOf,
  defineValidator,
  eachEntry,
  entry,
  type Field,
  must,
  not,
  present,
  type Rule,
  text,
  type Validator,
  when,
  z,
} from "../../rules/authoring.js";
import { INGRESS, kind, OUTSIDE_KUBE_SYSTEM, SERVICE, WORKLOADS } from "./kinds.js";

type Texts = Field<Record<string, string>>;

const key = z
  .string()
  .regex(/^([a-z0-9.-]+\/)?[A-Za-z0-9][\w.-]*$/, "must be the key of a label or an annotation");
const patterns = z.record(key, z.string()).default({});

function demands(what: string, own: Texts, wanted: Texts): Rule {
  const { key: name, value } = eachEntry(own);
  const [pattern, missing] = [
    entry(wanted, name),
    wanted.keys().filter((one) => not(present(entry(own, one)))),
  ];
  return allOf(`The object has each key of \`${what}\`, with a value that matches its pattern.`, [
    must(
      wanted.every((_, one) => present(entry(own, one))),
      text`must have ${missing}`,
      { field: own, reason: "Required" },
    ),
    when(present(pattern), must(value.matches(pattern), text`must match ${pattern}`)),
  ]);
}

export const requiredMetadata: Validator = defineValidator({
  name: "best-practices-metadata",
  kinds: [...WORKLOADS, SERVICE, INGRESS, kind("", "Namespace")],
  ...OUTSIDE_KUBE_SYSTEM,
  schema: z.object({}),
  params: z.object({ labels: patterns, annotations: patterns }),
  rules: ({ metadata }, { params }) => ({
    "labels-required": demands("labels", metadata.labels, params.labels),
    "annotations-required": demands("annotations", metadata.annotations, params.annotations),
  }),
});

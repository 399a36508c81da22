import type { z } from "zod";
import { type JsonPath, valueAt } from "../../base/json/values.js";
import { type FieldError, fieldError } from "./error.js";
import type { Path } from "./path.js";

function below(path: Path, steps: JsonPath): Path {
  return steps.reduce(
    (parent, step) => (typeof step === "number" ? parent.index(step) : parent.child(step)),
    path,
  );
}

/** What zod found in `given`, which lies at `path`, as Kubernetes would report it. */
export function zodErrors(error: z.ZodError | undefined, given: unknown, path: Path): FieldError[] {
  return (error?.issues ?? []).flatMap((issue) => {
    const [at, value] = [below(path, issue.path as JsonPath), valueAt(given, issue.path as JsonPath)];
    if (issue.code === "unrecognized_keys")
      return issue.keys.map((key) => fieldError.forbidden(at.child(key), "unknown field"));
    if (value === undefined) return fieldError.required(at);
    const { message } = issue.code === "invalid_key" ? (issue.issues[0] ?? issue) : issue;
    return fieldError.invalid(
      at,
      value,
      message.replace(/^Invalid \w+: /, "").replace(/^[A-Z](?=[a-z]+[ :])/, (first) => first.toLowerCase()),
    );
  });
}

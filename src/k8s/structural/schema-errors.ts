import type { ErrorObject } from "ajv";
import type { JsonObject } from "../../base/json/values.js";
import { quote } from "../../base/text/printing.js";
import { type FieldError, fieldError } from "../field/error.js";
import type { Path } from "../field/path.js";
import type { Compiler } from "./compiler.js";
import type { DescribedValue } from "./described-values.js";
import { closestBranch, complaintOf, type Passes } from "./junctors.js";
import { branchesOf, itemSchema, JUNCTORS, type Junctor, memberSchema } from "./keywords.js";
import { WORDINGS } from "./wording.js";

const STRING_KEYWORDS: readonly string[] = ["maxLength", "minLength", "pattern"];

export interface SchemaError {
  readonly error: FieldError;
  /**
   * The path of the value that failed.
   * For a missing field that is its parent, and for a junctor it is the value that has the junctor.
   */
  readonly judged: Path;
}

/** ajv's errors for a value, as the API server would give them. */
export function schemaErrors(compiler: Compiler, root: DescribedValue): SchemaError[] {
  return compiler.faultsOf(root.schema, root.value).flatMap((fault, at, faults) => {
    if (isSecondStringFault(fault, faults[at - 1])) return [];
    const described = follow(root, fault.instancePath);
    return errorsFor(compiler, described, fault).map((error) => ({ error, judged: described.path }));
  });
}

function errorsFor(
  compiler: Compiler,
  described: DescribedValue,
  { keyword, params, schemaPath }: ErrorObject,
): FieldError[] {
  // `toJsonSchema` puts each junctor at `allOf/N/not`.
  if (keyword === "not")
    return junctorErrors(compiler, described, JUNCTORS[Number(schemaPath.split("/").at(-2))] as Junctor);
  // An `if` has no wording, since it only repeats its branch's error.
  const wording = WORDINGS[keyword];
  return wording ? [wording(described, params)] : [];
}

function junctorErrors(compiler: Compiler, described: DescribedValue, junctor: Junctor): FieldError[] {
  const { path, value } = described;
  const passes: Passes = (schema, one) => compiler.compile(schema)(one);
  const errorsOf = (schema: JsonObject): FieldError[] =>
    schemaErrors(compiler, { ...described, schema }).map(({ error }) => error);
  const branches = branchesOf(described.schema, junctor);
  const passed = branches.filter((branch) => passes(branch, value)).length;
  const summary = fieldError.invalid(path, "", `${quote(String(path))} ${complaintOf(junctor, passed)}`);
  if (junctor === "allOf") return [...branches.flatMap(errorsOf), summary];
  if (passed > 0) return [summary];
  return [summary, ...errorsOf(closestBranch(branches, value, passes) as JsonObject)];
}

/** The API server stops at the first of a string's length and pattern that fails. */
function isSecondStringFault(fault: ErrorObject, previous: ErrorObject | undefined): boolean {
  return (
    previous?.instancePath === fault.instancePath &&
    STRING_KEYWORDS.includes(fault.keyword) &&
    STRING_KEYWORDS.includes(previous.keyword)
  );
}

/** Finds the value at one of ajv's paths. A map's key becomes a property, as in the API server's schema errors. */
function follow(root: DescribedValue, jsonPointer: string): DescribedValue {
  let { value, schema, path } = root;
  for (const step of jsonPointer.split("/").slice(1)) {
    const name = step.replaceAll("~1", "/").replaceAll("~0", "~");
    const isItem = Array.isArray(value);
    path = isItem ? path.index(Number(name)) : path.child(name);
    schema = (isItem ? itemSchema(schema) : memberSchema(schema, name)) as JsonObject;
    value = (value as JsonObject)[name];
  }
  return { value, schema, path };
}

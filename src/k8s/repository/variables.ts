// Flux's substitution of `${NAME}` and `${NAME:=default}`.
import { isContainer, type JsonObject, textAt } from "../../base/json/values.js";
import { documentsIn } from "./kustomization.js";

const SETTING = "kustomize.toolkit.fluxcd.io/substitute";
const MAX_DEPTH = 500;
/** `$$` escapes a variable. The last group takes the other forms of bash, such as `${NAME:0:3}`, which are not worked out. */
const VARIABLE = /\$(\$?)\{([A-Za-z_]\w{0,200})(?:(:?[=-])([^{}]{0,1000})|([^{}\n]{0,200}))\}/g;

export type Variables = ReadonlyMap<string, string>;

export interface Substituted {
  readonly object: JsonObject;
  /** Each text that still holds a variable, with that variable's name. */
  readonly unknown: ReadonlyMap<string, string>;
}

export function isSubstituted(object: JsonObject): boolean {
  return ["labels", "annotations"].every((map) => textAt(object, ["metadata", map, SETTING]) !== "disabled");
}

function valueFor(
  variables: Variables,
  name: string,
  sign = "",
  fallback: string | undefined,
): string | undefined {
  // With no variable given, nothing shows that Flux is used, and `:-` is far more often a shell script's.
  if (variables.size === 0) return sign.endsWith("=") ? fallback : undefined;
  return variables.get(name) || (fallback ?? variables.get(name));
}

/** The object is not changed. */
export function substitute(object: JsonObject, variables: Variables): Substituted {
  const unknown = new Map<string, string>();

  function inText(text: string): string {
    let missing: string | undefined;
    const result = text.replace(
      VARIABLE,
      (whole, dollar: string, name: string, sign?: string, fallback?: string, other?: string) => {
        if (dollar) return whole.slice(1);
        const value = other ? undefined : valueFor(variables, name, sign, fallback);
        if (value === undefined) missing ??= name;
        return value ?? whole;
      },
    );
    if (missing !== undefined) unknown.set(result, missing);
    return result;
  }

  /** Flux works on the text that kustomize prints, which has no quotes around a lone variable. So `${N}` may become a number. */
  function inScalar(text: string): unknown {
    const result = inText(text);
    if (!/^\$\{[^{}]*\}$/.test(text) || unknown.has(result) || result.includes("\n")) return result;
    const [holder] = documentsIn(`value: ${result}\n`);
    return isContainer(holder) ? holder.value : result;
  }

  function inValue(value: unknown, depth: number): unknown {
    if (typeof value === "string") return value.includes("${") ? inScalar(value) : value;
    if (!isContainer(value) || depth > MAX_DEPTH) return value;
    if (Array.isArray(value)) return value.map((item) => inValue(item, depth + 1));
    return Object.fromEntries(
      Object.entries(value).map(([name, member]) => [inText(name), inValue(member, depth + 1)]),
    );
  }

  return { object: inValue(object, 0) as JsonObject, unknown };
}

/** The variables that a ConfigMap or a Secret holds, as for Flux's `substituteFrom`. */
export function variablesIn({ kind, data, stringData }: JsonObject): [string, string][] {
  const entries = (map: unknown): [string, string][] =>
    Object.entries(isContainer(map) ? map : {}).map(([name, value]) => [name, `${value}`]);
  if (kind !== "Secret") return entries(data);
  return [
    ...entries(data).map(([name, value]): [string, string] => [
      name,
      Buffer.from(value, "base64").toString(),
    ]),
    ...entries(stringData),
  ];
}

// Prints objects that hold variables as a Helm template.
import { stringify } from "yaml";
import { YAML_STYLE } from "../../k8s/manifests/print.js";
import { isEmpty } from "../../rules/schema/classify.js";
import { Block, partsOf } from "./variables.js";

function scalarOf(value: unknown): string {
  // Helm would run `{{`, and removes `<no value>` from its output. A Go string keeps both as they are.
  if (typeof value !== "string" || (partsOf(value).length === 1 && !/\{\{|<no value>|\n/.test(value)))
    return stringify(value, YAML_STYLE).trimEnd();
  const operands = partsOf(value).flatMap((part, at) =>
    at % 2 === 1 ? part : part ? JSON.stringify(part) : [],
  );
  return `{{ ${operands.length === 1 ? operands[0] : `print ${operands.join(" ")}`} | toJson }}`;
}

function enclosed(value: unknown, print: (inner: unknown) => string[]): string[] {
  if (value === undefined) return [];
  return value instanceof Block
    ? [`{{- ${value.action} }}`, ...enclosed(value.value, print), "{{- end }}"]
    : print(value);
}

/** `head` is a key with its colon, or the dash of an item. */
function memberLines(head: string, value: unknown): string[] {
  if (typeof value !== "object" || value === null || isEmpty(value)) return [`${head} ${scalarOf(value)}`];
  const [first = "", ...rest] = linesOf(value).map((line) => `  ${line}`);
  return head === "-" && !first.startsWith("  {{-")
    ? [`-${first.slice(1)}`, ...rest]
    : [head, first, ...rest];
}

function linesOf(container: object): string[] {
  return Object.entries(container).flatMap(([key, member]) =>
    enclosed(member, (value) => memberLines(Array.isArray(container) ? "-" : `${key}:`, value)),
  );
}

export function printTemplate(objects: readonly unknown[]): string {
  const lines = objects.flatMap((one) => enclosed(one, (object) => ["---", ...linesOf(object as object)]));
  return lines.map((line) => `${line}\n`).join("");
}

import { valueAt } from "../../base/json/values.js";
import { InputError } from "../../base/text/input-error.js";
import { quote } from "../../base/text/printing.js";
import { propertyNames } from "../../k8s/structural/nodes.js";
import { Declarations, identifier, literal } from "./declarations.js";
import type { DescribedKind, DescribedVersion } from "./described-kind.js";
import { objectSource } from "./zod-source.js";

/** Words that cannot name a constant. They do occur, since there are kinds called Function and Package. */
const NOT_A_NAME =
  /^(arguments|await|break|case|catch|class|const|continue|debugger|default|delete|do|else|emptyIsSet|enum|eval|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface|keyedList|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try|typeof|var|void|while|with|yield|z)$/;

/**
 * The field that `scale` sets, if the schema describes it.
 * A CRD may scale a field that it only preserves, which no rule can read.
 */
function scaleOf({ schema, scale }: DescribedVersion): string | undefined {
  const steps = scale.split(".").slice(1);
  const type = valueAt(schema, [...steps.flatMap((step) => ["properties", step]), "type"]);
  return type === "integer" || type === "number" ? steps.join(".") : undefined;
}

function schemaSource(
  kind: string,
  { schema, components }: DescribedVersion,
  declarations: Declarations,
  hasComments: boolean,
): string {
  // Every validator has `metadata` already.
  const fields = propertyNames(schema).filter((one) => one !== "metadata");
  return objectSource(
    schema,
    { declarations, components, hasComments, names: [kind], enclosing: [] },
    fields,
  );
}

/** Declares one export for each set of versions that have the same fields, and returns their names. */
function declareKind(described: DescribedKind, declarations: Declarations): string[] {
  const { group, kind, resource, scope } = described;
  if (!kind || !resource || !scope || described.versions.length === 0)
    throw new InputError(
      `the CRD of ${quote(kind || resource)} needs spec.names.kind, spec.names.plural, a spec.scope of Namespaced or Cluster, and a served version`,
    );
  // Versions that differ only in their descriptions share an export.
  const typed = described.versions.map((version) => {
    const scratch = new Declarations();
    schemaSource(kind, version, scratch, false);
    return { version, types: `${scratch.statements} ${scaleOf(version)}` };
  });
  const firsts = typed.filter((one) => typed.find(({ types }) => types === one.types) === one);
  return firsts.map(({ version, types }, at) => {
    const versions = typed.filter((one) => one.types === types).map((one) => one.version.name);
    const [source, scale] = [
      schemaSource(at > 0 ? `${kind} ${version.name}` : kind, version, declarations, true),
      scaleOf(version),
    ];
    const members = Object.entries({ group, versions, kind, resource, scope, scale }).flatMap(
      ([key, value]) =>
        value === undefined ? [] : `  ${key}: ${literal(value).replaceAll('","', '", "')},\n`,
    );
    const suffix = at > 0 ? version.name : NOT_A_NAME.test(identifier([kind])) ? "Kind" : "";
    return declarations.declare(
      [kind],
      suffix,
      `{\n${members.join("")}  schema: ${source},\n} as const`,
      "export ",
    );
  });
}

/** A TypeScript module with a constant for each kind, which `defineValidator` and `objects` take. */
export function kindModule(kinds: readonly DescribedKind[]): string {
  const declarations = new Declarations();
  const exported = kinds.flatMap((kind) => declareKind(kind, declarations));
  const body = declarations.statements.join("\n\n");
  const helpers = ["emptyIsSet", "keyedList"].filter((name) =>
    new RegExp(`^  [^/].*\\b${name}\\(`, "m").test(body),
  );
  return `// Written by \`fieldgate schema\`. Use it as defineValidator({ ...${exported[0]}, rules }).
import { ${[...helpers, "z"].join(", ")} } from "fieldgate";

${body}
`;
}

// Writes src/k8s/built-in/schemas.json from the OpenAPI of the kube-apiserver in KUBEBUILDER_ASSETS, with every API turned on.
import { writeFileSync } from "node:fs";
import { startApiServer } from "../test/cluster/support/api-server.js";

const SCALARS = { Quantity: "quantity", IntOrString: "int-or-string", Time: "time", MicroTime: "time" };

const server = await startApiServer([
  "--runtime-config=api/all=true",
  "--feature-gates=AllAlpha=true,AllBeta=true",
]);
const [schemas, kinds, types] = [{}, {}, {}];
try {
  const get = async (path) => (await server.api(path)).json;
  for (const [path, { serverRelativeURL }] of Object.entries((await get("/openapi/v3")).paths)) {
    if (/^api\/v1$|^apis\/[^/]+\/v/.test(path))
      Object.assign(schemas, (await get(serverRelativeURL)).components.schemas);
  }
  console.log((await get("/version")).gitVersion);
} finally {
  await server.stop();
}

function named(id) {
  const name = id.split(".").slice(-3).join(".");
  const { properties } = schemas[id];
  // A type with no fields has a decoder of its own.
  if (properties === undefined) return SCALARS[name.split(".").at(-1)] ?? "any";
  if (!(name in types)) {
    types[name] = {};
    for (const [field, schema] of Object.entries(properties)) types[name][field] = typeOf(schema);
  }
  return name;
}

function typeOf(schema) {
  const reference = schema.$ref ?? schema.allOf?.[0].$ref;
  if (reference) return named(reference.split("/").at(-1));
  if (schema.type === "array") return `[]${typeOf(schema.items)}`;
  if (schema.type === "object") return `{}${typeOf(schema.additionalProperties)}`;
  return { int32: "int32", byte: "bytes" }[schema.format] ?? schema.type;
}

for (const [id, schema] of Object.entries(schemas)) {
  const isObject = JSON.stringify(schema.properties?.metadata ?? "").includes("ObjectMeta");
  for (const { group, version, kind } of isObject ? (schema["x-kubernetes-group-version-kind"] ?? []) : [])
    kinds[`${group}/${version}/${kind}`] = named(id);
}

const lines = (object) =>
  Object.keys(object)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${JSON.stringify(object[key])}`)
    .join(",\n");
writeFileSync(
  new URL("../src/k8s/built-in/schemas.json", import.meta.url),
  `{"kinds":{\n${lines(kinds)}\n},"types":{\n${lines(types)}\n}}\n`,
);

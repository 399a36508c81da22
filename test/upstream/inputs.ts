import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parse, parseAllDocuments } from "yaml";
import { readText } from "../support/files.js";

export function setting(name) {
  if (!process.env[name]) throw new Error(`${name} is not set: see docs/internals/development.md`);
  return process.env[name];
}

export const crdPath = (name) => join(setting("UPSTREAM_DIR"), "crds", `${name}.yaml`);
export const parseCrd = (text) => parse(text, { version: "1.1" });
export const SAMPLE_FOLDER = join(setting("UPSTREAM_DIR"), "samples");

export function samplesOf(kind) {
  return readdirSync(SAMPLE_FOLDER)
    .flatMap((file) => parseAllDocuments(readText(SAMPLE_FOLDER, file), { version: "1.1" }))
    .map((document) => document.toJS())
    .filter((object) => object?.kind === kind)
    .map((object) => ({ ...object, metadata: { ...object.metadata, namespace: "default" } }));
}

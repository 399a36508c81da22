import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, readText } from "./support/files.js";

/** An area imports only from the rows above its own. */
const ROWS = [["base"], ["k8s"], ["rules"], ["packs", "engine"], ["webhook", "scan", "generate"], ["cli"]];

const SOURCE = join(ROOT, "src");
const areaOf = (path) => path.split("/")[0];
const rowOf = (path) => ROWS.findIndex((row) => row.includes(areaOf(path)));

const imports = readdirSync(SOURCE, { recursive: true })
  .filter((file) => file.endsWith(".ts") && file !== "index.ts")
  .flatMap((file) =>
    [...readText(SOURCE, file).matchAll(/(?:from |import\(?\s*)"(\.[^"]+)"/g)].map(([, path]) => ({
      file,
      imported: join(dirname(file), path),
    })),
  )
  .filter(({ file, imported }) => areaOf(file) !== areaOf(imported));

test("the source is the nine areas and the library's entry", () => {
  expect(readdirSync(SOURCE).sort()).toEqual([...ROWS.flat(), "index.ts"].sort());
});

test("an area imports only from the rows above its own", () => {
  expect(imports.length).toBeGreaterThan(100);
  expect(
    imports.filter(({ file, imported }) => rowOf(imported) < 0 || rowOf(imported) >= rowOf(file)),
  ).toEqual([]);
});

test("the rules that ship use the public API alone", () => {
  const used = imports.filter(({ file }) => areaOf(file) === "packs").map(({ imported }) => imported);
  expect(new Set(used)).toEqual(new Set(["rules/authoring.js"]));
});

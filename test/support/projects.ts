import { folderWith } from "./files.js";

export const LIMITED_THINGS = `import * as f from "fieldgate";
import { limit } from "./limit.js";

export const things = f.defineValidator({
  group: "test.example",
  versions: ["v1"],
  kind: "Thing",
  resource: "things",
  scope: "Namespaced",
  schema: f.z.object({ spec: f.z.object({ size: f.z.int() }) }),
  rules: ({ spec }) => ({
    small: f.must(spec.size.atMost(limit), \`must be at most \${limit}\`),
  }),
});
`;

/** A folder with `rules.ts`, which imports its limit from `limit.ts`. The CommonJS package `sizes` has a limit of 3 too. */
export const projectWith = (files = {}) =>
  folderWith({
    "rules.ts": LIMITED_THINGS,
    "limit.ts": "export const limit: number = 3;",
    "node_modules/sizes/package.json": '{ "name": "sizes" }',
    "node_modules/sizes/index.js": `try { require("optional-extra"); } catch {}
      exports.limit = require("node:path").join("a", "b").length;`,
    ...files,
  });

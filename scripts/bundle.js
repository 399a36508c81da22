import { readFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { build } from "rolldown";

const COMMON_JS = ["commander", "fastify", "pino"];
const ENTRIES = [
  "index",
  "cli/main",
  "cli/judging-process",
  "cli/habit-thread",
  "packs/workloads",
  "packs/pod-security/index",
  "packs/pod-security/baseline",
  "packs/pod-security/restricted",
  "packs/best-practices/index",
  "packs/cloudstack",
  "packs/kamaji",
  "packs/net-operator",
];
/** Its hundred modules would take a third of every command's start-up. */
const JOINED = "zod";
const JOINED_LICENSE = readFileSync(`node_modules/${JOINED}/LICENSE`, "utf8");
const REQUIRED = "\0required:";

/** Importing a CommonJS package makes Node scan its source for exports; requiring it does not. */
const requireCommonJs = {
  name: "require-common-js",
  resolveId(id, importer) {
    if (id.startsWith(".") || isAbsolute(id) || importer === undefined || id === JOINED) return null;
    const isImported = COMMON_JS.includes(id) && !importer.startsWith(REQUIRED);
    // The other dependencies stay in node_modules, where they can be audited and patched.
    return isImported ? REQUIRED + id : { id, external: true };
  },
  load: (id) =>
    id.startsWith(REQUIRED) ? `module.exports = require("${id.slice(REQUIRED.length)}");` : null,
};

// Node takes over a millisecond to load a module, so ours are joined for the sake of the server's start-up.
await build({
  input: Object.fromEntries(ENTRIES.map((name) => [name, `src/${name}.ts`])),
  platform: "node",
  plugins: [requireCommonJs],
  output: {
    dir: "dist",
    chunkFileNames: "chunks/[name].js",
    // The default pass that removes dead code also moves calls past reads of what they change.
    minify: false,
    minifyInternalExports: false,
    banner: ({ name }) => (name === JOINED ? `/*! ${JOINED}\n${JOINED_LICENSE}*/` : ""),
    codeSplitting: {
      groups: [
        { name: JOINED, test: /node_modules/ },
        {
          name: "rules",
          // The library imports this chunk, so it must hold no logger and no server.
          test: /src[\\/](base(?![\\/](service|json[\\/]packer))|rules|k8s[\\/](field|scope)|packs[\\/]built-in)[\\/]/,
        },
      ],
    },
  },
});

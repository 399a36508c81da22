import { relative, resolve } from "node:path";
import { Readable } from "node:stream";
import { findingMessage } from "../../src/engine/finding.js";
import { Registry } from "../../src/engine/registry/registry.js";
import { builtIn } from "../../src/index.js";
import { exclusionsOf } from "../../src/k8s/manifests/exclusions.js";
import { check } from "../../src/scan/check/check.js";
import { Report } from "../../src/scan/report/report.js";
import { folderWith } from "./files.js";

/** `fieldgate check` in this process, on a folder of these files. Each finding is `file rule`. */
export async function checked(
  files,
  {
    paths = ["."],
    old = [],
    crds = [],
    others = [],
    exclude = [],
    input = "",
    validators = Object.values(builtIn),
    ...flags
  } = {},
) {
  const folder = typeof files === "string" ? files : folderWith(files);
  const inFolder = (all) => all.map((path) => (path === "-" ? path : resolve(folder, path)));
  const [found, messages] = [[], []];
  const report = new Report({
    violation({ finding, location }) {
      found.push(`${relative(folder, location.sourceFile.name)} ${finding.rule}`);
      messages.push(`${finding.error.path}: ${findingMessage(finding)}`);
    },
    end() {},
  });
  const options = {
    registry: new Registry(validators, flags.mode, flags),
    paths: inFolder(paths),
    oldPaths: inFolder(old),
    crdPaths: inFolder(crds),
    withPaths: inFolder(others),
    namespace: "default",
    minor: flags.minor ?? 34,
    schemas: flags.schemas ?? "off",
    variables: new Map(Object.entries(flags.variables ?? {})),
    variablePaths: [],
    isExcluded: exclusionsOf(exclude),
    stdin: Readable.from([Buffer.from(input)]),
  };
  await check(options, report);
  const code = report.end(flags);
  return { ...report.summary, skipped: [...report.summary.skipped], code, found, messages };
}

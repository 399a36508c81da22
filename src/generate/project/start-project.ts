import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../base/text/input-error.js";
import { systemMessage } from "../../k8s/manifests/files.js";
import { packSelf } from "./pack-self.js";

const TEMPLATE = "examples/own-validators";
const COPIED: readonly string[] = [
  "README.md",
  "Dockerfile",
  "tsconfig.json",
  "src/validators.ts",
  "test/validators.test.js",
  "manifests/web.yaml",
  "test/denied.yaml",
];

interface Manifest {
  readonly type: string;
  readonly scripts: Readonly<Record<string, string>>;
  readonly devDependencies: Readonly<Record<string, string>>;
}

export interface Started {
  readonly written: readonly string[];
  readonly kept: readonly string[];
  /** The commands that the user still has to run in the folder. */
  readonly commands: readonly (readonly string[])[];
}

function packageName(folder: string): string {
  const words =
    basename(resolve(folder))
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-") ?? "rules";
  // A package called fieldgate would import itself in place of the real one.
  return words === "fieldgate" ? "fieldgate-rules" : words;
}

/** The commands that add our settings and dependencies to a package.json that already existed. */
function commandsToAdd({ type, scripts, devDependencies }: Manifest, tarball: string): string[][] {
  return [
    [
      "npm",
      "pkg",
      "set",
      `type=${type}`,
      ...Object.entries(scripts).map(([name, line]) => `scripts.${name}=${line}`),
    ],
    ["npm", "install", `./${tarball}`],
    ["npm", "install", "--save-dev", ...Object.entries(devDependencies).map((pair) => pair.join("@"))],
  ];
}

/** Writes a new file. Returns false if the path exists, even as a broken link. */
async function create(path: string, content: string | Buffer): Promise<boolean> {
  await mkdir(dirname(path), { recursive: true });
  return writeFile(path, content, { flag: "wx" }).then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? false : Promise.reject(error)),
  );
}

async function start(folder: string, packageRoot: string): Promise<Started> {
  const template = (path: string): Promise<string> => readFile(join(packageRoot, TEMPLATE, path), "utf8");
  const manifest: Manifest = JSON.parse(await template("package.json"));
  const { name, bytes } = await packSelf(packageRoot);
  const tarball = `vendor/${name}`;
  const own = { ...manifest, name: packageName(folder), dependencies: { fieldgate: `file:${tarball}` } };
  const files = new Map<string, string | Buffer>([
    ["package.json", `${JSON.stringify(own, null, 2)}\n`],
    // npm leaves a file of this name out of a package, so the template cannot hold it.
    [".gitignore", "node_modules/\ndist/\nvalidators.mjs\n"],
    [tarball, bytes],
  ]);
  for (const path of COPIED) files.set(path, await template(path));

  const [written, kept]: [string[], string[]] = [[], []];
  for (const [path, content] of files)
    ((await create(join(folder, path), content)) ? written : kept).push(path);
  const present = await readFile(join(folder, "package.json"), "utf8");
  const install =
    present === files.get("package.json") ? [["npm", "install"]] : commandsToAdd(manifest, tarball);
  return { written, kept, commands: [...install, ["npm", "test"]] };
}

export function startProject(folder: string, packageRoot: string): Promise<Started> {
  return start(folder, packageRoot).catch((error: unknown) => {
    throw new InputError(`cannot start a project in ${folder}: ${systemMessage(error)}`);
  });
}

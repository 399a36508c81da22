import { existsSync, statSync } from "node:fs";
import type { Command } from "commander";
import { InputError } from "../base/text/input-error.js";
import { messageOf } from "../base/text/printing.js";
import type { DescribedKind } from "../generate/openapi/described-kind.js";
import { print, tell } from "./terminal.js";
import { addContextOptions, type ContextFlags, usersCluster } from "./users-cluster.js";

/**
 * Tells a file from a kind.
 * A mistyped file name must not be looked up in a cluster, and a folder called `deploy` must not hide that kind.
 */
function isFileName(name: string): boolean {
  return /^-$|[\\/]|\.(ya?ml|json)$/i.test(name) || (existsSync(name) && !statSync(name).isDirectory());
}

async function fromFile(path: string): Promise<DescribedKind[]> {
  const { readCrds } = await import("../k8s/crd/files.js");
  const { describedByCrd } = await import("../generate/openapi/described-kind.js");
  return [...(await readCrds(path, process.stdin)).values()].map(describedByCrd);
}

async function fromCluster(name: string, flags: ContextFlags): Promise<DescribedKind> {
  const { describedByCluster } = await import("../generate/openapi/from-cluster.js");
  try {
    return await describedByCluster(await usersCluster(flags), name, (text) => tell(`warning: ${text}`));
  } catch (error) {
    throw new InputError(`cannot read the kind ${name} from a cluster: ${messageOf(error)}`);
  }
}

async function run(names: readonly string[], flags: ContextFlags): Promise<void> {
  const { kindModule } = await import("../generate/openapi/kind-module.js");
  const kinds: DescribedKind[] = [];
  for (const name of new Set(names))
    kinds.push(...(isFileName(name) ? await fromFile(name) : [await fromCluster(name, flags)]));
  print(kindModule(kinds));
}

export function addSchema(program: Command): void {
  addContextOptions(program.command("schema"))
    .description("print a typed module for a kind, to write its rules against")
    .argument("<sources...>", "files with CRDs, - for standard input, or kinds of a cluster, such as Ingress")
    .action(run);
}

import { type Command, Option } from "commander";
import { InputError } from "../base/text/input-error.js";
import type { Definition } from "../k8s/crd/definition.js";
import type { Minor } from "../k8s/versions.js";
import { kubernetesVersionOption } from "./options.js";
import { print } from "./terminal.js";
import { addContextOptions, type ContextFlags, usersCluster } from "./users-cluster.js";
import { VERSION } from "./version.js";

const FORMATS = ["text", "json", "sarif", "junit"] as const;

interface DiffFlags extends ContextFlags {
  readonly git?: string;
  readonly cluster?: boolean;
  readonly accept?: string;
  readonly output: (typeof FORMATS)[number];
  readonly failOnReview?: boolean;
  readonly showWitnesses?: boolean;
  readonly kubernetesVersion: Minor;
}

function verifyArguments(first: string, second: string | undefined, flags: DiffFlags): void {
  if (flags.cluster && second !== undefined)
    throw new InputError("--cluster is the old side, so give only the new CRDs");
  if (!flags.cluster && flags.git === undefined && second === undefined)
    throw new InputError("give the old and the new CRDs, or take the old ones from --git or --cluster");
  if (!flags.cluster && (flags.kubeconfig ?? flags.context) !== undefined)
    throw new InputError("--kubeconfig and --context need --cluster");
  if (flags.git !== undefined && first === "-")
    throw new InputError("--git needs the path that the CRDs have in the repository");
  if ([first, second, flags.accept].filter((path) => path === "-").length > 1)
    throw new InputError("only one file can come from standard input");
}

async function run(first: string, second: string | undefined, flags: DiffFlags): Promise<void> {
  verifyArguments(first, second, flags);
  const { readCrds } = await import("../k8s/crd/files.js");
  const { filesInRevision } = await import("../k8s/repository/revision.js");
  const { readAccepted } = await import("../scan/diff/accepted.js");
  const { crdsInCluster, diffOf, isFailure } = await import("../scan/diff/diff.js");
  const { DIFF_FORMATS } = await import("../scan/diff/formats.js");
  const { git, accept, failOnReview = false, showWitnesses: showsWitnesses = false } = flags;

  const accepted = accept === undefined ? [] : await readAccepted(accept, process.stdin);
  const now = await readCrds(second ?? first, process.stdin);
  async function oldCrds(): Promise<ReadonlyMap<string, Definition>> {
    if (flags.cluster) return crdsInCluster(await usersCluster(flags), [...now.keys()]);
    return git === undefined
      ? readCrds(first, process.stdin)
      : readCrds(`${git}:${first}`, process.stdin, filesInRevision(git, first));
  }
  const diff = diffOf(await oldCrds(), now, accepted, flags.kubernetesVersion);
  DIFF_FORMATS[flags.output](diff, { write: print, failOnReview, showsWitnesses, version: VERSION });
  if (diff.changes.some((change) => isFailure(change, failOnReview))) process.exitCode = 1;
}

export function addCrdDiff(crd: Command): void {
  const command = crd
    .command("diff")
    .description("tell what a new CRD breaks, with an object that proves it")
    .argument(
      "<old>",
      "the file or folder of the old CRDs; with --git or --cluster, it may be that of the new ones alone",
    )
    .argument("[new]", "the file or folder of the new CRDs")
    .addOption(new Option("--git <revision>", "read the old CRDs from a git revision").conflicts("cluster"))
    .option("--cluster", "read the old CRDs from a cluster")
    .option("--accept <file>", "the changes that are meant, each with a reason")
    .option("--fail-on-review", "exit 1 on a change that is for review too")
    .addOption(new Option("-o, --output <format>", "the format").choices(FORMATS).default("text"))
    .option("--show-witnesses", "in text, print each witness below its change")
    .addOption(kubernetesVersionOption("which formats are checked"))
    .addHelpText(
      "after",
      "\nExit code: 0 when nothing breaks, 1 when something does, 2 when input could not be read.",
    );
  addContextOptions(command).action(run);
}

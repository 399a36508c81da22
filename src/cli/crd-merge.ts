import { type Command, Option } from "commander";
import { InputError } from "../base/text/input-error.js";
import { counted } from "../base/text/words.js";
import type { Note } from "../generate/crd/merge/log.js";
import type { Change } from "../k8s/diff/change.js";
import { deliver, refuseWritingStdin } from "./edited-output.js";
import { tell } from "./terminal.js";

interface MergeFlags {
  readonly base?: string;
  readonly check?: boolean;
  readonly strict?: boolean;
  readonly write?: boolean;
}

async function report(notes: readonly Note[], changes: readonly Change[]): Promise<void> {
  const { changeLine } = await import("../k8s/diff/change-text.js");
  for (const { outcome, subject, text } of notes) tell(`${outcome}: ${subject}: ${text}`);
  for (const change of changes)
    tell(`${change.severity === "breaking" ? "breaks users" : "may break users"}: ${changeLine(change)}`);
  const count = (outcome: string): number => notes.filter((note) => note.outcome === outcome).length;
  tell(
    `${count("kept")} kept, ${count("overridden")} overridden, ${count("dropped")} dropped, ${count("review")} to review`,
  );
}

async function run(existing: string, generated: string, flags: MergeFlags): Promise<void> {
  const { base, check, strict, write } = flags;
  if (strict && !check) throw new InputError("--strict needs --check");
  refuseWritingStdin([generated], write);
  if ([existing, generated, base].filter((path) => path === "-").length > 1) {
    throw new InputError("only one CRD can come from standard input");
  }
  const { mergeFiles } = await import("../generate/crd/merge/files.js");
  const { merged, notes, changes } = await mergeFiles({ existing, generated, base }, process.stdin);
  const harmful = (harm: string): number => notes.filter((note) => note.harm === harm).length;
  const isRefused = harmful("refusal") > 0;
  // Do not write a CRD that would not install: the next merge would take its fault for the generator's own.
  if (!check && !(write && isRefused)) await deliver(merged, write);

  await report(notes, changes);
  const failures = (check ? merged : [])
    .filter(({ isChanged }) => isChanged)
    .map(
      ({ file }) =>
        `${file.name} has lost what is marked "kept"; \`fieldgate crd merge --write\` puts it back`,
    );
  if (strict && harmful("loss") > 0)
    failures.push(`--strict: ${counted(harmful("loss"), "difference")} that a merge does not put back`);
  if (isRefused)
    failures.push(
      `the result would not install${write ? ", so nothing was written" : ""}; mend what is marked "review"`,
    );
  for (const failure of failures) tell(failure);
  if (failures.length > 0) process.exitCode = 1;
}

export function addCrdMerge(crd: Command): void {
  crd
    .command("merge")
    .description("print a generated CRD with the hand-added validation of the existing one")
    .argument("<existing>", "the file or folder of CRDs with the hand-added validation")
    .argument("<generated>", "the file or folder of CRDs as the generator wrote them")
    .option("--base <path>", "what the generator wrote last time; makes the merge three-way")
    .addOption(
      new Option("--check", "only report, and exit 1 if the generated CRD has lost validation").conflicts(
        "write",
      ),
    )
    .option("--strict", "with --check, exit 1 on any loss, such as a looser bound or a field that is gone")
    .option("--write", "rewrite <generated> in place")
    .action(run);
}

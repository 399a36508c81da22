import { type Command, Option } from "commander";
import { InputError } from "../text/input-error.js";
import { deliver, refuseWritingStdin } from "./edited-output.js";
import { tell } from "./terminal.js";

interface MergeFlags {
  readonly base?: string;
  readonly check?: boolean;
  readonly write?: boolean;
}

async function run(existing: string, generated: string, { base, check, write }: MergeFlags): Promise<void> {
  refuseWritingStdin([generated], write);
  if ([existing, generated, base].filter((path) => path === "-").length > 1) {
    throw new InputError("only one CRD can come from standard input");
  }
  const { mergeFiles } = await import("../crd/merge-files.js");
  const { merged, notes } = await mergeFiles({ existing, generated, base }, process.stdin);
  if (!check) await deliver([merged], write);

  for (const { outcome, place, text } of notes) tell(`${outcome}: ${place}: ${text}`);
  const count = (outcome: string): number => notes.filter((note) => note.outcome === outcome).length;
  tell(
    `${count("kept")} kept, ${count("overridden")} overridden, ${count("dropped")} dropped, ${count("review")} to review`,
  );
  if (check && merged.isChanged) {
    tell(`${merged.file.name} has lost what is marked "kept"; \`fieldgate crd merge --write\` puts it back`);
    process.exitCode = 1;
  }
}

export function addCrdMerge(crd: Command): void {
  crd
    .command("merge")
    .description("print a generated CRD with the hand-added validation of the existing one")
    .argument("<existing>", "the CRD with the hand-added validation")
    .argument("<generated>", "the CRD as the generator wrote it")
    .option("--base <file>", "what the generator wrote last time; makes the merge three-way")
    .addOption(
      new Option("--check", "only report, and exit 1 if the generated CRD has lost validation").conflicts(
        "write",
      ),
    )
    .option("--write", "rewrite <generated> in place")
    .action(run);
}

import type { Command } from "commander";
import { InputError } from "../base/text/input-error.js";
import { counted } from "../base/text/words.js";
import { deliver, refuseWritingStdin } from "./edited-output.js";
import { loadRegistry, type RegistryFlags } from "./load-registry.js";
import { builtInOption, excludeOption, validatorsOption } from "./options.js";
import { tell } from "./terminal.js";

interface MigrateFlags extends RegistryFlags {
  readonly write?: boolean;
  readonly exclude: readonly string[];
}

async function run(paths: readonly string[], flags: MigrateFlags): Promise<void> {
  refuseWritingStdin(paths, flags.write);
  const { exclusionsOf } = await import("../k8s/manifests/exclusions.js");
  const { findFiles } = await import("../k8s/manifests/files.js");
  const { migrateFiles } = await import("../generate/legacy/migrate-files.js");
  const found = findFiles(paths, exclusionsOf(flags.exclude));
  const { files, faults, templates } = await migrateFiles(found, await loadRegistry(flags), process.stdin);

  for (const fault of faults) tell(`error: ${fault}`);
  if (faults.length > 0) throw new InputError("nothing was written");
  await deliver(files, flags.write);
  const objects = files.flatMap((file) => file.objects);
  if (templates > 0)
    tell(`skipped: ${counted(templates, "Helm template")}; change any legacy field there by hand`);
  tell(
    `${objects.filter(({ edits }) => edits.length > 0).length} of ${counted(objects.length, "object")} migrated`,
  );
}

export function addMigrate(program: Command): void {
  program
    .command("migrate")
    .description("print manifests with each legacy field turned into its replacement")
    .argument("<paths...>", "YAML or JSON files, folders, or - for standard input")
    .option("--write", "rewrite the files in place")
    .addOption(excludeOption())
    .addOption(validatorsOption())
    .addOption(builtInOption())
    .action(run);
}

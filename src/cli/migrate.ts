import type { Command } from "commander";
import type { EditedFile } from "../editing/editable-file.js";
import { InputError } from "../text/input-error.js";
import { counted } from "../text/words.js";
import { deliver, refuseWritingStdin } from "./edited-output.js";
import { loadRegistry, type RegistryFlags } from "./load-registry.js";
import { builtInOption, validatorsOption } from "./options.js";
import { tell } from "./terminal.js";

async function run(
  paths: readonly string[],
  flags: RegistryFlags & { readonly write?: boolean },
): Promise<void> {
  refuseWritingStdin(paths, flags.write);
  const { editFile } = await import("../editing/editable-file.js");
  const { findFiles } = await import("../manifests/files.js");
  const { planMigration } = await import("../legacy/migrate.js");
  const registry = await loadRegistry(flags);

  const files: EditedFile[] = [];
  const faults: string[] = [];
  const total = { objects: 0, changed: 0 };
  for (const file of findFiles(paths)) {
    const before = total.objects;
    try {
      const edited = await editFile(file, process.stdin, (document) => {
        const { edits, objects, changed } = planMigration(document, registry);
        total.objects += objects;
        total.changed += changed;
        return edits;
      });
      if (total.objects > before) files.push(edited);
      else if (!file.wasFound) faults.push(`${file.name} holds no Kubernetes object`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error.message);
    }
  }

  for (const fault of faults) tell(`error: ${fault}`);
  if (faults.length > 0) throw new InputError("nothing was written");
  await deliver(files, flags.write);
  tell(`${total.changed} of ${counted(total.objects, "object")} migrated`);
}

export function addMigrate(program: Command): void {
  program
    .command("migrate")
    .description("print manifests with each legacy field turned into its replacement")
    .argument("<paths...>", "YAML or JSON files, folders, or - for standard input")
    .option("--write", "rewrite the files in place")
    .addOption(validatorsOption())
    .addOption(builtInOption())
    .action(run);
}

import type { Command } from "commander";
import { InputError } from "../base/text/input-error.js";
import { deliver, refuseWritingStdin } from "./edited-output.js";
import { loadRegistry, type RegistryFlags } from "./load-registry.js";
import { addRuleOptions } from "./options.js";
import { tell } from "./terminal.js";

async function run(path: string, flags: RegistryFlags & { readonly write?: boolean }): Promise<void> {
  refuseWritingStdin([path], flags.write);
  const { editFile } = await import("../k8s/editing/editable-file.js");
  const { namedFile } = await import("../k8s/manifests/files.js");
  const { crdsIn } = await import("../k8s/crd/files.js");
  const { decorateCrd } = await import("../generate/crd/decorate/decorate.js");
  const { kinds } = await loadRegistry(flags);

  const file = namedFile(path);
  const notes: string[] = [];
  const unknown: string[] = [];
  const decorated = await editFile(file, process.stdin, (document) =>
    crdsIn(document).flatMap((crd) => {
      const kind = kinds.find((one) => one.group === crd.group && one.kind === crd.kind);
      if (kind === undefined) unknown.push(crd.name);
      const decoration = kind && decorateCrd(crd, kind);
      notes.push(...(decoration?.notes ?? []));
      return decoration?.edits ?? [];
    }),
  );
  if (notes.length === 0) {
    const found =
      unknown.length === 0
        ? "no CustomResourceDefinition"
        : `no CRD with a validator, only ${unknown.join(", ")}`;
    throw new InputError(`${file.name} holds ${found}`);
  }
  await deliver([decorated], flags.write);
  for (const note of [...notes, ...unknown.map((name) => `${name}: no validator, so left as it is`)])
    tell(note);
}

export function addCrdDecorate(crd: Command): void {
  const command = crd
    .command("decorate")
    .description("print a CRD with those of its validator's rules that a CRD can hold")
    .argument("<file>", "the CRD, or - for standard input")
    .option("--write", "rewrite the file in place");
  addRuleOptions(command).action(run);
}

import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { shellWord } from "../base/text/words.js";
import { tell } from "./terminal.js";
import { PACKAGE_ROOT } from "./version.js";

async function run(folder: string): Promise<void> {
  const { startProject } = await import("../generate/project/start-project.js");
  const { written, kept, commands } = await startProject(folder, fileURLToPath(PACKAGE_ROOT));
  for (const path of written) tell(`wrote ${path}`);
  for (const path of kept) tell(`kept ${path}, which exists`);
  tell("Next:");
  for (const command of [["cd", folder], ...commands]) tell(`  ${command.map(shellWord).join(" ")}`);
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("start a project with rules of your own; it replaces no file")
    .argument("<dir>", "the project's folder")
    .action(run);
}

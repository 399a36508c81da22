import { CommanderError } from "commander";
import { InputError } from "../base/text/input-error.js";
import { createProgram } from "./program.js";
import { finishOutput, tell, tellOfRejection } from "./terminal.js";

const EXIT_BAD_INPUT = 2;

for (const [name, value] of Object.entries(process.env)) {
  // Kubernetes gives every pod beside a Service named fieldgate FIELDGATE_PORT=tcp://...
  const isServiceLink = name === "FIELDGATE_PORT" && value?.startsWith("tcp://");
  if (name.startsWith("FIELDGATE_") && (value === "" || isServiceLink)) delete process.env[name];
}

process.on("unhandledRejection", tellOfRejection);

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof InputError) tell(`error: ${error.message}`);
  else if (!(error instanceof CommanderError)) console.error(error);
  // An error never exits with 1, because that means a violation.
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
}

// A user's module may hold timers or sockets that would keep the process alive.
process.exit((await finishOutput()) ? process.exitCode : EXIT_BAD_INPUT);

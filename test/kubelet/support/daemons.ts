import { spawn } from "node:child_process";
import { openSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll } from "vitest";
import { folderWith, readText } from "../../support/files.js";

const daemons = [];
afterAll(() => {
  for (const { child } of daemons) child.kill("SIGKILL");
});

/** Runs a program until the test file ends. */
export function startDaemon(command, args) {
  const file = join(folderWith(), "log");
  const log = openSync(file, "a");
  const child = spawn(command, args, { stdio: ["ignore", log, log], env: { PATH: process.env.PATH } });
  daemons.push({ name: basename(command), child, file });
}

export const hasDaemonEnded = () =>
  daemons.some(({ child }) => (child.exitCode ?? child.signalCode) !== null);

export const daemonLogs = () =>
  daemons.map(({ name, file }) => `== ${name}\n${readText(file).slice(-3000)}`).join("\n");

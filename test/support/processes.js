import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** No HOME and no KUBECONFIG of the user's, so that nothing can reach their cluster. */
export const CLEAN_ENV = { PATH: process.env.PATH, HOME: "/nonexistent" };

export async function run(command, args, { cwd, env, input = "" } = {}) {
  const child = spawn(command, args, { cwd, env: { ...CLEAN_ENV, ...env } });
  // A command may exit without reading its input.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code, stdout, stderr };
}

export const fieldgate = (args, options) => run(process.execPath, [CLI, ...args], options);

/** Polls until `probe` gives something truthy. */
export async function until(what, probe, seconds = 30) {
  let last;
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(25)) {
    try {
      last = await probe();
      if (last) return last;
    } catch (error) {
      last = error;
    }
  }
  throw new Error(`gave up waiting for ${what}; last saw: ${last}`);
}

/** The environment of a Node process whose clock is wrong. */
export function clockShiftedBy(ms) {
  const shift = `const Real = Date, now = () => Real.now() + ${ms};
    globalThis.Date = new Proxy(Real, {
      get: (_, name) => (name === "now" ? now : Real[name]),
      construct: (_, args) => new Real(...(args.length > 0 ? args : [now()])),
    });`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(shift)}` };
}

// A judging process's end of the blocking channel.
import { readSync, writeFileSync } from "node:fs";
import { BLOCKING_CHANNEL, type BlockingMessage, type ClusterCall, type ClusterResult } from "./protocol.js";

const NEWLINE = 10;
const chunk = Buffer.alloc(64 * 1024);
let serial = 0;

/** It starts with a newline too, since a rule that was interrupted may have left half a line. */
export function tell(message: BlockingMessage): void {
  writeFileSync(BLOCKING_CHANNEL, `\n${JSON.stringify(message)}\n`);
}

function readLines(): string[] {
  const chunks: Buffer[] = [];
  do {
    const length = readSync(BLOCKING_CHANNEL, chunk);
    if (length === 0) throw new Error("the server has ended");
    chunks.push(Buffer.from(chunk.subarray(0, length)));
  } while (chunks.at(-1)?.at(-1) !== NEWLINE);
  return Buffer.concat(chunks).toString().split("\n");
}

/** Passes over the answers to calls that were interrupted. */
export function ask(call: ClusterCall): ClusterResult {
  const prefix = `${++serial} `;
  tell({ serial, call });
  for (;;) {
    const line = readLines().find((one) => one.startsWith(prefix));
    if (line !== undefined) return JSON.parse(line.slice(prefix.length));
  }
}

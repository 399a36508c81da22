import { MessageChannel } from "node:worker_threads";

/** Smaller buffers would take longer to free than to collect. */
const WORTH_FREEING = 8192;

const { port1: nowhere } = new MessageChannel();
nowhere.close();

/**
 * Frees the memory of buffers at once, by sending it to a closed port. They are empty afterwards.
 * The server makes little other garbage under large reviews, so V8 would free them only in major collections,
 * and those took a fifth of the CPU in the benchmark. A buffer that is a part of a larger one is left alone.
 */
export function free(buffers: readonly Uint8Array[]): void {
  for (const { buffer, byteLength } of buffers)
    if (byteLength >= WORTH_FREEING && byteLength === buffer.byteLength)
      nowhere.postMessage(undefined, [buffer as ArrayBuffer]);
}

import { deflateRawSync, inflateRawSync } from "node:zlib";

/** A text, unless the value nests too deep to be printed. */
export type Packed<Value> = string | { readonly value: Value };

const MAX_DICTIONARY_BYTES = 16 * 1024;

/**
 * Holds many similar JSON values in little memory, by compressing each against the first.
 * Values with the same JSON give the same text.
 */
export class Packer<Value> {
  #dictionary: Buffer | undefined;

  pack(value: Value): Packed<Value> {
    let json: string;
    try {
      json = JSON.stringify(value);
    } catch {
      return { value };
    }
    this.#dictionary ??= Buffer.from(json.slice(0, MAX_DICTIONARY_BYTES));
    // A string takes a byte a character, whereas each Buffer would keep zlib's whole chunk alive.
    return deflateRawSync(json, { dictionary: this.#dictionary, memLevel: 4, chunkSize: 2048 }).toString(
      "latin1",
    );
  }

  unpack(packed: Packed<Value>): Value {
    if (typeof packed !== "string") return packed.value;
    const options = { dictionary: this.#dictionary, chunkSize: 2048 };
    return JSON.parse(inflateRawSync(Buffer.from(packed, "latin1"), options).toString());
  }
}

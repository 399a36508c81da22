import { type Alias, isAlias, isMap, isScalar, isSeq, type Node, type Scalar, type YAMLMap } from "yaml";
import { isObject, type JsonObject, type JsonPath, valueAt } from "../../base/json/values.js";
import { quote } from "../../base/text/printing.js";
import { ManifestError } from "./manifest-error.js";
import { NOT_IN_JSON, resolvePlain } from "./scalars.js";

const MAX_ALIASED_VALUES = 1_000_000;
/** go-yaml's own limit: past 1,000 values, at most 99% may come from aliases. */
const FREE_ALIASED_VALUES = 1000;
const MAX_ALIASED_PER_WRITTEN = 100;

const TAG = "tag:yaml.org,2002:";
const TAG_TESTS: ReadonlyMap<string | undefined, (value: unknown, text: string) => boolean> = new Map([
  [
    `${TAG}int`,
    (value, text) => typeof value === "bigint" || (Number.isInteger(value) && !text.includes(".")),
  ],
  [`${TAG}float`, (value) => typeof value === "number" || typeof value === "bigint"],
  [`${TAG}bool`, (value) => typeof value === "boolean"],
  [`${TAG}null`, (value) => value === null],
]);

export const startOf = (node: unknown): number => (node as Node | null)?.range?.[0] ?? 0;

/** Turns the nodes of one document into the JSON that kubectl would send, and notes where each value was. */
export class ValueReader {
  readonly #keepsBigIntegers: boolean;
  readonly #anchors = new Map<string, { value: unknown; size: number }>();
  /**
   * For each container, the offsets of its members.
   * They are plain objects, because a `Map` for each would take far more memory.
   */
  readonly #offsets = new Map<unknown, JsonObject>();
  readonly #replacedKinds = new Map<unknown, number>();
  #written = 0;
  #aliased = 0;

  constructor(keepsBigIntegers: boolean) {
    this.#keepsBigIntegers = keepsBigIntegers;
  }

  read(node: unknown): unknown {
    if (isAlias(node)) return this.#alias(node);
    const before = this.#written++ + this.#aliased;
    let value: unknown = null;
    if (isScalar(node)) value = this.#scalar(node);
    else if (isMap(node)) value = this.#map(node);
    else if (isSeq(node)) value = this.append([], node.items);
    const anchor = (node as Scalar | null)?.anchor;
    if (anchor) this.#anchors.set(anchor, { value, size: this.#written + this.#aliased - before });
    return value;
  }

  append(list: unknown[], nodes: readonly unknown[]): unknown[] {
    const offsets = this.#offsetsOf(list);
    for (const node of nodes) offsets[list.push(this.read(node)) - 1] = startOf(node);
    return list;
  }

  /** Where the value at `path` below `root` starts or, if it is missing, its nearest parent. */
  offsetOf(root: unknown, path: JsonPath): number | undefined {
    let found: number | undefined;
    let value = root;
    for (const step of path) {
      found = (valueAt(this.#offsets.get(value), [step]) as number | undefined) ?? found;
      value = valueAt(value, [step]);
    }
    return found;
  }

  replacedKindOf(object: unknown): number | undefined {
    return this.#replacedKinds.get(object);
  }

  #offsetsOf(container: object): JsonObject {
    const offsets = this.#offsets.get(container) ?? {};
    this.#offsets.set(container, offsets);
    return offsets;
  }

  #scalar(node: Scalar): unknown {
    const text = node.source ?? "";
    if (node.tag === `${TAG}binary`) return Buffer.from(text, "base64").toString();
    if (node.tag === undefined ? node.type !== "PLAIN" : !TAG_TESTS.has(node.tag)) return text;
    if (NOT_IN_JSON.test(text))
      throw new ManifestError(startOf(node), `JSON has no ${text}; quote it if it is text`);
    const value = resolvePlain(text);
    if (TAG_TESTS.get(node.tag)?.(value, text) === false)
      throw new ManifestError(startOf(node), `${quote(text)} is no ${node.tag?.replace(TAG, "!!")}`);
    return typeof value === "bigint" && !this.#keepsBigIntegers ? Number(value) : value;
  }

  /** An alias shares its value and costs no memory. Its size is still limited, because every rule would walk each use. */
  #alias(node: Alias): unknown {
    const anchored = this.#anchors.get(node.source);
    if (anchored === undefined) {
      throw new ManifestError(
        startOf(node),
        `no anchor ${quote(node.source)} stands before this alias; quote it if it is text`,
      );
    }
    this.#aliased += anchored.size;
    const limit = Math.min(
      Math.max(FREE_ALIASED_VALUES, this.#written * MAX_ALIASED_PER_WRITTEN),
      MAX_ALIASED_VALUES,
    );
    if (this.#aliased > limit)
      throw new ManifestError(startOf(node), `aliases expand to more than ${limit} values`);
    return anchored.value;
  }

  /** As in kubectl, whatever comes later wins: a repeated key, and a merge after a key. */
  #map(node: YAMLMap): JsonObject {
    const object: JsonObject = {};
    const offsets = this.#offsetsOf(object);
    for (const { key, value } of node.items) {
      if (isScalar(key) && key.source === "<<" && key.type === "PLAIN") {
        this.#merge(object, value ?? key);
      } else {
        const name = this.#key(key, node);
        if (name === "kind" && offsets.kind !== undefined)
          this.#replacedKinds.set(object, offsets.kind as number);
        define(object, name, this.read(value));
        define(offsets, name, startOf(value ?? key));
      }
    }
    return object;
  }

  #key(key: unknown, map: YAMLMap): string {
    const name = this.read(key);
    const isFloat =
      typeof name === "number" && (!Number.isSafeInteger(name) || /[.e]/i.test((key as Scalar).source ?? ""));
    // kubectl would round such a key to a few digits, and print it with an exponent.
    if (isFloat && !/^-?[\d.]{1,6}$/.test(`${name}`))
      throw new ManifestError(startOf(key), "a key that is a long number must be in quotes");
    if (typeof name !== "object") return String(name);
    throw new ManifestError(startOf(key ?? map), "a key must be a string, a number or a boolean");
  }

  #merge(object: JsonObject, node: unknown): void {
    for (const merged of [this.read(node)].flat().reverse()) {
      if (!isObject(merged))
        throw new ManifestError(startOf(node), "<< takes a mapping or a list of mappings");
      for (const [name, value] of Object.entries(merged)) {
        define(object, name, value);
        define(this.#offsetsOf(object), name, this.offsetOf(merged, [name]) ?? startOf(node));
      }
    }
  }
}

function define(object: JsonObject, name: string, value: unknown): void {
  if (name !== "__proto__") object[name] = value;
  else Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
}

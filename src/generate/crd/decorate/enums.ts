import { isDeepStrictEqual as isEqual } from "node:util";
import { own } from "../../../base/json/values.js";
import { showValue } from "../../../base/text/printing.js";
import { listed } from "../../../base/text/words.js";
import type { Edit } from "../../../k8s/editing/edit.js";
import { allNodes, propertyNode, type SchemaNode } from "../../../k8s/structural/nodes.js";
import type { Check } from "../../../rules/checks/check.js";
import { nameOf } from "../../../rules/passes/place.js";
import { emptyIsUnset } from "../../../rules/schema/classify.js";
import { isLoop, positionOf } from "../../../rules/tree/inspect.js";
import { nodeOf, nodesDownTo, parentNode } from "./field-nodes.js";
import { refusesDefault } from "./holder.js";
import { StaysOut } from "./placement.js";
import type { VersionRecord, WrittenEnum } from "./record.js";

type Values = readonly unknown[];

/** A field that a rule gives a list of values is added to the schema if the generator dropped it. */
export function missingFieldEdits(root: SchemaNode, { allowed }: Check): Edit[] {
  const field = allowed?.field;
  if (
    field === undefined ||
    positionOf(field) !== "property" ||
    field.type.kind !== "scalar" ||
    field.type.types.length > 1
  )
    return [];
  const parent = parentNode(root, field);
  if (field.steps[0]?.name === "metadata" && !isLoop(field.root)) return [];
  if (!parent.schema.properties || propertyNode(parent, nameOf(field))) return [];
  return [
    {
      action: "set",
      path: [...parent.path, "properties", nameOf(field)],
      value: { type: field.type.types[0] },
    },
  ];
}

/** The enums of one version. An `enum` costs nothing, so it reaches where CEL cannot: into lists with no bound. */
export class Enums {
  readonly #root: SchemaNode;
  readonly #earlier: VersionRecord["enums"];
  /** By the id of the field's path. */
  readonly #wanted = new Map<string, Values>();

  constructor(root: SchemaNode, earlier: VersionRecord["enums"]) {
    this.#root = root;
    this.#earlier = earlier;
  }

  /** Whether an enum can say what the check says. One on a map's values would bind every key, and none allows `null`. */
  fits(check: Check): boolean {
    const field = check.allowed?.field;
    if (field === undefined || field.steps.some(({ type }) => type === "key")) return false;
    const nodes = nodesDownTo(this.#root, field);
    return (
      `${nodes[1]?.field}` !== "metadata" && !nodes.at(-1)?.schema.nullable && !refusesDefault(check, nodes)
    );
  }

  /** Narrows the field's enum. Gives a remark if the CRD's own refuses a value that the check allows. */
  add(check: Check): string | undefined {
    const { field, values } = check.allowed as NonNullable<Check["allowed"]>;
    const node = nodeOf(this.#root, field);
    // Where "" counts as not set, the rule allows it, so the enum must too.
    const allowed: Values = [
      ...new Set([...values, ...(emptyIsUnset(field.type, positionOf(field)) ? [""] : [])]),
    ];
    const current = this.#wanted.get(node.field.id) ?? this.#ownEnum(node);
    const narrowed = current?.filter((one) => allowed.includes(one)) ?? allowed;
    if (narrowed.length === 0) throw new StaysOut(`the CRD's enum for ${node.field} has none of the values`);
    this.#wanted.set(node.field.id, narrowed);
    const refused = values
      .filter((one) => this.#ownEnum(node)?.includes(one) === false)
      .map((one) => showValue(one));
    return refused.length === 0
      ? undefined
      : `allows ${listed(refused, "and")}, which the CRD's own enum for ${node.field} refuses`;
  }

  result(): { edits: Edit[]; written: Record<string, WrittenEnum> } {
    const edits: Edit[] = [];
    const written: Record<string, WrittenEnum> = {};
    for (const node of allNodes(this.#root)) {
      const was = this.#ownEnum(node);
      const now = this.#wanted.get(node.field.id) ?? was;
      const path = [...node.path, "enum"];
      if (now !== undefined && !isEqual(now, was)) written[this.#recordKey(node)] = { was, now };
      if (!isEqual(now, node.schema.enum ?? undefined))
        edits.push(now ? { action: "set", path, value: now } : { action: "remove", path });
    }
    return { edits, written };
  }

  /** The record names a field by its printed path, unless another field prints the same. */
  #recordKey({ field }: SchemaNode): string {
    const namesakes = [...allNodes(this.#root)].filter((other) => `${other.field}` === `${field}`);
    return namesakes.length > 1 ? field.id : `${field}`;
  }

  /** The enum as it would be had `crd decorate` never run. An enum that someone has changed since counts as the CRD's own. */
  #ownEnum({ schema, field }: SchemaNode): Values | undefined {
    const earlier = (own(this.#earlier, field.id) ?? own(this.#earlier, `${field}`)) as
      | WrittenEnum
      | undefined;
    return earlier && isEqual(earlier.now, schema.enum)
      ? earlier.was
      : ((schema.enum ?? undefined) as Values | undefined);
  }
}

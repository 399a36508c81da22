import { z } from "zod";
import { Path } from "../../k8s/field/path.js";
import { ANY, type ListShape, type Shape } from "./shape.js";

const LIST_KEY = "x-fieldgate-list-key";
const KEY_IS_REQUIRED = "x-fieldgate-key-is-required";
const EMPTY_IS_SET = "x-fieldgate-empty-is-set";

type KeyOf<Item extends z.ZodObject> = keyof Item["shape"] & string;

/** A list whose old and new items pair by one field or several, as `x-kubernetes-list-map-keys` declares. */
export function keyedList<Item extends z.ZodObject>(
  item: Item,
  key: KeyOf<Item> | readonly KeyOf<Item>[],
  ...moreKeys: readonly KeyOf<Item>[]
): z.ZodArray<Item> {
  return z.array(item).meta({ [LIST_KEY]: [key, moreKeys].flat() });
}

/** A `keyedList` whose keys the API server demands. */
export function requiredKeyList<Item extends z.ZodObject>(
  item: Item,
  key: KeyOf<Item> | readonly KeyOf<Item>[],
  ...moreKeys: readonly KeyOf<Item>[]
): z.ZodArray<Item> {
  return z.array(item).meta({ [LIST_KEY]: [key, moreKeys].flat(), [KEY_IS_REQUIRED]: true });
}

/** A field that counts as set even when it is empty, as in `emptyDir: {}`. */
export function emptyIsSet<Schema extends z.ZodType>(schema: Schema): Schema {
  return schema.meta({ [EMPTY_IS_SET]: true });
}

function metaOf(schema: z.core.$ZodType, name: string): unknown {
  return (schema as Partial<z.ZodType>).meta?.()?.[name];
}

// Schemas may come from another copy of zod, so they are told apart by their definitions.
type Definition = z.core.$ZodTypes["_zod"]["def"];

const ALLOWED =
  "use z.object, z.array, keyedList, z.record, z.unknown, z.string, z.number, z.int, z.boolean or a union of the last four";

function unsupported(path: Path, what: string, advice: string = ALLOWED): never {
  throw new Error(`rules cannot follow ${what} at ${path.toString() || "the schema's root"}: ${advice}`);
}

function isIntegerFormat(definition: object): boolean {
  return "format" in definition && ["safeint", "int32"].includes(String(definition.format));
}

/** A constraint in a schema would have no rule id, no ratcheting and no CEL form. */
function refuseConstraints(definition: Definition, path: Path): void {
  const parts = [definition, ...(definition.checks ?? []).map((check) => check._zod.def)];
  const isConstrained =
    parts.some((part) => "check" in part && !isIntegerFormat(part)) ||
    definition.type === "enum" ||
    definition.type === "literal" ||
    (definition.type === "object" && (definition.catchall?._zod.def.type ?? "unknown") !== "unknown");
  if (isConstrained) {
    unsupported(path, "a constraint", "a schema gives types only; write the constraint as a rule");
  }
}

function listShape(schema: z.core.$ZodType, item: Shape, path: Path): ListShape {
  const keys = [metaOf(schema, LIST_KEY) ?? []].flat() as string[];
  for (const key of keys) {
    if (item.kind !== "object" || item.fields.get(key)?.kind !== "scalar")
      unsupported(path, `the list key "${key}"`, "it must name a string or number field of the item");
  }
  return { kind: "list", item, keys, keysAreRequired: metaOf(schema, KEY_IS_REQUIRED) === true };
}

function plainShapeOf(schema: z.core.$ZodType, path: Path, enclosing: readonly z.core.$ZodType[]): Shape {
  const definition = (schema as z.core.$ZodTypes | undefined)?._zod?.def;
  if (definition === undefined) unsupported(path, "a value that is not a zod 4 schema");
  if (enclosing.includes(schema)) unsupported(path, "a schema that contains itself");
  refuseConstraints(definition, path);
  const inner = (member: z.core.$ZodType, at: Path): Shape => shapeOf(member, at, [...enclosing, schema]);

  switch (definition.type) {
    case "optional":
    case "nullable":
    case "readonly":
      return inner(definition.innerType, path);
    case "unknown":
      return ANY;
    case "string":
    case "boolean":
      return { kind: "scalar", types: [definition.type] };
    case "number": {
      const isInteger = isIntegerFormat(definition) || (definition.checks ?? []).length > 0;
      return { kind: "scalar", types: [isInteger ? "integer" : "number"] };
    }
    case "union": {
      const types = definition.options.flatMap((option) => {
        const shape = inner(option, path);
        return shape.kind === "scalar" ? shape.types : unsupported(path, "a union of containers");
      });
      return { kind: "scalar", types };
    }
    case "array":
      return listShape(schema, inner(definition.element, path.each()), path);
    case "record":
      inner(definition.keyType, path);
      return { kind: "map", item: inner(definition.valueType, path.each()) };
    case "object": {
      const members = Object.entries(definition.shape);
      const fields = new Map(members.map(([name, member]) => [name, inner(member, path.child(name))]));
      return { kind: "object", fields };
    }
    default:
      return unsupported(path, `a schema of type "${definition.type}"`);
  }
}

/** Throws for a schema that says more than types. */
export function shapeOf(
  schema: z.core.$ZodType,
  path: Path = Path.root,
  enclosing: readonly z.core.$ZodType[] = [],
): Shape {
  const shape = plainShapeOf(schema, path, enclosing);
  return metaOf(schema, EMPTY_IS_SET) ? { ...shape, emptyIsSet: true } : shape;
}

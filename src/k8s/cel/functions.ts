import { groupedBy } from "../../base/distinct.js";
import { ADDRESSES } from "./addresses.js";
import { AMOUNTS } from "./amounts.js";
import { COLLECTIONS } from "./collections.js";
import { callLibrary, hasFunction } from "./library.js";
import { TEXTS } from "./texts.js";
import { CannotRun, fail, Opaque, typeOf, type Value } from "./values.js";

const OWN = groupedBy([...COLLECTIONS, ...TEXTS, ...ADDRESSES, ...AMOUNTS], ({ name }) => name);

/** A rule's types were checked with its CRD. So only these can be a surprise, from an int-or-string or a nullable field. */
const DYNAMIC: readonly string[] = ["string", "int", "null"];

export const isFunction = (name: string): boolean => OWN.has(name) || hasFunction(name);

/** A method's name starts with a dot. Our own overloads come before the library's. */
export function functionCalled(name: string): (args: readonly Value[]) => Value {
  if (!isFunction(name)) throw new CannotRun(`it uses the function ${name.replace(/^\./, "")}`);
  const overloads = OWN.get(name) ?? [];
  return (args) => {
    const given = args.map(typeOf);
    const own = overloads.find(
      ({ types }) =>
        types.length === args.length && types.every((type, at) => type === "any" || type === given[at]),
    );
    if (own)
      return own.run(
        ...(args.map((arg, at) =>
          arg instanceof Opaque && own.types[at] !== "any" ? arg.content : arg,
        ) as never[]),
      );
    const result = callLibrary(name, args);
    if (result !== undefined) return result;
    // The sum of an empty list is an int here, where the API server knows the list's type.
    const mayBeEmptySum = args.includes(0n) && given.some((type) => type === "double" || type === "other");
    if (given.some((type) => DYNAMIC.includes(type)) && !mayBeEmptySum) fail("no such overload");
    throw new CannotRun(`it calls ${name.replace(/^\./, "")} on ${given.join(" and ")}`);
  };
}

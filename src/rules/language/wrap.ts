import type { Expression, Selector } from "../expression/expression.js";
import { isSelector, propertyOf } from "../expression/selector.js";
import { hasOnly, typeName } from "../expression/type.js";
import { old } from "../operators/change.js";
import { BOOLEAN } from "../schema/shape.js";
import { refuseMore } from "./arguments.js";
import { methodsOf } from "./methods.js";
import { deferErrors } from "./mistake.js";
import { EXPRESSION } from "./types.js";

/** Takes a step into a field, or into the old value of one. */
export function stepInto(container: Expression, step: (field: Selector) => Selector): Expression {
  if (isSelector(container)) return step(container);
  const [inner] = container.operands;
  if (inner !== undefined && container.isOld) return old(stepInto(inner, step));
  // What is absent and what is empty have the same members: none.
  if (container.collection !== undefined) return stepInto(container.collection, step);
  throw new Error(`${container.source} is not a field`);
}

function adviceOn({ type, source }: Expression, name: string): string {
  if (name === "length") return "; use size()";
  if (type.kind === "map") return `; for a key, write entry(${source}, "${name}")`;
  return type.kind === "list" ? "; for its items, use each(), some(), every() or count()" : "";
}

function memberOf(target: Expression, name: string): unknown {
  const { type, source } = target;
  if (type.kind === "object") {
    const field = stepInto(target, (parent) => propertyOf(parent, name));
    if (hasOnly(field.type, "boolean")) field.declaration?.unused.add(field);
    return wrap(field);
  }
  const methods = methodsOf(type);
  const method = Object.hasOwn(methods, name) ? methods[name] : undefined;
  if (method === undefined) {
    throw new Error(`${source} is ${typeName(type)}, and has no ${name}${adviceOn(target, name)}`);
  }
  return (...given: unknown[]): unknown =>
    deferErrors(() => {
      const usedBy = `${source}.${name}()`;
      refuseMore(given.slice(Number(method.takesArgument)), usedBy);
      target.declaration?.unused.delete(target);
      return wrap(method.build({ target, argument: given[0], usedBy, wrap }));
    });
}

/** An expression as authors see it. It is a proxy, so that what plain JavaScript gets wrong fails at load. */
export function wrap<Wrapped>(expression: Expression): Wrapped {
  if (expression.type === BOOLEAN && expression.operands.length > 0)
    expression.declaration?.unused.add(expression);
  const refuse = (): never => {
    throw new Error(
      `${expression.source} has no value at load, so JavaScript's operators do not work on it: use its methods`,
    );
  };
  return new Proxy({} as Wrapped & object, {
    get(_, name): unknown {
      if (typeof name === "string") return deferErrors(() => memberOf(expression, name));
      return name === EXPRESSION ? expression : name === Symbol.toPrimitive ? refuse : undefined;
    },
  });
}

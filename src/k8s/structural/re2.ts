import { createRequire } from "node:module";

export interface Pattern {
  test(text: string): boolean;
  /** ajv tells patterns apart by this. */
  toString(): string;
}

/** Compiles a pattern with RE2, which has Go's syntax and takes time linear in the text. */
export function re2(source: string): Pattern {
  const { RE2JS } = createRequire(import.meta.url)("re2js") as typeof import("re2js");
  const compiled = RE2JS.compile(source);
  return { test: (text) => compiled.test(text), toString: () => source };
}

/** Compiles one of our own patterns on first use, since few CRDs need it. */
export function lazyRe2(source: string): (text: string) => boolean {
  let pattern: Pattern | undefined;
  return (text) => {
    pattern ??= re2(source);
    return pattern.test(text);
  };
}

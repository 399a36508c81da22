import { createRequire } from "node:module";

export interface Pattern {
  test(text: string): boolean;
  /** Every match, as Go finds them: an empty one right after another does not count. */
  findAll(text: string): string[];
  /** ajv tells patterns apart by this. */
  toString(): string;
}

/** Compiles a pattern with RE2, which has Go's syntax and takes time linear in the text. */
export function re2(source: string): Pattern {
  const { RE2JS } = createRequire(import.meta.url)("re2js") as typeof import("re2js");
  const compiled = RE2JS.compile(source);
  function findAll(text: string): string[] {
    const [matcher, found] = [compiled.matcher(text), [] as string[]];
    for (let end = -1; matcher.find(); end = matcher.end())
      if (matcher.end() > end) found.push(matcher.group() ?? "");
    return found;
  }
  return { test: (text) => compiled.test(text), findAll, toString: () => source };
}

/** Compiles one of our own patterns on first use, since few CRDs need it. */
export function lazyRe2(source: string): (text: string) => boolean {
  let pattern: Pattern | undefined;
  return (text) => {
    pattern ??= re2(source);
    return pattern.test(text);
  };
}

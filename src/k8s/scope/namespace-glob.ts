// A namespace's name in which `*` stands for any characters, as in `team-*`.

const MAX_NAME_LENGTH = 63;

export const isGlob = (name: string): boolean => name.includes("*");

/** A pattern that means the same in JavaScript and in RE2. A name has no other special character. */
export function patternOf(globs: readonly string[]): string {
  return `^(${globs.map((glob) => glob.replace(/\*+/g, ".*")).join("|")})$`;
}

export function matchesSome(globs: readonly string[], name: string): boolean {
  if (!globs.some(isGlob)) return globs.includes(name);
  return name.length <= MAX_NAME_LENGTH && new RegExp(patternOf(globs)).test(name);
}

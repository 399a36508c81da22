type Identifier = bigint | string;

export interface Semver {
  /** Major, minor and patch. */
  readonly numbers: readonly bigint[];
  readonly preRelease: readonly Identifier[];
}

const SYNTAX = /^v?(\d+\.\d+\.\d+)(?:-([-\dA-Za-z.]+))?(?:\+([-\dA-Za-z.]+))?$/;

/** Kubernetes keeps each number in 64 bits. */
function identifierOf(text: string): Identifier | undefined {
  if (/\D/.test(text)) return text;
  return /^(0|[1-9]\d{0,19})$/.test(text) && BigInt(text) < 2n ** 64n ? BigInt(text) : undefined;
}

/** What CEL's `isSemver` accepts, with or without a leading `v`. */
export function parseSemver(text: string): Semver | undefined {
  const [, core, preRelease, build] = SYNTAX.exec(text) ?? [];
  if (core === undefined || build?.split(".").includes("")) return undefined;
  const numbers = core.split(".").map(identifierOf);
  const identifiers = preRelease?.split(".").map(identifierOf) ?? [];
  if (numbers.includes(undefined) || identifiers.includes(undefined)) return undefined;
  return { numbers: numbers as bigint[], preRelease: identifiers as Identifier[] };
}

function compareIdentifiers(a: readonly Identifier[], b: readonly Identifier[]): number {
  const at = a.findIndex((one, index) => one !== b[index]);
  const [first, second] = [a[at], b[at]];
  if (first === undefined || second === undefined) return a.length - b.length;
  if (typeof first !== typeof second) return typeof first === "bigint" ? -1 : 1;
  return first < second ? -1 : 1;
}

export function compareSemvers(a: Semver, b: Semver): number {
  return (
    compareIdentifiers(a.numbers, b.numbers) ||
    // A release comes after its own pre-releases.
    Math.sign(b.preRelease.length) - Math.sign(a.preRelease.length) ||
    compareIdentifiers(a.preRelease, b.preRelease)
  );
}

// The globs of names and images, as patterns that mean the same here and in a policy.
import { memoized } from "../../base/memoized.js";
import { isGlob } from "../../k8s/scope/namespace-glob.js";
import { patternFrom } from "../../rules/operators/pattern.js";

const escaped = (glob: string, star: string): string =>
  glob.replace(/[\\^$.|?+()[\]{}]/g, "\\$&").replace(/\*+/g, star);

/**
 * A `*` in an image's host or in its tag stays within it. Otherwise `*.corp.io/app` would match `evil.io/x.corp.io/app`,
 * and `app:*` would match `app:5000/evil`.
 */
function imagePattern(glob: string): string {
  const [, host = "", path = "", tag = ""] = /^([^/]*\/)?(.*?)(:[^/]*)?$/.exec(glob) ?? [];
  return escaped(host, "[^/]*") + escaped(path, ".*") + escaped(tag, "[^/]*");
}

export function patternOfGlobs(globs: readonly string[], areImages: boolean): string {
  return `^(${globs.map((glob) => (areImages ? imagePattern(glob) : escaped(glob, ".*"))).join("|")})$`;
}

type Test = (globs: readonly string[], text: string) => boolean;

/** RE2 takes linear time, however long a text the requester sends. */
function globTest(areImages: boolean): Test {
  const testOf = memoized((globs: readonly string[]): ((text: string) => boolean) => {
    if (!globs.some(isGlob)) return (text) => globs.includes(text);
    const [pattern, starts] = [
      patternFrom(patternOfGlobs(globs, areImages)),
      globs.map((glob) => glob.split("*")[0] as string),
    ];
    return (text) => starts.some((start) => text.startsWith(start)) && pattern?.test(text) === true;
  });
  return (globs, text) => testOf(globs)(text);
}

export const matchesName: Test = globTest(false);
export const matchesImage: Test = globTest(true);

import { isAbsolute, relative, resolve, sep } from "node:path";
import picomatch from "picomatch";

/** Tells whether a path is excluded. `root` is the folder that the user named. */
export type IsExcluded = (path: string, root: string) => boolean;

/** A glob is tried from the working folder and from the named one. With no slash, it means that name at any depth. */
export function exclusionsOf(globs: readonly string[]): IsExcluded {
  const patterns = globs.flatMap((given) => {
    const glob = given.replace(/\/+$/, "");
    const anchored = glob.includes("/") ? glob : `**/${glob}`;
    return [anchored, `${anchored}/**`];
  });
  const hasAbsolute = globs.some((glob) => isAbsolute(glob));
  const matches = picomatch(patterns, { dot: true, nonegate: true });
  return (path, root) =>
    [...(hasAbsolute ? [resolve(path)] : []), relative("", path), relative(root, path)].some(
      (one) => one !== "" && matches(one.replaceAll(sep, "/")),
    );
}

import { exec } from "node:child_process";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

/** Packs the running package as a tarball. It is on no registry, and npm does not tell a package where it came from. */
export async function packSelf(root: string): Promise<{ readonly name: string; readonly bytes: Buffer }> {
  // The copy has no scripts, since `npm pack` would run the build.
  const {
    scripts: _,
    devDependencies: __,
    ...manifest
  } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
  const copy = await mkdtemp(join(tmpdir(), "fieldgate-"));
  try {
    for (const path of [...manifest.files, "README.md"])
      await cp(join(root, path), join(copy, path), { recursive: true });
    await writeFile(join(copy, "package.json"), JSON.stringify(manifest, null, 2));
    await promisify(exec)("npm pack --silent --pack-destination .", { cwd: copy });
    const name = `${manifest.name}-${manifest.version}.tgz`;
    return { name, bytes: await readFile(join(copy, name)) };
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}

import { join } from "node:path";

/** The path of something that `scripts/test-kubelet.sh` has made while there was a network. */
export function prepared(name) {
  const folder = process.env.KUBELET_TEST_DIR;
  if (!folder) throw new Error("the guest and the images are missing. Run: npm run test:kubelet");
  return join(folder, name);
}

import { jsonPathOf, type Path } from "./path.js";

/** `kubectl apply` copies the whole Secret into this annotation. */
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** Whether the value at this path of a Secret may hold its data. */
export function isSecretPath(path: Path): boolean {
  const [top, second = "annotations", key = "*"] = jsonPathOf(path);
  if (top === undefined || top === "data" || top === "stringData") return true;
  return top === "metadata" && second === "annotations" && (key === "*" || key === LAST_APPLIED);
}

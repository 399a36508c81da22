import { stringify } from "yaml";

/** `compat` quotes what kubectl's YAML 1.1 would read as a boolean or a number, such as `no` and `on`. */
export const YAML_STYLE = { compat: "yaml-1.1", lineWidth: 0, aliasDuplicateObjects: false } as const;

export function printManifests(objects: readonly object[]): string {
  return objects.map((object) => stringify(object, YAML_STYLE)).join("---\n");
}

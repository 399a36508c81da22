import { type ScalarTag, stringify, type Tags } from "yaml";
import { stringTag } from "yaml/util";
import { terminalSafeJson } from "../../base/text/printing.js";

/**
 * For text in double quotes. kubectl reads some control characters as line ends, and refuses others, although
 * JSON and the YAML library write them as they are.
 */
export function escapeControls(text: string): string {
  return terminalSafeJson(text).replace(
    /[\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16)}`,
  );
}

const escapingStringTag: ScalarTag = {
  ...stringTag,
  stringify(item, ...rest): string {
    const json = JSON.stringify(String(item.value));
    const escaped = escapeControls(json);
    return escaped === json ? (stringTag.stringify?.(item, ...rest) ?? json) : escaped;
  },
};

export function withEscapes(tags: Tags): Tags {
  return tags.map((tag) => (tag === stringTag ? escapingStringTag : tag));
}

/** `compat` quotes what kubectl's YAML 1.1 would read as a boolean or a number, such as `no` and `on`. */
export const YAML_STYLE = {
  compat: "yaml-1.1",
  lineWidth: 0,
  aliasDuplicateObjects: false,
  customTags: withEscapes as (tags: Tags) => Tags,
} as const;

export function printManifests(objects: readonly object[]): string {
  return objects.map((object) => stringify(object, YAML_STYLE)).join("---\n");
}

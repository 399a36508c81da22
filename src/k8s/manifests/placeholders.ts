// Text that another tool should have replaced before it got here.
import { printable, shorten } from "../../base/text/printing.js";

const PLACEHOLDERS: readonly (readonly [RegExp, string])[] = [
  [/\$\{[^}\n]{1,80}\}|\$\([A-Za-z_]\w{0,80}\)/, "looks like a variable that has not been substituted"],
  [
    /\{\{[^\n]{0,200}?(?:\}\}|$)|\{%[^\n]{0,200}?%\}/m,
    "looks like an unrendered Helm template, or another tool's; render templates first",
  ],
  [/ENC\[AES256_GCM,/, "looks like a value that SOPS has encrypted; decrypt the file first"],
];

/**
 * Returns an ending for a message, such as `; ${CIDR} looks like a variable...`, or `""` if the text has no
 * placeholder.
 */
export function placeholderHint(text: string): string {
  for (const [pattern, looks] of PLACEHOLDERS) {
    const [found] = pattern.exec(text) ?? [];
    if (found !== undefined) return `; ${printable(shorten(found.replace(/,$/, ",...]"), 60))} ${looks}`;
  }
  return "";
}

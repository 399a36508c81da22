import { relative } from "node:path";
import { counted, shellWord } from "../../base/text/words.js";
import type { Role } from "./roles.js";

const SORTS = {
  patch: { noun: ["kustomize patch", "kustomize patches"], render: "kubectl kustomize" },
  template: { noun: ["Helm template", "Helm templates"], render: "helm template" },
} as const;

/** The patches and templates that a command skipped. */
export class PassedOver {
  readonly owners: Readonly<Record<keyof typeof SORTS, string[]>> = { patch: [], template: [] };

  add({ is, owner }: Extract<Role, { owner: string }>): void {
    this.owners[is].push(owner);
  }

  /** One line for the patches and one for the templates, each with the command that renders and checks them. */
  advice(): string[] {
    return (["patch", "template"] as const).flatMap((sort) => {
      const [{ noun, render }, all] = [SORTS[sort], this.owners[sort]];
      const [first, ...others] = new Set(all);
      if (first === undefined) return [];
      const folder = relative("", first);
      // The path must start with a dot, or Helm would take `a/b` for a chart in a repository.
      const command = `${render} ${shellWord(folder.startsWith(".") ? folder : `./${folder}`)} | fieldgate check -`;
      const more = others.length > 0 ? `, and the same for ${counted(others.length, "more folder")}` : "";
      return `${all.length} ${noun[Number(all.length > 1)]}; to judge the result, run \`${command}\` with your flags${more}`;
    });
  }
}

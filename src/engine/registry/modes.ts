import { InputError } from "../../base/text/input-error.js";
import { quote } from "../../base/text/printing.js";
import { qualifiedKind } from "../../k8s/field/status.js";
import type { KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { FIELD_TYPE, type Rule } from "../../rules/checks/rule.js";

/** Weakest first. */
const MODES = ["off", "audit", "warn", "deny"] as const;

/** `audit` comes from an override alone. */
const SETTABLE: readonly Mode[] = ["deny", "warn", "off"];

export type Mode = (typeof MODES)[number];

export function strongest(modes: readonly Mode[]): Mode {
  return MODES.findLast((mode) => modes.includes(mode)) ?? "off";
}

export const strictnessOf = (mode: Mode): number => MODES.indexOf(mode);

export function weakest(a: Mode, b: Mode): Mode {
  return strictnessOf(a) < strictnessOf(b) ? a : b;
}

function unknown(setting: string, what: string, name: string, known: readonly string[]): InputError {
  const choices = [...new Set(known)].join(", ");
  return new InputError(
    `--mode ${quote(setting)}: there is no ${what} ${quote(name)}; use one of ${choices}`,
  );
}

export type NamedKind = Pick<KindName, "group" | "kind">;

/** A kind, and the ids of one validator's rules. */
interface KindRules extends NamedKind {
  readonly ids: readonly string[];
}

/** A key for the kind that is unambiguous even where a core kind shares its name with a kind of another group. */
function keyOf({ group, kind }: NamedKind): string {
  return `${kind}.${group}`;
}

/** Whether `name`, as a user writes it, means the kind. */
export function isNamed(kind: NamedKind, name: string): boolean {
  return (
    name === "*" || [kind.kind, qualifiedKind(kind)].some((one) => one.toLowerCase() === name.toLowerCase())
  );
}

function targetsOf(setting: string, target: string, kinds: readonly KindRules[]): string[] {
  const [kindName = "", ...rest] = target.split("/");
  const named = kinds.filter((kind) => isNamed(kind, kindName));
  if (named.length === 0)
    throw unknown(
      setting,
      "kind",
      kindName,
      kinds.map(({ kind }) => kind),
    );
  if (rest.length === 0) return kindName === "*" ? [""] : named.map(keyOf);

  const rule = rest.join("/");
  const ids = [...named.flatMap((kind) => kind.ids), FIELD_TYPE];
  if (!ids.includes(rule)) throw unknown(setting, "rule", rule, ids);
  return kindName === "*" ? [`*/${rule}`] : named.map((kind) => `${keyOf(kind)}/${rule}`);
}

/** Settings of the form `[KIND[/RULE]=]deny|warn|off`, where `KIND` may be `*`. The most specific wins; among equals, the last. */
export class Modes {
  readonly #byTarget = new Map<string, Mode>();

  constructor(settings: readonly string[], kinds: readonly KindRules[]) {
    for (const setting of settings) {
      const equals = setting.lastIndexOf("=");
      const word = setting.slice(equals + 1);
      const mode = SETTABLE.find((one) => one === word);
      if (mode === undefined) throw unknown(setting, "mode", word, SETTABLE);
      const targets = equals < 0 ? [""] : targetsOf(setting, setting.slice(0, equals), kinds);
      for (const target of targets) this.#byTarget.set(target, mode);
    }
  }

  /** A `warning()` rule denies only when a setting names the rule itself. */
  ofRule(kind: NamedKind, id: string, { severity }: Rule): Mode {
    return this.named(kind, id) ?? weakest(this.ofKind(kind), severity);
  }

  ofKind(kind: NamedKind): Mode {
    return this.#byTarget.get(keyOf(kind)) ?? this.#byTarget.get("") ?? "deny";
  }

  /** The mode that a setting gives the rule by its id. */
  named(kind: NamedKind, id: string): Mode | undefined {
    return this.#byTarget.get(`${keyOf(kind)}/${id}`) ?? this.#byTarget.get(`*/${id}`);
  }
}

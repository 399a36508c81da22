import { qualifiedKind } from "../field/status.js";
import { FIELD_TYPE, type Rule } from "../rules/rule.js";
import { InputError } from "../text/input-error.js";
import { quote } from "../text/printing.js";
import type { Validator } from "../validator/define.js";

/** Weakest first. */
const MODES = ["off", "warn", "deny"] as const;

export type Mode = (typeof MODES)[number];

export function strongest(modes: readonly Mode[]): Mode {
  return MODES.findLast((mode) => modes.includes(mode)) ?? "off";
}

function weakest(a: Mode, b: Mode): Mode {
  return MODES.indexOf(a) < MODES.indexOf(b) ? a : b;
}

function unknown(setting: string, what: string, name: string, known: readonly string[]): InputError {
  const choices = [...new Set(known)].join(", ");
  return new InputError(
    `--mode ${quote(setting)}: there is no ${what} ${quote(name)}; use one of ${choices}`,
  );
}

/** Unambiguous, even where a core kind shares its name with a kind of another group. */
function keyOf({ group, kind }: Validator): string {
  return `${kind}.${group}`;
}

function targetsOf(setting: string, target: string, validators: readonly Validator[]): string[] {
  const [kindName = "", ...rest] = target.split("/");
  const named = validators.filter((validator) =>
    [validator.kind, qualifiedKind(validator)].some((name) => name.toLowerCase() === kindName.toLowerCase()),
  );
  if (named.length === 0)
    throw unknown(
      setting,
      "kind",
      kindName,
      validators.map(({ kind }) => kind),
    );
  if (rest.length === 0) return named.map(keyOf);

  const rule = rest.join("/");
  const ids = [...named.flatMap(({ rules }) => [...rules.keys()]), FIELD_TYPE];
  if (!ids.includes(rule)) throw unknown(setting, "rule", rule, ids);
  return named.map((validator) => `${keyOf(validator)}/${rule}`);
}

/** Settings of the form `[KIND[/RULE]=]deny|warn|off`. The most specific wins; among equals, the last. */
export class Modes {
  readonly #byTarget = new Map<string, Mode>();

  constructor(settings: readonly string[], validators: readonly Validator[]) {
    for (const setting of settings) {
      const equals = setting.lastIndexOf("=");
      const word = setting.slice(equals + 1);
      const mode = MODES.find((one) => one === word);
      if (mode === undefined) throw unknown(setting, "mode", word, MODES.toReversed());
      const targets = equals < 0 ? [""] : targetsOf(setting, setting.slice(0, equals), validators);
      for (const target of targets) this.#byTarget.set(target, mode);
    }
  }

  /** A warning rule denies only when it is named. */
  ofRule(validator: Validator, id: string, rule: Rule): Mode {
    return this.#resolve(validator, id, rule.severity);
  }

  /** Unless it is named, a wrong type counts no more than the rules that it keeps from running. */
  ofFieldType(validator: Validator, ruleModes: readonly Mode[]): Mode {
    return this.#resolve(validator, FIELD_TYPE, strongest(ruleModes));
  }

  #resolve(validator: Validator, id: string, ceiling: Mode): Mode {
    const general = this.#byTarget.get(keyOf(validator)) ?? this.#byTarget.get("") ?? "deny";
    return this.#byTarget.get(`${keyOf(validator)}/${id}`) ?? weakest(general, ceiling);
  }
}

import { delimiter } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { isDnsLabel, isDnsSubdomain } from "../base/formats/dns-name.js";
import type { DenyCode } from "../k8s/field/status.js";
import { KNOWN_MINOR, type Minor } from "../k8s/versions.js";

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 } as const;
const MAX_DURATION_MS = 3650 * UNIT_MS.d;

export type Parser<T> = (text: string) => T;

export function integer(min: number, max: number): Parser<number> {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** Makes a parser that returns milliseconds. A number with no unit is seconds. */
export function duration(min: string, max?: string): Parser<number> {
  const parse = (text: string): number => {
    const [, amount, unit] = /^(\d+(?:\.\d+)?)([smhd])?$/.exec(text) ?? [];
    return Math.round(Number(amount) * UNIT_MS[(unit ?? "s") as keyof typeof UNIT_MS]);
  };
  return (text) => {
    const ms = parse(text);
    if (ms >= parse(min) && ms <= (max ? parse(max) : MAX_DURATION_MS)) return ms;
    throw new InvalidArgumentError(
      `Give a duration from ${min} to ${max ?? "3650d"}: a number, then s, m, h or d.`,
    );
  };
}

export function namespaceName(text: string): string {
  if (isDnsLabel(text)) return text;
  throw new InvalidArgumentError('Give a name of at most 63 of a-z, 0-9 and "-".');
}

export function objectName(text: string): string {
  if (isDnsSubdomain(text)) return text;
  throw new InvalidArgumentError('Give a name of a-z, 0-9, "-" and ".".');
}

/** Makes an option that may be given many times. */
export function repeatable(
  flags: string,
  description: string,
  parse: Parser<readonly string[]> = (text) => [text],
): Option {
  return new Option(flags, `${description}; repeatable`)
    .argParser((text: string, earlier: readonly string[]) => [...earlier, ...parse(text)])
    .default([], "none");
}

/** Lets an option be set by the variable `FIELDGATE_` plus its name. The flag wins over the variable. */
export function withVariable(option: Option): Option {
  return option.env(`FIELDGATE_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

const splitAt =
  (separator: string): Parser<string[]> =>
  (text) =>
    text.split(separator).map((part) => part.trim());

export function validatorsOption(): Option {
  return withVariable(
    repeatable(
      "--validators <module>",
      "also load the validators that a file, a package or a pack exports",
      splitAt(delimiter),
    ),
  );
}

export function excludeOption(): Option {
  return repeatable("--exclude <glob>", "leave out these files or folders", (text) => {
    if (text === "") throw new InvalidArgumentError("Give a glob, such as 'charts/**'.");
    return [text];
  });
}

export function modeOption(): Option {
  return withVariable(
    repeatable(
      "--mode <setting>",
      "[KIND[/RULE]=]deny|warn|off, where KIND may be * and the most specific wins",
      splitAt(","),
    ),
  );
}

export function denyCodeOption(): Option {
  const parse = (text: string): DenyCode => {
    if (text === "403" || text === "422") return Number(text) as DenyCode;
    throw new InvalidArgumentError("Give 422 or 403.");
  };
  const description = "the status of a denial: 422, or 403 where force-apply would recreate a refused object";
  return withVariable(new Option("--deny-code <code>", description).argParser(parse).default(422));
}

export function builtInOption(): Option {
  return withVariable(new Option("--no-built-in", "leave the five built-in kinds out"));
}

/** The flags that choose the rules in force. */
export function addRuleOptions(command: Command): Command {
  const overrides = repeatable("--overrides <path>", "files or folders of RuleOverrides", splitAt(delimiter));
  return command
    .addOption(modeOption())
    .addOption(withVariable(overrides))
    .addOption(validatorsOption())
    .addOption(builtInOption());
}

export function watchOverridesOption(): Option {
  return withVariable(new Option("--watch-overrides", "the server follows the cluster's RuleOverrides"));
}

export function probePortOption(): Option {
  return new Option("--probe-port <port>", "the HTTP port for /healthz, /readyz and /metrics")
    .argParser(integer(0, 65535))
    .default(8081);
}

export function logLevelOption(description: string): Option {
  return new Option("--log-level <level>", description)
    .choices(["info", "warn", "error", "silent"])
    .default("info");
}

function minorOf(text: string): Minor {
  const [, minor] = /^v?1\.(\d\d)(\.\d+([-+].*)?)?$/.exec(text) ?? [];
  if (minor !== undefined) return Number(minor);
  throw new InvalidArgumentError(`Give a version such as 1.${KNOWN_MINOR}.`);
}

export function kubernetesVersionOption(description: string): Option {
  return new Option("--kubernetes-version <version>", description)
    .argParser(minorOf)
    .default(KNOWN_MINOR, `1.${KNOWN_MINOR}`);
}

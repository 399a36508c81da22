// Loads a module for its author, who is told of all that may not mean what it seems to.
import { readFileSync } from "node:fs";
import { InputError } from "../../base/text/input-error.js";
import { messageOf } from "../../base/text/printing.js";
import type { Definition } from "../../rules/validator/definition.js";
import { isValidator } from "../../rules/validator/validator.js";
import type { Habit, Habits } from "../habits/find.js";
import { loadModule, type RuleModule } from "./load.js";
import { UnfinishedLoad } from "./patience.js";
import { BUNDLE_EXPORT, isFile } from "./specifiers.js";

export interface LoadWarning {
  /** A module, or a file and a line. */
  readonly subject: string;
  readonly message: string;
}

/** A package is not the author's to change, and a bundle was examined when it was made. */
async function habitsOf({ specifier }: RuleModule): Promise<Habits> {
  if (!isFile(specifier) || readFileSync(specifier, "utf8").includes(BUNDLE_EXPORT)) return { habits: [] };
  try {
    return await (await import("../habits/find.js")).findHabits(specifier);
  } catch (error) {
    return { habits: [], failure: messageOf(error) };
  }
}

const textOf = (habits: readonly Habit[]): string =>
  habits.map(({ subject, message }) => `${subject}: ${message}`).join("; ");

export async function examineModule(
  module: RuleModule,
  warn: (warning: LoadWarning) => void,
): Promise<Definition[]> {
  const subject = module.specifier;
  const loaded = await loadModule(module).catch(async (error: unknown) => {
    // A habit is often the cause, and has a line.
    const { habits } =
      (error as Error).cause instanceof UnfinishedLoad ? { habits: [] } : await habitsOf(module);
    throw habits.length === 0 ? error : new InputError(`${messageOf(error)}. See ${textOf(habits)}`);
  });
  const { habits, failure } = await habitsOf(module);
  const certain = habits.filter(({ isCertain }) => isCertain);
  if (certain.length > 0) throw new InputError(textOf(certain));
  for (const habit of habits) warn({ subject: habit.subject, message: habit.message });
  if (failure !== undefined)
    warn({ subject, message: `it could not be searched for JavaScript's operators on fields: ${failure}` });
  for (const message of new Set(loaded.filter(isValidator).flatMap(({ notices }) => notices)))
    warn({ subject, message });
  return loaded;
}

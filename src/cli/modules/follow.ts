import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../base/text/printing.js";
import { locateModule, namingModuleInErrors, type RuleModule } from "./load.js";
import { tryInThread } from "./patience.js";

/** Polled, because editors replace a file in many ways that a watch does not follow. */
const POLL_MS = 300;

function stampOf(file: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(file);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return "";
  }
}

/** Modules that are compiled again when one of their files changes. */
export class FollowedModules {
  readonly #specifiers: readonly string[];
  readonly #stamps = new Map<string, string>();
  #last = "";

  constructor(specifiers: readonly string[]) {
    this.#specifiers = specifiers;
  }

  /** Returns `undefined` if the compiled code has not changed since the last call. */
  async compile(): Promise<RuleModule[] | undefined> {
    const modules: RuleModule[] = [];
    for (const specifier of this.#specifiers)
      modules.push(await locateModule(specifier, (file) => this.#stamps.set(file, stampOf(file))));
    const [last, now] = [this.#last, JSON.stringify(modules)];
    this.#last = now;
    return now === last ? undefined : modules;
  }

  /** Calls `use` after each change, and never returns. A fault, including one that `use` throws, is reported once. */
  async follow(
    use: (modules: RuleModule[]) => Promise<void>,
    onFault: (fault: string) => void,
  ): Promise<void> {
    let fault: string | undefined;
    for (;;) {
      await sleep(POLL_MS);
      // After a fault, retry even if no known file changed, because the fix may be a new file or package.
      if (fault === undefined && [...this.#stamps].every(([file, stamp]) => stampOf(file) === stamp))
        continue;
      try {
        await this.#reload(use);
        fault = undefined;
      } catch (error) {
        if (messageOf(error) !== fault) onFault(messageOf(error));
        fault = messageOf(error);
      }
    }
  }

  async #reload(use: (modules: RuleModule[]) => Promise<void>): Promise<void> {
    for (const file of this.#stamps.keys()) this.#stamps.set(file, stampOf(file));
    const modules = await this.compile().catch((error: unknown) => {
      // Forget the last good code, so that undoing the mistake is reported as a reload.
      this.#last = "";
      throw error;
    });
    if (modules === undefined) return;
    for (const { specifier, url } of modules) await namingModuleInErrors(specifier, () => tryInThread(url));
    await use(modules);
  }
}

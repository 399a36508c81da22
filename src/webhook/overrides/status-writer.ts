import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { type JsonObject, listAt, textAt, valueAt } from "../../base/json/values.js";
import { shorten } from "../../base/text/printing.js";
import { resourceName } from "../../engine/lookups/bound-lookup.js";
import { errorsText, type Reading } from "../../engine/overrides/override.js";
import { OVERRIDE_API_VERSION, RULE_OVERRIDE } from "../../engine/overrides/rule-override.js";
import { type ApiClient, hasCode } from "../../k8s/cluster/api-client.js";
import { failureText, RecurringFault } from "../../k8s/cluster/faults.js";

const POLL_MS = 200;
const RETRY_MS = 2000;
/** How long a replica lets another's verdict stand, the first time. It doubles each time. */
const PATIENCE_MS = 60_000;
const MAX_MESSAGE_LENGTH = 4096;

interface Condition {
  readonly type: "Accepted";
  readonly status: "True" | "False";
  readonly reason: string;
  readonly message: string;
  readonly observedGeneration: unknown;
}

/** What a replica remembers of one generation of an override, once the status has agreed with it. */
interface Turn {
  patienceMs: number;
  differsSince?: number | undefined;
}

function conditionOf(object: JsonObject, reading: Reading): Condition {
  const common = {
    type: "Accepted",
    observedGeneration: valueAt(object, ["metadata", "generation"]),
  } as const;
  return "errors" in reading
    ? {
        ...common,
        status: "False",
        reason: "Invalid",
        message: shorten(errorsText(reading.errors), MAX_MESSAGE_LENGTH),
      }
    : { ...common, status: "True", reason: "Valid", message: "" };
}

const storedCondition = (object: JsonObject): unknown =>
  listAt(object, ["status", "conditions"]).find((one) => textAt(one, ["type"]) === "Accepted");

const turnId = (object: JsonObject): string =>
  `${["uid", "generation"].map((name) => valueAt(object, ["metadata", name]))}`;

/**
 * Writes the condition `Accepted` where it is missing or wrong. During an upgrade, replicas with different rules may
 * disagree. Each then has its say once, and waits ever longer before it has it again.
 */
export class StatusWriter {
  readonly #api: ApiClient;
  readonly #fault: RecurringFault;
  readonly #turns = new Map<string, Turn>();
  #wanted = new Map<JsonObject, Condition>();

  constructor(api: ApiClient, log: Logger) {
    this.#api = api;
    this.#fault = new RecurringFault(log);
  }

  want(readings: ReadonlyMap<JsonObject, Reading>): void {
    const ids = new Set(Array.from(readings.keys(), turnId));
    for (const id of this.#turns.keys()) if (!ids.has(id)) this.#turns.delete(id);
    this.#wanted = new Map();
    for (const [object, reading] of readings) {
      const [condition, stored] = [conditionOf(object, reading), storedCondition(object)];
      const [id, agrees] = [
        turnId(object),
        Object.entries(condition).every(([name, value]) => valueAt(stored, [name]) === value),
      ];
      if (agrees) this.#turns.set(id, { patienceMs: this.#turns.get(id)?.patienceMs ?? PATIENCE_MS });
      else this.#wanted.set(object, condition);
    }
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      let pauseMs = POLL_MS;
      try {
        for (const [object, condition] of [...this.#wanted])
          if (this.#wanted.has(object) && this.#isDue(object)) await this.#write(object, condition, signal);
      } catch (error) {
        const resource = `${resourceName(RULE_OVERRIDE)}/status`;
        if (!signal.aborted)
          this.#fault.report(failureText({ verb: "patch", resource, namespace: undefined }, error));
        pauseMs = RETRY_MS;
      }
      await sleep(pauseMs, undefined, { ref: false });
    }
  }

  #isDue(object: JsonObject): boolean {
    const turn = this.#turns.get(turnId(object));
    if (turn === undefined || storedCondition(object) === undefined) return true;
    turn.differsSince ??= performance.now();
    return performance.now() - turn.differsSince > turn.patienceMs;
  }

  async #write(object: JsonObject, condition: Condition, signal: AbortSignal): Promise<void> {
    const stored = storedCondition(object);
    const since = textAt(stored, ["status"]) === condition.status && textAt(stored, ["lastTransitionTime"]);
    const body = {
      metadata: { resourceVersion: textAt(object, ["metadata", "resourceVersion"]) },
      status: {
        conditions: [
          { ...condition, lastTransitionTime: since || new Date().toISOString().replace(/\.\d+/, "") },
        ],
      },
    };
    const path = `/apis/${OVERRIDE_API_VERSION}/${RULE_OVERRIDE.resource}/${textAt(object, ["metadata", "name"])}/status`;
    try {
      await this.#api.call(path, {
        method: "PATCH",
        contentType: "application/merge-patch+json",
        body,
        signal,
      });
      const earlier = this.#turns.get(turnId(object));
      this.#turns.set(turnId(object), {
        patienceMs: earlier?.differsSince ? 2 * earlier.patienceMs : PATIENCE_MS,
      });
    } catch (error) {
      // The object has changed or is gone, which the watch will bring.
      if (!hasCode(error, 404, 409)) throw error;
    }
    this.#wanted.delete(object);
    this.#fault.clear();
  }
}

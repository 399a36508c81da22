import { type Log, sparingly } from "../../base/service/log.js";
import { stackOf } from "../../base/text/printing.js";
import type { Registry } from "../../engine/registry/registry.js";
import { type Answer, refusalAnswer } from "../answers/answer.js";
import { Refusal } from "../answers/refusal.js";
import { clusterJudge, type ReviewCluster } from "../live/cluster-judge.js";
import type { LiveCluster } from "../live/live-cluster.js";
import type { OverrideFollower } from "../overrides/follower.js";
import { Judges, type JudgesOptions } from "../processes/judges.js";
import type { ReceivedReview } from "../processes/lane.js";
import type { Setup } from "../processes/protocol.js";

export interface LoadedRules extends Pick<Setup, "rules"> {
  readonly registry: Registry;
  readonly cluster: LiveCluster | undefined;
  readonly follower?: OverrideFollower | undefined;
}

export interface EnforcementOptions
  extends Log,
    Pick<JudgesOptions, "entry" | "budgetMs" | "maxMebibytes">,
    Pick<Setup, "denyCode"> {
  readonly requestTimeoutMs: number;
}

interface Running extends Pick<LoadedRules, "cluster" | "follower"> {
  readonly judges: Judges;
  stop(): void;
}

/** The rules in force, with their processes and caches. `use` must be called before any other method. */
export class Enforcement {
  readonly #options: EnforcementOptions;
  readonly #logStray: (fields: object) => void;
  #running: Running | undefined;

  constructor(options: EnforcementOptions) {
    this.#options = options;
    this.#logStray = sparingly((fields) => options.log.error(fields, "an error outside any review"));
    // Users' modules run in this process when they load, and a promise that they reject must not end the server.
    process.on("unhandledRejection", (thrown) => this.#logStray({ error: stackOf(thrown) }));
  }

  use({ registry, cluster, follower, rules }: LoadedRules): void {
    const { entry, budgetMs, maxMebibytes, denyCode, output, requestTimeoutMs } = this.#options;
    const openReview = (tenant: string): ReviewCluster => (cluster as LiveCluster).openReview(tenant);
    const judges = new Judges(
      { registry, denyCode, cluster: cluster && clusterJudge(openReview) },
      {
        entry,
        setup: { rules, denyCode, hasCluster: cluster !== undefined },
        budgetMs,
        maxMebibytes,
        openReview,
        overrides: () => follower?.accepted,
        lookups: registry.lookups,
        onStray: (error) => this.#logStray({ error }),
        onOutput: (text) => output.write(text),
      },
    );
    const stops = [cluster?.start(), follower?.start(), judges.start()];
    function stop(): void {
      for (const stopOne of stops) stopOne?.();
    }
    // The old rules stop after the request timeout, when no caller still waits for a review under them.
    if (this.#running) setTimeout(this.#running.stop, requestTimeoutMs);
    this.#running = { judges, cluster, follower, stop };
  }

  answer(review: ReceivedReview): Answer | Promise<Answer> {
    const { judges, follower } = this.#running as Running;
    // A verdict without the overrides could be wrong either way.
    if (follower?.hasListed === false)
      return refusalAnswer(new Refusal(503, "the overrides have not been listed yet"));
    return judges.answer(review);
  }

  whyUnready(): string | undefined {
    const { follower, cluster, judges } = this.#running as Running;
    return follower?.whyUnready() ?? cluster?.whyUnready() ?? judges.whyUnready();
  }

  stop(): void {
    this.#running?.stop();
  }
}

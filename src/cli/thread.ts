// The entry of a judging thread.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { serveJobs } from "../webhook/threads/inside.js";
import type { ThreadData } from "../webhook/threads/protocol.js";
import { type RuleSet, registryOf } from "./load-registry.js";

const data = workerData as ThreadData;
// The main thread has already printed the notes and warnings about these rules.
serveJobs(parentPort as MessagePort, await registryOf(data.rules as RuleSet, () => {}), data);

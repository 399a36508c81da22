// The entry of a judging process.
import { once } from "node:events";
import { serveJobs } from "../webhook/processes/inside.js";
import type { Setup } from "../webhook/processes/protocol.js";
import { type RuleSet, registryOf } from "./load-registry.js";

const setup: Setup = JSON.parse((await once(process, "message"))[0]);
const rules = setup.rules as RuleSet;
// The server has already loaded these modules, and printed the notes and warnings about them.
const modules = rules.modules.map((module) => ({ ...module, isKnownToLoad: true }));
serveJobs(await registryOf({ ...rules, modules }), setup);

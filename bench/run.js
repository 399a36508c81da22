import { cpus } from "node:os";
import { audit } from "./audit.js";
import { check } from "./check.js";
import { costliest } from "./costliest.js";
import { table } from "./figures.js";
import { growth, soak } from "./growth.js";
import { handler } from "./handler.js";
import { lookups } from "./lookups.js";
import { overrides } from "./overrides.js";
import { floor, peers, pods } from "./peers.js";
import { policyLimits } from "./policy-limits.js";
import { OPA_VERSION, PEPR_VERSION } from "./servers.js";
import { stall } from "./stall.js";
import { functions, startUp } from "./start.js";
import { writes } from "./writes.js";

const FULL_RUN = {
  pods,
  handler,
  peers,
  start: startUp,
  functions,
  costliest,
  lookups,
  overrides,
  audit,
  growth,
  soak,
  stall,
  writes,
  check,
  "policy-limits": policyLimits,
};
const SECTIONS = { ...FULL_RUN, floor };

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FULL_RUN);
const unknown = chosen.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown)
  throw new Error(`there is no section ${unknown}; choose from ${Object.keys(SECTIONS).join(", ")}`);

console.log(
  `${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, OPA ${OPA_VERSION}, Pepr ${PEPR_VERSION}`,
);
const targets = [];
for (const name of chosen) targets.push(...(await SECTIONS[name]()));
if (targets.length > 0) table("Targets", ["Figure", "Target", "Measured", ""], targets);

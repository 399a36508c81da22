import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../support/processes.js";

/** As `until`, for the slow guest: it waits longer, and leaves the processor to the guest between two tries. */
export const patiently = (what, probe) => until(what, () => sleep(250).then(probe), 600);

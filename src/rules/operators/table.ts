// Every operator that authors can write. To add one, give it a row in its topic's file, a type in
// ../language/types.ts or ../language/functions.ts, and a rule in test/support/operator-rules.ts.
import type { Row } from "../tree/operator.js";
import { ARITHMETIC } from "./arithmetic.js";
import { CHANGE } from "./change.js";
import { COLLECTIONS } from "./collections.js";
import { COMPARISONS } from "./comparison.js";
import { IMAGE_PARTS } from "./image.js";
import { LOGIC } from "./logic.js";
import { MEMBERSHIP } from "./membership.js";
import { NETWORK } from "./network.js";
import { AT } from "./position.js";
import { PRESENCE } from "./presence.js";
import { QUANTITIES } from "./quantity.js";
import { SELECTS } from "./selector.js";
import { SUM } from "./sum.js";
import { TEXTS } from "./text.js";
import { URL_PARTS } from "./url.js";
import { VERSIONS_AND_DURATIONS } from "./versions-and-durations.js";

export const OPERATORS: readonly Row[] = [
  ...LOGIC,
  ...PRESENCE,
  ...CHANGE,
  ...COMPARISONS,
  ...ARITHMETIC,
  ...TEXTS,
  ...COLLECTIONS,
  SUM,
  AT,
  ...MEMBERSHIP,
  SELECTS,
  ...QUANTITIES,
  ...VERSIONS_AND_DURATIONS,
  ...NETWORK,
  ...Object.values(IMAGE_PARTS),
  ...Object.values(URL_PARTS),
];

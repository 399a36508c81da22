import type { Validator } from "../../rules/authoring.js";
import { podSecurity } from "./index.js";

export const baseline: Validator = podSecurity({ level: "baseline", version: "v1.34" })[0] as Validator;

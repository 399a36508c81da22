import type { Validator } from "../../rules/authoring.js";
import { podSecurity } from "./index.js";

export { baseline } from "./baseline.js";

export const restricted: Validator = podSecurity({ level: "restricted", version: "v1.34" })[1] as Validator;

export { admissionHandler, type HandlerOptions, type ReviewAnswer } from "./engine/admission/handler.js";
export { judge, type Verdict, type Violation } from "./engine/judge.js";
export { LegacyFieldError, restoreLegacyFields, upgradeLegacyFields } from "./generate/legacy/fields.js";
export { builtIn } from "./packs/built-in/index.js";
export * from "./rules/authoring.js";

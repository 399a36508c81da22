export * from "./authoring.js";
export { judge, type Verdict, type Violation } from "./engine/judge.js";
export { builtIn } from "./kinds/built-in.js";
export { LegacyFieldError, restoreLegacyFields, upgradeLegacyFields } from "./legacy/fields.js";
export { admissionHandler, type HandlerOptions, type ReviewAnswer } from "./server/handler.js";

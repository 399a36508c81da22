import { and } from "../../base/cel/logic.js";
import { call } from "../../base/cel/tree.js";
import { DURATION_PATTERNS, parseDuration } from "../../base/formats/duration.js";
import { type Operator, operator } from "../expression/build.js";
import { TEXT } from "../schema/shape.js";
import { celMatches } from "./text.js";

export const duration: Operator = operator({
  name: "duration",
  isMethod: false,
  takes: [TEXT],
  gives: { kind: "duration" },
  js: parseDuration,
  isDefined: (text) => and(...DURATION_PATTERNS.map((pattern) => celMatches(text, pattern))),
  cel: (text) => call("duration", text),
});

// What the rules cost without a server around them, beside parsing the same review.
import { admissionHandler } from "../dist/index.js";
import * as restricted from "../dist/packs/pod-security/restricted.js";
import { atMost, median, table } from "./figures.js";
import { ROUNDS } from "./load.js";
import { podCreation } from "./pod.js";
import * as houseRules from "./rules/house-rules.js";

const REVIEWS = 2000;

/** Each review is parsed anew, so that the handler meets objects that it has not read before. */
function micros(answer, { body, isAllowed }) {
  let [parsing, judging] = [0, 0];
  for (let count = 0; count < REVIEWS; count++) {
    const began = performance.now();
    const review = JSON.parse(body);
    const parsed = performance.now();
    const { allowed } = answer(review).response;
    judging += performance.now() - parsed;
    parsing += parsed - began;
    if (allowed !== isAllowed) throw new Error("the handler gave the wrong verdict");
  }
  return [parsing, judging].map((ms) => (1000 * ms) / REVIEWS);
}

export function handler() {
  const ruleSets = { "The restricted pack": [restricted], "A hundred rules": [restricted, houseRules] };
  const rows = Object.entries(ruleSets).flatMap(([name, modules]) => {
    const answer = admissionHandler(modules.flatMap(Object.values).flat());
    return [true, false].map((isAllowed) => {
      const rounds = Array.from({ length: ROUNDS }, () => micros(answer, podCreation(isAllowed)));
      const medians = [0, 1].map((at) => median(rounds.map((round) => round[at])));
      return [name, isAllowed ? "allowed" : "denied", ...medians];
    });
  });
  table("admissionHandler", ["Rules", "The Pod is", "JSON.parse, µs", "The handler, µs"], rows);
  return [atMost("The handler with the restricted pack over JSON.parse", rows[0][3] / rows[0][2], 1)];
}

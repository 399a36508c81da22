// The keywords that change what is stored, or how it is merged.

import { type JsonObject, listAt } from "../../base/json/values.js";
import { listed } from "../../base/text/words.js";
import { settingOf } from "../structural/keyword-table.js";
import { hasDefault, itemSchema, listMapKeys, typeOf } from "../structural/keywords.js";
import { nameOf } from "../structural/nodes.js";
import { NO_HINTS } from "../witness/hints.js";
import type { Threat } from "../witness/threat.js";
import type { Comparer } from "./comparer.js";
import { dependentsOf } from "./dependents.js";
import type { Effect } from "./difference.js";
import { changeText } from "./wording.js";

export const defaultValue: Comparer = (altered) => {
  const { now, parent, from, to } = altered;
  const shift = from === undefined ? "appears" : to === undefined ? "vanishes" : "differs";
  const isRequired = from === undefined && listAt(parent?.now.schema, ["required"]).includes(nameOf(now));
  const stored: Effect =
    to === undefined
      ? { name: "unaffected", text: "keeps the value if it was written with it" }
      : { name: "defaulted", text: "gets the new default if it lacks the field" };
  const threats = dependentsOf(
    now,
    parent,
    shift,
    [from, to].map((value) => ({ about: [nameOf(now) ?? ""], value })),
  );
  // A null item used to get the default.
  const ofNull =
    parent?.now.schema.type === "array"
      ? [{ ...altered, demands: typeDemands(now.schema), values: [null] }]
      : [];
  return {
    severity: isRequired ? "safe" : "review",
    stored,
    threats: [...threats, ...ofNull],
  };
};

export function typeDemands({
  type,
  nullable,
  "x-kubernetes-int-or-string": isEither,
}: JsonObject): JsonObject {
  return { type, nullable, "x-kubernetes-int-or-string": isEither };
}

export const nullable: Comparer = (altered) => {
  const { old, now, parent, to } = altered;
  const isItem = parent?.now.schema.type === "array";
  const ofNull = (demands: JsonObject): Threat[] => [{ old, now, demands, values: [null] }];
  if (to === undefined) {
    const message = "the field is no longer nullable";
    if (isItem && !hasDefault(now.schema)) return { message, threats: ofNull(typeDemands(now.schema)) };
    // An enum has always refused a null.
    if (settingOf(old.schema, "enum")) return { message };
    const stored = {
      name: "pruned",
      text: `has its null ${hasDefault(now.schema) ? "replaced by the default" : "pruned"}`,
    } as const;
    return {
      message,
      severity: "breaking",
      stored,
      threats: dependentsOf(now, parent, "vanishes"),
    };
  }
  // A null used to be dropped or defaulted before anything was validated. Now it stays.
  const message = `the field is now nullable${hasDefault(old.schema) ? ", so a null no longer gets the default" : ""}`;
  if (isItem && !hasDefault(old.schema)) return { message };
  const threats = [
    ...(settingOf(now.schema, "enum") ? ofNull({ enum: now.schema.enum }) : []),
    ...dependentsOf(now, parent, "appears", [{ about: [nameOf(now) ?? ""], value: null }]),
  ];
  return { message, severity: hasDefault(old.schema) ? "review" : "safe", threats };
};

const MERGES = "which changes what server-side apply keeps of other managers' values";

export const listType: Comparer = (altered) => {
  const { old, now, key } = altered;
  const [from, to] = [old, now].map(({ schema }) => {
    const keys = listMapKeys(schema)?.toSorted();
    return keys ? `map by ${listed(keys, "and")}` : (settingOf(schema, key) ?? "atomic");
  });
  if (from === to) return [];
  const [oldKeys, keys] = [listMapKeys(old.schema), listMapKeys(now.schema)];
  const demands = { [key]: now.schema[key], "x-kubernetes-list-map-keys": keys };
  const isLooser =
    to === "atomic" || (oldKeys && (to === "set" || oldKeys.every((name) => keys?.includes(name))));
  const message = changeText("the list type", from, to);
  if (to === "set" && ["object", "array"].includes(typeOf(itemSchema(now.schema)))) {
    const stored = {
      name: "apply-fails",
      text: "fails under server-side apply, which takes only a set of scalars",
    } as const;
    return { from, to, message, severity: "breaking", stored };
  }
  return isLooser
    ? { from, to, message: `${message}, ${MERGES}`, severity: "review" }
    : {
        from,
        to,
        message,
        threats: [{ old, now, demands, hints: { ...NO_HINTS, clues: [{ about: [], value: 2 }] } }],
      };
};

export const mapType: Comparer = ({ from, to }) => ({
  message: `${changeText("the map type", from ?? "granular", to ?? "granular")}, ${MERGES}`,
  severity: "review",
});

export const embedded: Comparer = ({ old, now, key, to }) => {
  const message = `the field is ${to ? "now" : "no longer"} an embedded resource`;
  if (to) return { message, threats: [{ old, now, demands: { [key]: true } }] };
  if (now.schema["x-kubernetes-preserve-unknown-fields"] === true) return { message };
  return {
    message,
    severity: "breaking",
    stored: {
      name: "pruned",
      text: "loses what the schema does not name of that resource's type and metadata",
    },
  };
};

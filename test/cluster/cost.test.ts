// Our estimate of a CRD rule's cost is the API server's own, to the unit.
import { afterAll, beforeAll, expect, test } from "vitest";
import { Registry } from "../../src/engine/registry/registry.js";
import { SEED } from "../support/arbitraries.js";
import { CEL_SAMPLES } from "../support/cel-samples.js";
import { array, crdOf, object, text } from "../support/crds.js";
import { OPERATOR_RULES } from "../support/operator-rules.js";
import { randomRules } from "../support/random-rules.js";
import { openApiOf, widgetValidator } from "../support/widget.js";
import { startCluster } from "./support/cluster.js";
import { costDifferences, rulesIn } from "./support/cost-agreement.js";
import { decorated } from "./support/crd-agreement.js";

const RULE_SETS = Number(process.env.RULE_SETS ?? 8);

let cluster;
let hasSemver;
beforeAll(async () => {
  cluster = await startCluster();
  hasSemver = Number((await cluster.api("/version")).json.minor) >= 34;
});
afterAll(() => cluster?.stop());

async function expectSameCosts(rules, atLeast) {
  const isKnown = ({ entry }) => hasSemver || !/semver/i.test(entry.rule);
  expect(await costDifferences(cluster, rules.filter(isKnown))).toEqual([]);
  expect(rules.length).toBeGreaterThanOrEqual(atLeast);
}

test("each function", async () => {
  const rules = Object.values(CEL_SAMPLES).flatMap(({ schema, expressions }) =>
    expressions.map((expression) => ({
      schema,
      entry: { rule: `[${expression}\n].size() == 1`, message: "m" },
    })),
  );
  await expectSameCosts(rules, 140);
});

const name = text({ maxLength: 30 });
const mapOf = (values, more) => ({ type: "object", additionalProperties: values, ...more });
const FIELDS = {
  name,
  namespace: name,
  "a-b": name,
  free: text(),
  choice: text({ enum: ["DER", "éé-long-one-é"] }),
  data: text({ format: "byte", maxLength: 500 }),
  day: text({ format: "date" }),
  time: text({ format: "date-time" }),
  span: text({ format: "duration" }),
  either: { "x-kubernetes-int-or-string": true },
  shortEither: { "x-kubernetes-int-or-string": true, maxLength: 10 },
  flag: { type: "boolean" },
  names: array(name, { maxItems: 7 }),
  labels: mapOf(text({ maxLength: 200 }), { maxProperties: 9 }),
};
const leaves = { ...FIELDS, list: array(object(FIELDS), { maxItems: 5 }) };
const nested = { ...leaves, inner: object({ ...leaves, inner: object(leaves) }) };

const EXPRESSIONS = String.raw`
  @.name.matches('^[a-z]+\\.$') && @.free.contains(@.name)
  @.namespace.matches('^abc$') || @.flag
  @.__namespace__.matches('^abc$') && @.a__dash__b.matches(r'\d')
  @.choice.matches('^a+$') && @.choice != @.name
  string(@.data).matches('a') && bytes(@.name) == @.data
  @.day == @.time && @.span != duration('1s') && @.time < @.day
  type(@.either) == int ? @.either > 1 : @.either.endsWith('%') && @.either != @.name
  @.either + @.either < @.either || @.either in @.names
  @.shortEither.matches('^1%$')
  @.labels.all(k, k.matches('^a+$') && @.labels[k].matches('b'))
  @.labels.all(k, v, k.matches('^a+$') && v.matches('b'))
  @.labels.key == @.name && 'a' in @.labels
  @.list.all(x, @.list.exists_one(y, x.name == y.name))
  @.list.all(x, x.names.exists(y, y.contains(x.name)))
  @.list.exists(i, x, i == 0 && x.labels.all(k, k.contains(x.name)))
  @.list.filter(x, x.flag).all(y, y.name.matches('a'))
  @.list.map(x, x.flag, x.name)[0].matches('a') && @.names.filter(x, true)[0].matches('a')
  @.labels.transformMap(k, v, v).size() + @.labels.transformMapEntry(k, v, k != '', {v: k}).size() > 0
  (@.names + ['a']).all(x, x.matches('a')) && (@.flag ? @.names : []).all(x, x != '')
  ([@.name] + ['a'])[1].matches('a') && {'a': @.name}['a'].matches('a') && dyn([@.name])[0].matches('a')
  [@.free].all(x, x.matches('^a+$'))
  @.?name.orValue('') == @.name && @.?labels['a'].hasValue() && @.names[?0].hasValue()
  @.?name.optMap(x, x.size()).orValue(-1) == -1 && @.?list.optFlatMap(x, x[?0]).hasValue()
  @.names.join(', ').matches('a') && @.names.isSorted() && @.names.max() == @.name
  @.name.replace('a', 'bcd').matches('a') && @.name.replace(@.name, 'b').split(',', 3).all(x, true)
  sets.equivalent(@.names, @.names) && sets.contains(@.names, ['a'])
  url(@.name) == url(@.name) && ip(@.name) == cidr(@.name).ip() && cidr(@.name).containsIP(@.name)
  !(!@.flag) && has(dyn(@).other) && dyn(@).name == @.name
`
  .trim()
  .split(/\n\s*/);

test("sizes, at each depth at which the API server keeps track of them differently", async () => {
  const rules = ["self", "self.inner", "self.inner.inner", "oldSelf.value().inner"].flatMap((start) =>
    EXPRESSIONS.map((expression) => ({
      schema: object(nested),
      entry: {
        rule: expression.replaceAll("@", start),
        optionalOldSelf: start.startsWith("old") || undefined,
      },
    })),
  );
  await expectSameCosts(rules, 100);
});

test("lists and maps with no bound, by the shortest JSON of their items", async () => {
  const required = ["name", "day", "time", "span", "either", "flag", "labels", "defaulted"];
  const items = [
    ...Object.values(FIELDS),
    object({ ...FIELDS, defaulted: text({ default: "a" }) }, { required }),
  ];
  const rules = items.flatMap((schema) => [
    ...[array(schema), mapOf(schema)].map((all) => ({ schema: all, entry: { rule: "self.all(x, true)" } })),
    { schema, entry: { rule: "[[[[[[[[[[self]]]]]]]]]].size() == 1" }, isUnbounded: true },
  ]);
  await expectSameCosts(rules, 40);
});

test.each([
  ["tight", { maxLength: 40, maxItems: 8 }],
  ["loose", { maxLength: 3000, maxItems: 100 }],
])("the CEL that crd decorate writes under %s bounds", async (_, bounds) => {
  const sets = [
    ...Object.values(OPERATOR_RULES),
    ...Array.from({ length: RULE_SETS }, (_, at) => randomRules(SEED + at, 15, { hasSemver })),
  ];
  const rules = sets.flatMap((set) => {
    const validator = widgetValidator("Widget", set);
    const plain = crdOf("Widget", openApiOf(validator.object.type, bounds));
    return rulesIn(decorated(plain, new Registry([validator]).kinds[0]).crd);
  });
  await expectSameCosts(rules, 60);
});

import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { judge } from "../../../src/index.js";
import { hasCelForm } from "../../../src/rules/checks/rule.js";
import { folderWith, ROOT, readText } from "../../support/files.js";
import { run } from "../../support/processes.js";

const [ofOneObject, ofOthers] = readText(ROOT, "docs/writing-rules/cookbook.md").split(
  "# Rules about other objects",
);
const blocks = (language, page = ofOneObject) =>
  [...page.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\\n\`\`\``, "gs"))].map(([, text]) => text);
const [frame, ...recipes] = blocks("ts");
const ERRORS = new Map(recipes.map((recipe, at) => [/^"?([a-z-]+)/.exec(recipe)[1], blocks("text")[at]]));

const app = (spec, labels = { team: "shop" }) => ({ metadata: { labels }, spec });
const running = (more) => ({ containers: [{ name: "web", image: "registry.example.com/web:1", ...more }] });
const cpu = (limit, request) =>
  running({ resources: { limits: { cpu: limit }, requests: { cpu: request } } });
const mounting = { ...running({ volumeMounts: [{ name: "cache" }] }) };
const sized = (size) => [{ name: "data", size }];

/** By rule: an object that it allows, one that it refuses, and for a rule about a change the old object. */
const CASES = {
  team: [app({}), app({}, {})],
  registry: [app(running()), app(running({ image: "nginx:1.29" }))],
  pinned: [
    app(running({ image: "registry.example.com/web@sha256:ab" })),
    app(running({ image: "registry.example.com/web" })),
  ],
  "cpu-burst": [app(cpu(0.6, "300m")), app(cpu("1", "300m"))],
  "no-host-path": [app({ volumes: [{ name: "a" }] }), app({ volumes: [{ name: "a", hostPath: {} }] })],
  "mount-exists": [app({ ...mounting, volumes: [{ name: "cache" }] }), app(mounting)],
  selector: [app({ selector: { team: "shop" } }), app({ selector: { app: "web" } })],
  "unique-ports": [
    app({ ports: [{ port: 53 }, { port: 53, protocol: "UDP" }] }),
    app({ ports: [{ port: 53 }, { port: 53, protocol: "TCP" }] }),
  ],
  "one-issuer": [
    app({ issuer: { selfSigned: {} } }),
    app({ issuer: { selfSigned: {}, ca: { secretName: "a" } } }),
  ],
  renewal: [app({ renewBefore: "360h" }), app({ renewBefore: "2200h" })],
  private: [app({ sourceRanges: ["10.1.0.0/16"] }), app({ sourceRanges: ["0.0.0.0/0"] })],
  "no-downgrade": [app({ version: "v1.10.0" }), app({ version: "v1.8.0" }), app({ version: "v1.9.0" })],
  "volume-grows": [
    app({ volumes: sized("1536Mi") }),
    app({ volumes: [{ name: "new", size: "1" }, ...sized("1G")] }),
    app({ volumes: sized("1Gi") }),
  ],
  "storage-fixed": [
    app({ storage: { class: "fast" }, replicas: 2 }),
    app({ storage: { class: "slow" } }),
    app({ storage: { class: "fast" } }),
  ],
  migrations: [app({ migrations: ["a", "b"] }), app({ migrations: ["b"] }), app({ migrations: ["a"] })],
  large: [app({ replicas: 20 }), app({ replicas: 21 })],
  owner: [app({ replicas: 2 }, { team: "shop", owner: "a" }), app({}), app({}, { team: "shop", owner: "a" })],
};

let validator;
let modules;
beforeAll(async () => {
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    noUnusedLocals: true,
    skipLibCheck: true,
    types: [],
  };
  const folder = folderWith({
    "cookbook.mts": frame.replace("// The recipes go here.", () => recipes.join("\n")),
    ...Object.fromEntries(blocks("ts", ofOthers).map((text, at) => [`module-${at}.mts`, text])),
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/fieldgate"));
  expect(
    await run(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc"), "-p", folder]),
  ).toMatchObject({ code: 0, stdout: "" });
  validator = (await import(join(folder, "cookbook.mjs"))).app;
  modules = await Promise.all(
    blocks("ts", ofOthers).map((_, at) => import(join(folder, `module-${at}.mjs`))),
  );
});

test("every recipe has a case, a CEL form and no notice", () => {
  expect([...ERRORS.keys()]).toEqual(Object.keys(CASES));
  expect([[...validator.rules.values()].every(hasCelForm), validator.notices]).toEqual([true, []]);
});

test.each(Object.entries(CASES))("%s", (id, [good, bad, old]) => {
  const errorsOf = (object) =>
    judge(validator, { object, old, user: { username: "u", groups: [] } }).errors.map(
      ({ rule, field, message }) => `${rule} ${field}: ${message}`,
    );
  expect([errorsOf(good), errorsOf(bad)]).toEqual([[], [`${id} ${ERRORS.get(id)}`]]);
});

test("the modules about other objects give the errors shown, and none where there is no other", () => {
  const inShop = (apiVersion, kind, name, spec) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: "shop" },
    spec,
  });
  const ingress = (name) =>
    inShop("networking.k8s.io/v1", "Ingress", name, { rules: [{ host: "shop.example.com" }] });
  const template = { spec: { volumes: [{}, { configMap: { name: "settings" } }] } };
  const writes = [
    {
      object: { ...ingress("web"), metadata: { name: "web", namespace: "other" } },
      objects: [ingress("web")],
    },
    {
      object: inShop("v1", "ConfigMap", "settings"),
      request: "delete",
      objects: [inShop("apps/v1", "Deployment", "web", { template })],
    },
    {
      object: { metadata: { name: "databases.example.com" } },
      request: "delete",
      objects: [
        {
          ...inShop("example.com/v1", "Database"),
          metadata: { name: "orders", namespace: "shop", labels: { protected: "yes" } },
        },
      ],
    },
  ];
  const errors = (more) =>
    modules.flatMap((one, at) =>
      judge(one.default, { ...writes[at], ...more }).errors.map(
        ({ field, message }) => `${field}: ${message}`,
      ),
    );
  expect([errors({}), errors({ objects: [] })]).toEqual([blocks("text", ofOthers), []]);
});

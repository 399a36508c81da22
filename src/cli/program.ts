import { Command } from "commander";
import { addAudit } from "./audit.js";
import { addBundle } from "./bundle.js";
import { addCheck } from "./check.js";
import { addCrdDecorate } from "./crd-decorate.js";
import { addCrdDiff } from "./crd-diff.js";
import { addCrdMerge } from "./crd-merge.js";
import { addDeploy } from "./deploy.js";
import { addDev } from "./dev.js";
import { addHelmHook } from "./helm-hook.js";
import { addInit } from "./init.js";
import { addManifests } from "./manifests.js";
import { addMigrate } from "./migrate.js";
import { addRules } from "./rules.js";
import { addSchema } from "./schema.js";
import { addServe } from "./serve.js";
import { print, tell } from "./terminal.js";
import { VERSION } from "./version.js";

/** Each command imports what it runs only when it runs, so that the server loads nothing it does not use. */
export function createProgram(): Command {
  const program = new Command("fieldgate")
    .description(
      "Kubernetes validation rules, written once: a webhook, an offline check, an audit, CEL policies and CRD rules.",
    )
    .version(VERSION)
    .exitOverride()
    .configureOutput({ writeOut: print, outputError: (text) => tell(text.trim().replace("\n(", " (")) });

  for (const add of [
    addInit,
    addSchema,
    addServe,
    addDev,
    addCheck,
    addAudit,
    addRules,
    addManifests,
    addDeploy,
    addHelmHook,
    addBundle,
  ])
    add(program);
  const crd = program
    .command("crd")
    .description("compare CustomResourceDefinitions, and keep validation in them");
  addCrdDiff(crd);
  addCrdMerge(crd);
  addCrdDecorate(crd);
  addMigrate(program);
  return program;
}

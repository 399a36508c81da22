// Whether a clause of an override applies, in CEL. engine/overrides/coverage.ts makes the same tests.
import { and, choose, equal, FALSE, NULL, not, TRUE } from "../../base/cel/logic.js";
import { celAt } from "../../base/cel/objects.js";
import { type Cel, call, global, literal, method } from "../../base/cel/tree.js";
import { patternOfGlobs } from "../../engine/overrides/globs.js";
import { type Clause, isForContainers } from "../../engine/overrides/precedence.js";
import {
  celMeets,
  IS_NAMESPACE,
  isAmong,
  isKindAmong,
  NAME,
  OWN_NAMESPACE_NAME,
} from "../../k8s/scope/conditions.js";
import { isEveryKind } from "../../k8s/scope/every-kind.js";
import { isCore, type KindName } from "../../k8s/scope/kubernetes-kinds.js";
import { isGlob } from "../../k8s/scope/namespace-glob.js";
import type { Dialect } from "../../rules/cel/context.js";

const NONE = literal("");
const NAMESPACE_OBJECT = call("dyn", global("namespaceObject"));

/** The new object or the old one, as rules see it. */
export interface CelSubject {
  readonly kind: KindName;
  readonly object: Cel;
  readonly name: Cel;
  readonly share: Dialect["share"];
}

function matches(text: Cel, globs: readonly string[] | undefined, areImages = false): Cel {
  if (globs === undefined) return TRUE;
  return globs.some(isGlob)
    ? method(text, "matches", literal(patternOfGlobs(globs, areImages)))
    : isAmong(text, globs);
}

function isInNamespace({ namespaces, namespaceLabels }: Clause, { kind, object, share }: CelSubject): Cel {
  const isNamespace = isEveryKind(kind) ? IS_NAMESPACE : isCore(kind, "Namespace") ? TRUE : FALSE;
  const name = share("namespace name", choose(isNamespace, NAME, OWN_NAMESPACE_NAME));
  const holder = choose(isNamespace, object, NAMESPACE_OBJECT);
  return and(
    namespaces?.some(isGlob) ? not(equal(name, NONE)) : TRUE,
    matches(name, namespaces),
    namespaceLabels.length > 0 ? and(not(equal(holder, NULL)), celMeets(namespaceLabels, holder)) : TRUE,
  );
}

/** The part of the test that is the same for all containers. A policy for named kinds has only the clauses for those. */
export function celMatchesObject(clause: Clause, subject: CelSubject): Cel {
  return and(
    ...(isEveryKind(subject.kind) ? clause.kinds.map(isKindAmong) : []),
    isInNamespace(clause, subject),
    matches(subject.name, clause.names),
    celMeets(clause.labels, subject.object),
  );
}

export const celNameOf = (container: Cel): Cel => celAt(container, ["name"], NONE);

export function celCovers(clause: Clause, subject: CelSubject, container: Cel | undefined): Cel {
  if (container === undefined) return isForContainers(clause) ? FALSE : celMatchesObject(clause, subject);
  return and(
    subject.share("matches override", celMatchesObject(clause, subject)),
    matches(celNameOf(container), clause.containers),
    matches(celAt(container, ["image"], NONE), clause.images, true),
  );
}

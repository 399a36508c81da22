// The parts of `registry/repository:tag@digest`, split and completed as container runtimes do it.

import { and, choose, concat, not } from "../../base/cel/logic.js";
import { binary, type Cel, literal, method } from "../../base/cel/tree.js";
import { memoizedByText } from "../../base/memoized.js";
import { wordsOf } from "../passes/to-words.js";
import { TEXT } from "../schema/shape.js";
import { firstOf } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { strict } from "./strict.js";
import { celFind, celMatches, lowerAscii } from "./text.js";

/** A first part is a host only if it could not be a repository's name. */
const HAS_HOST = /^([a-z0-9_-]*[^a-z0-9_/@-][^/@]*|localhost)\//;
/** Each host name that leads to Docker Hub. Both patterns are for an image in lower case. */
const HUB_HOST = "((index|registry-1)[.]docker[.]io|docker[.]io|registry[.]hub[.]docker[.]com)[.]?(:443)?/";
const ON_DOCKER_HUB = new RegExp(`^${HUB_HOST}`);
const IS_OFFICIAL = new RegExp(`^(${HUB_HOST})?[^/]*$`);

const MAX_REMEMBERED_LENGTH = 256;

const lowered = (text: Cel): Cel => method(text, "lowerAscii");
const isFound = (text: Cel): Cel => binary(text, "!=", literal(""));
const afterFirst = (text: Cel): Cel => method(text, "substring", literal(1));
const celTag = (image: Cel): Cel => celFind(celFind(image, "^[^@]*"), ":[^:/]+$");

function tagOf(image: string): string | undefined {
  const name = image.includes("@") ? image.slice(0, image.indexOf("@")) : image;
  const tag = name.slice(name.lastIndexOf(":") + 1);
  return tag === name || tag === "" || tag.includes("/") ? undefined : tag;
}

function part(
  name: string,
  js: (image: string) => string | undefined,
  cel: (image: Cel) => Cel,
  isDefined: (image: Cel) => Cel,
): CallOperator {
  return strict({
    name,
    isStandalone: true,
    takes: [TEXT],
    gives: TEXT,
    js: memoizedByText(MAX_REMEMBERED_LENGTH, js),
    cel,
    isDefined,
    words: (node) => `imageReference(${wordsOf(firstOf(node))}).${name}`,
  });
}

const hasHost = (image: string): boolean => HAS_HOST.test(image);

export const IMAGE_PARTS: Readonly<Record<"registry" | "repository" | "tag" | "digest", CallOperator>> = {
  registry: part(
    "registry",
    (image) =>
      image === ""
        ? undefined
        : hasHost(image) && !ON_DOCKER_HUB.test(lowerAscii(image))
          ? lowerAscii(image.slice(0, image.indexOf("/")))
          : "docker.io",
    (image) =>
      choose(
        and(celMatches(image, HAS_HOST), not(celMatches(lowered(image), ON_DOCKER_HUB))),
        lowered(celFind(image, "^[^/]*")),
        literal("docker.io"),
      ),
    isFound,
  ),
  repository: part(
    "repository",
    (image) => {
      const [path] = image.slice(hasHost(image) ? image.indexOf("/") + 1 : 0).split(/[:@]/, 1);
      return image === "" ? undefined : `${IS_OFFICIAL.test(lowerAscii(image)) ? "library/" : ""}${path}`;
    },
    (image) =>
      concat([
        choose(celMatches(lowered(image), IS_OFFICIAL), literal("library/"), literal("")),
        celFind(choose(celMatches(image, HAS_HOST), afterFirst(celFind(image, "/[^:@]*")), image), "^[^:@]*"),
      ]),
    isFound,
  ),
  tag: part(
    "tag",
    tagOf,
    (image) => afterFirst(celTag(image)),
    (image) => isFound(celTag(image)),
  ),
  digest: part(
    "digest",
    (image) => (image.includes("@") ? image.slice(image.indexOf("@") + 1) || undefined : undefined),
    (image) => afterFirst(celFind(image, "(?s)@.+")),
    (image) => isFound(celFind(image, "(?s)@.+")),
  ),
};

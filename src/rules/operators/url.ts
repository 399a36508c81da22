// The parts of `scheme://user@host:port/path?query#fragment`. A text that programs would split in different ways is no URL here.
import { and, choose } from "../../base/cel/logic.js";
import { binary, type Cel, call, literal, method } from "../../base/cel/tree.js";
import { wordsOf } from "../passes/to-words.js";
import { INTEGER, type Shape, TEXT } from "../schema/shape.js";
import { firstOf } from "../tree/nodes.js";
import type { CallOperator } from "../tree/operator.js";
import { strict } from "./strict.js";
import { celFind, celMatches, lowerAscii } from "./text.js";

const UNSAFE = String.raw`\x00-\x20\x7f\\`;
const URL_SYNTAX = new RegExp(
  [
    "^([A-Za-z][A-Za-z0-9+.-]*)://",
    "(?:[A-Za-z0-9._~!$&'()*+,;=:%-]*@)?",
    String.raw`(?:\[([0-9A-Fa-f:.]+)\]|([A-Za-z0-9._-]*))`,
    "(?::([0-9]{1,5}))?",
    `(/[^?#${UNSAFE}]*)?`,
    `(?:[?#][^${UNSAFE}]*)?$`,
  ].join(""),
);

const isUrl = (text: Cel): Cel => celMatches(text, URL_SYNTAX);
const beforePath = (url: Cel): Cel => celFind(url, "^[^/]*//[^/?#]*");
const hostAndPort = (url: Cel): Cel => celFind(beforePath(url), "[^/@]*$");
const colonAndPort = (url: Cel): Cel => celFind(beforePath(url), ":[0-9]+$");

function part(
  name: string,
  gives: Shape,
  js: (groups: readonly (string | undefined)[]) => string | number | undefined,
  cel: (url: Cel) => Cel,
  isDefined: (url: Cel) => Cel = isUrl,
): CallOperator {
  return strict({
    name,
    isStandalone: true,
    takes: [TEXT],
    gives,
    js(text: string) {
      const match = URL_SYNTAX.exec(text);
      return match ? js(match) : undefined;
    },
    cel,
    isDefined,
    words: (node) => `url(${wordsOf(firstOf(node))}).${name}`,
  });
}

export const URL_PARTS: Readonly<Record<"scheme" | "host" | "port" | "path", CallOperator>> = {
  scheme: part(
    "scheme",
    TEXT,
    ([, scheme = ""]) => lowerAscii(scheme),
    (url) => method(celFind(url, "^[^:]*"), "lowerAscii"),
  ),
  host: part(
    "host",
    TEXT,
    ([, , address, name = ""]) => lowerAscii(address ?? name),
    (url) => {
      const both = hostAndPort(url);
      const isAddress = method(both, "startsWith", literal("["));
      return method(
        choose(isAddress, celFind(both, "[0-9A-Fa-f:.]+"), celFind(both, "^[^:]*")),
        "lowerAscii",
      );
    },
  ),
  port: part(
    "port",
    INTEGER,
    ([, , , , port]) => (port === undefined ? undefined : Number(port)),
    (url) => call("int", method(colonAndPort(url), "substring", literal(1))),
    (url) => and(isUrl(url), binary(colonAndPort(url), "!=", literal(""))),
  ),
  path: part(
    "path",
    TEXT,
    ([, , , , , path = ""]) => path,
    (url) => method(celFind(url, "^[^?#]*"), "substring", call("size", beforePath(url))),
  ),
};

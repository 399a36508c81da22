import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, readText } from "./support/files.js";

const filesIn = (folder, pattern) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((path) => pattern.test(path) && !path.includes("node_modules"))
    .map((path) => join(folder, path));

const PAGES = ["README.md", ...filesIn("examples", /README\.md$/), ...filesIn("docs", /\.md$/)];

const proseOf = (page) => readText(ROOT, page).replace(/^```.*?^```/gms, "");

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function resolves({ page, link }) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test("every relative link and anchor in the docs resolves", () => {
  const links = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => ({ page, link })),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter((one) => !resolves(one))).toEqual([]);
});

/** `[title, text, the value of a]`. A cluster test checks that kubectl reads each the same. */
export const YAML_SAMPLES = [
  ["YAML 1.1 booleans", 'a: [y, N, yes, On, OFF, oN, "no"]', [true, false, true, true, false, "oN", "no"]],
  [
    "numbers",
    "a: [0777, 0o17, -0x1F, 0b11, 1_000, 089, 1e3, .5, 5., +1]",
    [511, 15, -31, 3, 1000, 89, 1000, 0.5, 5, 1],
  ],
  [
    "what stays text",
    "a: [1:30, 2001-01-01, 1.2.3, _1, 1e, 1e999, =, 10.0.0.0/8]",
    ["1:30", "2001-01-01", "1.2.3", "_1", "1e", "1e999", "=", "10.0.0.0/8"],
  ],
  ["nulls", "a: [~, Null, nULL]", [null, null, "nULL"]],
  ["tags", 'a: [!!str 5, !!int "5", !own 5, !!binary aGk=]', ["5", 5, "5", "hi"]],
  ["keys", "a: {1: x, on: z, 0x10: w}", { 1: "x", true: "z", 16: "w" }],
  ["a repeated key", "a: {k: 1, k: 2}", { k: 2 }],
  [
    "merge keys",
    "a: [&b {k: b, j: b}, &c {k: c, z: c}, {<<: *b, k: own}, {k: own, <<: *b}, {<<: [*b, *c]}]",
    [
      { k: "b", j: "b" },
      { k: "c", z: "c" },
      { k: "own", j: "b" },
      { k: "b", j: "b" },
      { k: "b", j: "b", z: "c" },
    ],
  ],
  ["a flow list that is not indented", "a:\n  b: [\n  x,\nz\n  ]\n  c: 1", { b: ["x", "z"], c: 1 }],
  [
    "a quoted text that is not indented",
    "a:\n  b: '{\n  }'\n  c: |\n    x\n  d: 1",
    { b: "{ }", c: "x\n", d: 1 },
  ],
  ["a comment with no space before it", 'a: "x"#c', "x"],
  ["an alias as a key", "a:\n  k: &name web\n  *name: 1", { k: "web", web: 1 }],
  ["a block of text whose | is below its key", "a:\n  b:\n  |\n    x\n  c: 1", { b: "x\n", c: 1 }],
  ["words that end in a colon or are a dash", "a: [2001:db8::, -f, -]", ["2001:db8::", "-f", "-"]],
  ["a line separator inside a quoted word", 'a: "x\u2028y"', "x\u2028y"],
  ["any script", "a: [日本語, עברית, 😀]", ["日本語", "עברית", "😀"]],
  ["a block of text with CRLF", "a: |\r\n  x\r\n  ---\r\n", "x\n---\n"],
];

const UUIDS = [
  "a1b2c3d4-0000-3000-0000-0123456789ab",
  "A1B2C3D4-0000-4000-8000-0123456789AB",
  "a1b2c3d400005000b0000123456789ab",
  "a1b2c3d4-0000-4000-c000-0123456789ab",
];
const ADDRESSES = [
  ...["10.0.0.1", "010.0.0.0001", "256.0.0.1", "10.0.0", "::", "fd00::1", "00fd00::1", "fe80::1%eth0"],
  ...["::ffff:10.0.0.1", "::ffff:010.0.0.1", "1:2:3:4:5:6:7::", "1:2:3:4:5:6:7:8", "1:2:3:4:5:6:1.2.3.4"],
];
const BOOKS = ["0-306-40615-2", "080442957X", "080442957x", "978 0 306 40615 7", "9780306406158"];
const NAMES = ["a", "a-b", "a.b", "A", "a-", "a".repeat(63), "a".repeat(64)];

/** For each format, texts at the edges of what it accepts. */
export const FORMAT_SAMPLES = {
  bsonobjectid: ["0123456789abcdefABCDEF01", "0123456789abcdefABCDEF"],
  byte: ["YQ==", "YWI=", "YWJj", "YQ", "a-_b", "Y===", "YWJj\n"],
  cidr: [...ADDRESSES.map((address) => `${address}/8`), "10.0.0.0/33", "10.0.0.0/032", "::/128", "::/129"],
  creditcard: [
    "4111 1111 1111 1111",
    "378282246310005",
    "30569309025904",
    "2223003122003222",
    "4222222222222",
  ],
  date: ["2024-02-29", "2023-02-29", "0000-01-01", "2024-13-01", "2024-1-1", "2024-04-31", "2024-01-00"],
  "date-time": [
    ...[
      "2024-02-29T23:59:59Z",
      "2024-02-29t10:00:00,5+99:99",
      "2024-02-29T24:00:00Z",
      "2024-02-29T10:00:60Z",
    ],
    ...["2024-02-29T10:00:00", "2024-02-29T10:00:00.123ZTail", "2024-02-29 10:00:00Z"],
  ],
  duration: [
    "0",
    "1h30m",
    "-1.s",
    "1μs",
    "3 days",
    "P1D",
    "in 2 weeks!",
    "5 parsecs",
    "5",
    `${"9".repeat(20)}s`,
  ],
  email: [
    ...["a@b", "a.b+c@example.com", "a..b@c", "Ann Lee <a@b.c>", "<a@b>", '"a b"@c', '""@c', "a@b (Ann)"],
    ...["é@é.fr", "a@[10.0.0.1]", "a@b, c@d", "team: a@b;", '"Lee, A." <a@b>', "A. (x) Lee <a@b>", "a@ b"],
  ],
  hexcolor: ["#fff", "A0b1C2", "#ffff"],
  hostname: [
    ...NAMES,
    "ab-c",
    "ab-c.example",
    "example.c0m",
    "bücher.de",
    "☃.net",
    "a+b",
    "a.com.",
    "10.0.0.1",
  ],
  ipv4: ADDRESSES,
  ipv6: ADDRESSES,
  isbn: BOOKS,
  isbn10: BOOKS,
  isbn13: BOOKS,
  "k8s-long-name": NAMES,
  "k8s-short-name": NAMES,
  mac: [
    "00:1a:2B:3c:4d:5e",
    "00-1a-2b-3c-4d-5e-6f-70",
    "001a.2b3c.4d5e",
    "00:1a-2b:3c:4d:5e",
    "001a2b3c4d5e",
  ],
  rgbcolor: ["rgb(0,10,255)", "rgb( 199 , 249,\t9 )", "rgb(256,0,0)", "rgb(01,0,0)"],
  ssn: ["123-45-6789", "123 45 6789", "123456789"],
  uri: [
    ...["https://u:p@example.com:8443/a%20b?q=%#f", "/a b", "//a b", "a/b", "*", "mailto:a b%", "http://a#f"],
    ...[
      "http://[::1]:80/",
      "http://[fe80::1%25en0]",
      "http://[a]/",
      "http://a:b/",
      "http://a:1:2",
      "x:///%zz",
    ],
    ...["http://é%c3%a9/", "http://%41", "file:/a", "http://a b@c"],
  ],
  uuid: UUIDS,
  uuid3: UUIDS,
  uuid4: UUIDS,
  uuid5: UUIDS,
};

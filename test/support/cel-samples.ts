// Expressions on `self` for each function of a CRD's CEL, by the field that they are tried on, with that field's values.
import { array, object, text } from "./crds.js";

const short = text({ maxLength: 60 });
const few = (items, more) => array(items, { maxItems: 6, ...more });
const integer = { type: "integer" };
const lines = (all) => all.trim().split(/\n\s*/);
const onEach = (names, form) => names.split(" ").map(form);
const port = object({ name: short, port: integer }, { required: ["name"] });
const ports = few(port, { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] });
const set = few(short, { "x-kubernetes-list-type": "set" });
const [p1, p2, p3] = [
  { name: "a", port: 1 },
  { name: "b", port: 2 },
  { name: "a", port: 3 },
];

export const CEL_SAMPLES = {
  text: {
    schema: short,
    values: [
      "",
      "a",
      "a,b,,c",
      "😀a😀",
      " É a\u0085",
      "\ufeffa",
      "12",
      "-7",
      "+3",
      " 1",
      "0x10",
      "1.5",
      "1e3",
      "1234567.0",
      "true",
      "$&a",
      "\uff5e",
      "1h30m",
      "90d",
      "0",
      "2024-02-29T10:00:00Z",
      "9223372036854775808",
    ],
    expressions: lines(String.raw`
      size(self)
      self.substring(1)
      self.substring(1, 2)
      self.charAt(1)
      self.indexOf('a')
      self.lastIndexOf('😀')
      self.lastIndexOf('')
      size(self) > 2 ? self.indexOf('😀', 1) + self.lastIndexOf('a', 2) : 0
      size(self.split(',')) * 10 + size(self.split(',')[0])
      size(self.split(''))
      size(self.split(',', 2)[?1].orValue(''))
      self.replace('a', '$&')
      self.replace('', '-', 2)
      self.trim().size()
      self.lowerAscii() + self.upperAscii()
      self.matches(r'^\S+$')
      self.find('[a-z]+')
      size(self.findAll('a*'))
      self.findAll('[a-c]', 2).size()
      self < '😀'
      self.startsWith('a') || self.endsWith('a') && !self.contains(',')
      int(self) + 1
      uint(self)
      double(self)
      bool(self)
      bytes(self).size()
      duration(self) > duration('1h')
      timestamp(self).getDayOfMonth()
      int(self) > 0 || self == 'a'
      '%s has %d'.format([self, size(self)])
      strings.quote(self).size()
      optional.ofNonZeroValue(self).optMap(s, size(s)).orValue(-1)
      self in ['a', "12", """true"""] // a comment`),
  },
  number: {
    schema: integer,
    values: [0, 1, -7, 2 ** 53],
    expressions: lines(`
      self * 2048 - 1
      10 / self
      self % 3
      -self > -9223372036854775808
      self < 0.5
      double(self) / 4.0
      [1, 2][self]
      {1: 'one'}[?self].orValue('other')
      self >= 0 && self < 10 ? timestamp(self).getSeconds() : 0`),
  },
  either: {
    schema: { "x-kubernetes-int-or-string": true, maxLength: 20 },
    values: [5, "50%", "1Gi"],
    expressions: lines(`
      type(self) == string
      type(self) == int ? self > 1 : self.endsWith('%')
      self > 1
      self == 5 || self == '50%'
      isQuantity(self)
      quantity(string(self)).isInteger()`),
  },
  quantity: {
    schema: short,
    values: ["1", "1000m", "1.5k", "1.5Gi", "2Gi", "-3", "0", "1e3", "1K", "0.1n", ""],
    expressions: [
      "isQuantity(self)",
      "sign(quantity(self))",
      ...onEach(
        "isInteger() asInteger() add(1).isInteger() sub(quantity('500m')).compareTo(quantity('500m'))",
        (one) => `quantity(self).${one}`,
      ),
      "quantity(self).asApproximateFloat() > 1.0",
      "quantity(self) == quantity('1') || quantity(self).isGreaterThan(quantity('1Gi')) || quantity(self).isLessThan(quantity('0'))",
    ],
  },
  address: {
    schema: short,
    values: [
      "10.0.0.1",
      "0.0.0.0",
      "127.0.0.2",
      "169.254.1.1",
      "224.0.0.5",
      "255.255.255.255",
      "::",
      "::1",
      "fe80::1",
      "ff12::1",
      "2001:DB8::1",
      "::ffff:1.2.3.4",
      "010.0.0.1",
      "10.0.0.1/8",
      "2001:db8::/32",
      "10.0.0.0/33",
    ],
    expressions: [
      ...onEach("isIP isCIDR ip.isCanonical", (one) => `${one}(self)`),
      ...onEach(
        "family isUnspecified isLoopback isLinkLocalUnicast isLinkLocalMulticast isGlobalUnicast",
        (one) => `ip(self).${one}()`,
      ),
      "ip(self)",
      "ip(self) == ip('2001:db8::1')",
      ...onEach(
        "ip() masked() prefixLength() containsIP('10.9.9.9') containsCIDR(cidr('10.1.0.0/16'))",
        (one) => `cidr(self).${one}`,
      ),
      "cidr(self) == cidr(self).masked()",
      "cidr('10.0.0.0/8').containsIP(ip(self))",
    ],
  },
  url: {
    schema: short,
    values: [
      "https://u:p@Example.com:8443/a b/é?x=1&x=2+3&y#f",
      "HTTP://[::1]:80",
      "/only/%2Fpath",
      "example.com",
      "mailto:a@b",
      "https://a:/",
      "",
    ],
    expressions: [
      "isURL(self)",
      ...onEach("getScheme getHost getHostname getPort getEscapedPath", (one) => `url(self).${one}()`),
      "url(self).getQuery() == {'x': ['1', '2 3'], 'y': ['']}",
    ],
  },
  version: {
    schema: short,
    values: ["1.2.3", "v1.2.3", "1.2", "01.2.3", "1.2.3-rc.1+b", "1-rc", "2.0.0", "x"],
    expressions: lines(`
      isSemver(self)
      isSemver(self, true)
      semver(self, true).major() * 100 + semver(self, true).minor() * 10 + semver(self, true).patch()
      semver(self).compareTo(semver('1.2.3'))
      semver(self).isLessThan(semver('1.2.3')) || semver(self) == semver('2.0.0')`),
  },
  name: {
    schema: short,
    values: [
      "a",
      "1a",
      "a.b",
      "A",
      "a-",
      "a_-",
      "x.io/Y_z",
      "",
      "2024-02-29",
      "aGk=",
      "123e4567-e89b-12d3-a456-426614174000",
      "https://a",
      "dns1123Label",
    ],
    expressions: [
      ...onEach(
        "dns1123Label dns1123Subdomain dns1035Label dns1123LabelPrefix dns1123SubdomainPrefix dns1035LabelPrefix qualifiedName labelValue uri uuid byte date datetime",
        (one) => `format.${one}().validate(self).hasValue()`,
      ),
      "format.named(self).hasValue()",
    ],
  },
  list: {
    schema: few(integer),
    values: [[], [1], [1, 2, 2], [3, 0, 1]],
    expressions: [
      ...onEach("isSorted() sum() min() max() indexOf(2) lastIndexOf(2) size()", (one) => `self.${one}`),
      ...lines(`
        self.all(x, 2 / x > 1)
        self.exists(x, 3 / x == 3)
        self.exists_one(x, x == 2)
        self.existsOne(i, x, i == x)
        self.all(i, x, self.exists(j, x, j >= i && x > 0))
        self.filter(x, x > 1).size()
        self.map(x, x > 1, x * 2).sum()
        self.transformList(i, x, i * x).sum()
        self.transformMap(i, x, x > 1, x).size()
        self.transformMapEntry(i, x, {x: i}).size()
        self[?1].or(self[?0]).orValue(-1)
        [?self[?1], ?self[?5], 7].size()
        self.first().orValue(0) + self.last().value()
        sets.contains(self, [2]) || sets.intersects(self, [0])
        sets.equivalent(self, [2, 1])
        self + [2] == [1, 2]`),
    ],
  },
  object: {
    schema: object({
      "a-b": integer,
      "x.y/z__": integer,
      namespace: short,
      if: short,
      ratio: { type: "number" },
      maybe: { ...short, nullable: true },
      inner: object({ deep: object({ name: short }) }),
      map: { type: "object", maxProperties: 4, additionalProperties: short },
      every: text({ format: "duration" }),
      at: text({ format: "date-time" }),
      day: text({ format: "date" }),
      data: text({ format: "byte", maxLength: 20 }),
      set,
      otherSet: set,
      ports,
      otherPorts: ports,
    }),
    values: [
      {},
      {
        "a-b": 1,
        "x.y/z__": 2,
        namespace: "n",
        if: "i",
        ratio: 2,
        maybe: null,
        inner: {},
        map: {},
        set: ["a", "b"],
        otherSet: ["b", "a"],
        ports: [p1, p2],
        otherPorts: [p2, p1],
      },
      {
        maybe: "m",
        inner: { deep: { name: "d" } },
        map: { k: "v", "a-b": "k" },
        every: "90m",
        at: "2024-03-01T00:30:00+01:00",
        day: "2024-03-01",
        data: "aGk=",
        set: ["a"],
        otherSet: ["c"],
        ports: [p1],
        otherPorts: [p3],
      },
    ],
    expressions: lines(`
      self.a__dash__b + self.x__dot__y__slash__z__underscores__
      self.__namespace__ + self.__if__
      self.ratio / 4.0
      has(self.maybe)
      self.?maybe.orValue('none')
      has(self.inner.deep)
      self.?inner.deep.name.orValue('none')
      has(self.?inner.deep.name)
      self.?inner.optFlatMap(i, i.?deep).hasValue()
      {?'k': self.?inner.?deep.?name}.size()
      'k' in self.map && has(self.map.k) && self.map['a-b'] == 'k'
      self.map.all(k, v, v in self.map)
      self.map.filter(k, k != 'k').size()
      self.every > duration('1h')
      self.at < self.day
      int(self.at + self.every)
      self.data == b'hi'
      self.set == self.otherSet
      self.set.join('|').size()
      ['b', 'a'] == self.set
      size(self.set + self.otherSet)
      self.ports == dyn(self.otherPorts)
      (self.ports + dyn(self.otherPorts)).map(p, p.port).sum()`),
  },
};

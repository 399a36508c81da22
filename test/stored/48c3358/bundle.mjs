var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __commonJSMin = (cb, mod) => () => (mod || (cb((mod = { exports: {} }).exports, mod, mod.exports), cb = null), mod.exports);
var __exportAll = (all, flags) => {
	let target = Object.setPrototypeOf({}, null);
	for (var name in all) {
		__defProp(target, name, {
			get: all[name],
			enumerable: true
		});
	}
	if (!(flags & 1)) {
		__defProp(target, Symbol.toStringTag, { value: "Module" });
	}
	return flags & 2 ? target : Object.preventExtensions(target);
};
var __copyProps = (to, from, except, desc) => {
	if (from && typeof from === "object" || typeof from === "function") {
		for (let key of __getOwnPropNames(from)) {
			if (!__hasOwnProp.call(to, key) && key !== except) {
				desc = __getOwnPropDesc(from, key);
				__defProp(to, key, {
					get: desc && desc.get && !desc.configurable ? desc.get : () => from[key],
					enumerable: !desc || desc.enumerable
				});
			}
		}
	}
	return to;
};
var __reExport = (target, mod, secondTarget) => (__copyProps(target, mod, "default"), secondTarget && __copyProps(secondTarget, mod, "default"));
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(isNodeMode || !mod || !mod.__esModule || !__hasOwnProp.call(mod, "default") ? __defProp(target, "default", {
	value: mod,
	enumerable: true
}) : target, mod));

var require_fieldgate = /* @__PURE__ */ __commonJSMin(((exports, module) => {
	module.exports = globalThis[Symbol.for("fieldgate.require")]("fieldgate");
}));

var require_restricted = /* @__PURE__ */ __commonJSMin(((exports, module) => {
	module.exports = globalThis[Symbol.for("fieldgate.require")]("fieldgate/pod-security/restricted");
}));

var rules_exports = /* @__PURE__ */ __exportAll({
	exception: () => exception,
	things: () => things
}, 2);
var import_fieldgate = /* @__PURE__ */ __toESM(require_fieldgate(), 1);
__reExport(rules_exports, /* @__PURE__ */ __toESM(require_restricted(), 1));
const { z } = import_fieldgate;
const things = import_fieldgate.defineValidator({
	group: "test.example",
	versions: ["v1"],
	kind: "Thing",
	resource: "things",
	schema: z.object({ spec: z.object({
		tier: z.string(),
		"log.level": z.string(),
		size: z.int(),
		config: z.string(),
		ports: import_fieldgate.keyedList(z.object({
			name: z.string(),
			protocol: z.string()
		}), "name")
	}) }),
	rules: ({ spec }) => ({
		tier: import_fieldgate.oneOf(spec.tier, ["gold", "silver"]),
		level: import_fieldgate.oneOf(spec["log.level"], ["info", "warn"]),
		protocol: import_fieldgate.oneOf(import_fieldgate.each(spec.ports).protocol, ["TCP"]),
		size: import_fieldgate.must(spec.size.atMost(10), "must be at most 10"),
		"tier-kept": import_fieldgate.immutable(spec.tier),
		config: import_fieldgate.rule({
			description: "spec.config must not be empty JSON.",
			reads: { config: spec.config },
			check: ({ config }, { at }) => config === "{}" ? import_fieldgate.fieldError.invalid(at.config, config, "is empty") : void 0
		})
	})
});
const exception = import_fieldgate.except({
	rule: "config",
	namespace: "sandbox"
});

const fieldgateModules = [rules_exports];

export { fieldgateModules };
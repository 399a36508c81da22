// The tree that a rule is made of. Each node can give its value for a write, and its CEL.
import type { Cel } from "../../base/cel/tree.js";
import type { Reason } from "../../k8s/field/error.js";
import type { Path } from "../../k8s/field/path.js";
import type { Slot } from "../schema/classify.js";
import type { Read } from "../schema/reader.js";
import type { Shape } from "../schema/shape.js";
import type { Frame } from "./frame.js";
import type { Lookup } from "./others.js";
import type { Type } from "./type.js";

/** A value in CEL. `value` may be an error unless `isPresent` is true. */
export interface Term {
  readonly isPresent: Cel;
  readonly value: Cel;
  /** One expression that can be compared whether or not the value is present. */
  readonly comparable?: Cel | undefined;
  /** For a field that can be read in one go: its value, or else `fallback`. A stored `null` may come out too. */
  readonly or?: ((fallback: Cel) => Cel) | undefined;
  /** No `null` comes out of `or`. */
  readonly isNeverNull?: boolean;
  /** Takes the place of `other == value`, for two values that are present. */
  readonly equals?: ((other: Cel) => Cel) | undefined;
}

/** Where an error about a value goes. `loops` fill in the path's `[*]`. */
export interface Place {
  readonly path: Path;
  readonly loops: readonly Loop[];
  /** For a list whose items have no index there, such as the parts of a text. */
  readonly hidesIndexes?: boolean;
}

/** What the expressions of one validator share while its rules are declared. */
export interface Declaration {
  slots: number;
  /** How many callbacks, as of `some`, are running. */
  nesting: number;
  /** The loops of `each`, by their collections. */
  readonly loops: Map<string, Loop>;
  /** Conditions that nothing has taken yet. */
  readonly unused: Set<Expression>;
}

export interface Expression {
  readonly type: Type;
  /** As an author would write it, for messages. */
  readonly source: string;
  readonly operands: readonly Expression[];
  /** The loops whose current item it depends on. */
  readonly loops: readonly Loop[];
  readonly readsOld: boolean;
  readonly readsUser: boolean;
  readonly readsOthers: boolean;
  /** `undefined` for a constant. */
  readonly declaration: Declaration | undefined;

  /** Gives `undefined` for a value that is absent, mistyped or does not parse. */
  evaluate(frame: Frame): unknown;
  cel(scope: CelScope): Term;

  readonly place?: Place | undefined;
  /** The field that this is, perhaps inside `old`. */
  readonly field?: Selector | undefined;
  /** The field that this is, unless that is not set. */
  readonly fieldIfSet?: Selector | undefined;
  /** It asks whether its operand is there, and reads nothing inside that. */
  readonly isPresenceTest?: boolean;
  /** The collection that this is, unless that is absent. */
  readonly collection?: Expression;
  /** The loop that it runs itself, as `some` does. */
  readonly binds?: Loop;
  /** The other objects that it asks for itself. */
  readonly lookup?: Lookup;
  /** It stands for other objects, so that a loop over it gives their fields. */
  readonly holdsOthers?: boolean;
  /** It has a value even when an operand, or an item of its loop, has the wrong type. */
  readonly skipsMistyped?: boolean;
  /** Ratcheting compares its result, and not the fields that it reads. No error names them. */
  readonly isOneValue?: boolean;
  /** For `old`: its operand is evaluated on the old object. */
  readonly isOld?: boolean;
  /** For a size: the reason that suits an error when it is too large. */
  readonly ifTooLarge?: Reason;
  /** For a condition, the reason that suits an error when it is false, and when it is true. */
  readonly reasons?: { readonly ifFalse?: Reason | undefined; readonly ifTrue?: Reason | undefined };
  /** The operand that an error is about, if not the first. */
  readonly subject?: Expression;
  /** For `and`, the conditions that it joins. */
  readonly conjuncts?: readonly Expression[];
}

export interface Step {
  readonly type: "property" | "key";
  readonly name: string;
}

/** A field of the object, of the requester, or of the current item of a loop. */
export interface Selector extends Expression {
  readonly type: Shape;
  readonly place: Place;
  readonly declaration: Declaration;
  readonly slot: Slot;
  /** `computed` for an item of a list that an operator made, and `other` for a field of another object. */
  readonly holder: "object" | "user" | "computed" | "other";
  /** The slot of the frame that `steps` start from. */
  readonly base: number;
  readonly steps: readonly Step[];
  /** Follows `steps`, and gives `undefined`, `MISTYPED` or the value. */
  readonly read: Read;
}

/** A walk over the items of a list or the entries of a map. */
export interface Loop {
  /** Where a frame keeps the current item. */
  readonly slot: number;
  /** Of its variable in CEL. */
  readonly name: string;
  readonly collection: Expression;
  /** A loop of `each` runs a rule once an item. Any other belongs to one operator. */
  readonly isEach: boolean;
  readonly item: Selector;
  /** For a map, the key of the current entry. */
  readonly key: Expression | undefined;
}

/** A loop in CEL. */
export interface Iteration {
  /** `range` may be an error unless this is true. An absent collection has no items. */
  readonly guard: Cel;
  readonly range: Cel;
  readonly item: Cel;
  /** A list's index, or a map's key. */
  readonly key: Cel;
  /** The scope in which the loop's item can be read. */
  readonly inner: CelScope;
  /** `range.macro(item, ...body)`, with the key too where that is needed. */
  call(macro: "all" | "exists" | "filter" | "map", ...body: readonly Cel[]): Cel;
}

/** What fields mean at one point of a CEL expression. */
export interface CelScope {
  /** The scope of the old object. */
  readonly old: CelScope;
  read(selector: Selector): Term;
  /** Whether a `null` can stand in the place of such an item when `over` walks its list. */
  meetsNull(item: Selector): boolean;
  over(loop: Loop, name?: string): Iteration;
  keyOf(loop: Loop): Cel;
  withItem(loop: Loop, item: Cel, key: Cel): CelScope;
  withOld(old: CelScope): CelScope;
  /** In a policy, makes a variable of an expression that uses no loop's item. */
  share(name: string, expression: Cel): Cel;
}

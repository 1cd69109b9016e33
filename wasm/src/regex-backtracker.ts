// Nothing can interrupt JavaScript's own search, and `(a+)+$` takes it years on fifty characters. So a query with a
// timeout runs a search that could be long on this backtracker, which follows the same rules and looks at the clock.
// Whether a character fits is still left to JavaScript, with its Unicode tables.
import { checkTime } from './clock.js';
import { literal } from './regex-syntax.js';
import type { RegexNode, RegexTree } from './regex-tree.js';

/** Does one thing, and gives the step that follows, or nothing if this way fails. */
type Step = () => Step | undefined;

const ACCEPT: Step = () => undefined;
const STEPS_BETWEEN_CHECKS = 1 << 14;
const LONGEST_TRAIL = 2 ** 25;

export const isAstral = (text: string, index: number): boolean => (text.codePointAt(index) ?? 0) > 0xffff;

/** As much of a RegExp with the flags `gu` as the SQL functions use. */
export class Backtracker {
  lastIndex = 0;
  #text = '';
  #at = 0;
  /** Each group's begin and end, or -1; then what groups and loops note while they are open. */
  readonly #slots: number[];
  /** Pairs: a step to try instead and its place in the text, or a slot and its earlier value. */
  readonly #trail: (Step | number)[] = [];
  readonly #first: Step;
  #steps = 0;

  constructor(
    private readonly tree: RegexTree,
    private readonly ignoresCase: boolean,
  ) {
    this.#slots = new Array(2 * tree.groups + 2).fill(-1);
    this.#first = this.#compile({ kind: 'capture', group: 0, body: tree.root }, ACCEPT, false);
  }

  exec(text: string): RegExpExecArray | null {
    this.#text = text;
    try {
      for (let index = this.lastIndex; index <= text.length; index += isAstral(text, index) ? 2 : 1) {
        this.#at = index;
        if (!this.#run(this.#first)) continue;
        this.lastIndex = this.#at;
        const captured = Array.from({ length: this.tree.groups + 1 }, (_, group) => this.#captured(group));
        const groups = Object.create(null);
        for (const [name, group] of this.tree.names) groups[name] = captured[group];
        return Object.assign(captured, { index, groups }) as unknown as RegExpExecArray;
      }
      return null;
    } finally {
      this.#text = '';
      this.#trail.length = 0;
      this.#slots.fill(-1);
    }
  }

  /** After a failure, the slots and the trail are as they were. */
  #run(first: Step): boolean {
    const trail = this.#trail;
    const base = trail.length;
    for (let step: Step | undefined = first; step !== ACCEPT; ) {
      step = step();
      if (++this.#steps >= STEPS_BETWEEN_CHECKS) {
        this.#steps = 0;
        checkTime();
        if (trail.length > LONGEST_TRAIL) throw new RangeError('the search has too many choices to remember');
      }
      while (step === undefined) {
        if (trail.length === base) return false;
        const value = trail.pop() as number;
        const entry = trail.pop() as Step | number;
        if (typeof entry === 'number') {
          this.#slots[entry] = value;
        } else {
          this.#at = value;
          step = entry;
        }
      }
    }
    return true;
  }

  #get(slot: number): number {
    return this.#slots[slot] as number;
  }

  #set(slot: number, value: number, next?: Step): Step | undefined {
    this.#trail.push(slot, this.#get(slot));
    this.#slots[slot] = value;
    return next;
  }

  #either(first: Step, second: Step): Step {
    this.#trail.push(second, this.#at);
    return first;
  }

  #newSlot(): number {
    return this.#slots.push(-1) - 1;
  }

  #captured(group: number): string | undefined {
    return this.#get(2 * group) < 0 ? undefined : this.#text.slice(this.#get(2 * group), this.#get(2 * group + 1));
  }

  #sticky(source: string): (at: number) => boolean {
    const regex = new RegExp(source, this.ignoresCase ? 'iuy' : 'uy');
    return (at) => {
      regex.lastIndex = at;
      return regex.test(this.#text);
    };
  }

  /** A lookbehind reads its body `backward`. */
  #compile(node: RegexNode, next: Step, backward: boolean): Step {
    switch (node.kind) {
      case 'character':
        return this.#character(node.source, next, backward);
      case 'anchor':
        return () => (this.#at === (node.atEnd ? this.#text.length : 0) ? next : undefined);
      case 'reference':
        return this.#reference(this.tree.names.get(node.group as string) ?? (node.group as number), next, backward);
      case 'choice':
        return node.branches
          .map((parts) =>
            (backward ? parts : parts.toReversed()).reduce((rest, part) => this.#compile(part, rest, backward), next),
          )
          .reduceRight((others, branch) => () => this.#either(branch, others));
      case 'capture': {
        const opened = this.#newSlot();
        const close: Step = () => {
          this.#set(2 * node.group, Math.min(this.#get(opened), this.#at));
          return this.#set(2 * node.group + 1, Math.max(this.#get(opened), this.#at), next);
        };
        const body = this.#compile(node.body, close, backward);
        return () => this.#set(opened, this.#at, body);
      }
      case 'look':
        return this.#look(this.#compile(node.body, ACCEPT, node.behind), node.negated, next);
      case 'repeat':
        return this.#repeat(node, next, backward);
    }
  }

  #character(source: string, next: Step, backward: boolean): Step {
    const fitsAt = this.#sticky(source);
    const fitsAscii: boolean[] = [];
    return () => {
      const width = isAstral(this.#text, backward ? this.#at - 2 : this.#at) ? 2 : 1;
      const begin = backward ? this.#at - width : this.#at;
      if (begin < 0 || begin >= this.#text.length) return undefined;
      const code = this.#text.charCodeAt(begin);
      if (code < 128) fitsAscii[code] ??= fitsAt(begin);
      this.#at += backward ? -width : width;
      return (code < 128 ? fitsAscii[code] : fitsAt(begin)) ? next : undefined;
    };
  }

  #reference(group: number, next: Step, backward: boolean): Step {
    return () => {
      const wanted = this.#captured(group) ?? '';
      const begin = backward ? this.#at - wanted.length : this.#at;
      this.#at += backward ? -wanted.length : wanted.length;
      this.#steps += this.ignoresCase ? 64 * wanted.length : wanted.length;
      if (begin < 0) return undefined;
      const fits = this.#text.startsWith(wanted, begin) || (this.ignoresCase && this.#sticky(literal(wanted))(begin));
      return fits ? next : undefined;
    };
  }

  #look(body: Step, negated: boolean, next: Step): Step {
    return () => {
      const trail = this.#trail;
      const [at, base] = [this.#at, trail.length];
      const found = this.#run(body);
      this.#at = at;
      // Its groups stay, and can be undone, but its other ways to match are never tried.
      let kept = base;
      for (let entry = base; entry < trail.length; entry += 2) {
        if (typeof trail[entry] !== 'number') continue;
        trail[kept++] = trail[entry] as number;
        trail[kept++] = trail[entry + 1] as number;
      }
      if (found) trail.length = kept;
      return found === negated ? undefined : next;
    };
  }

  #repeat(node: RegexNode & { kind: 'repeat' }, next: Step, backward: boolean): Step {
    const [count, began] = [this.#newSlot(), this.#newSlot()];
    const loop: Step = () => {
      if (this.#get(count) < node.least) return iterate;
      if (this.#get(count) >= node.most) return next;
      return node.lazy ? this.#either(next, iterate) : this.#either(iterate, next);
    };
    const iterate: Step = () => {
      for (let group = node.groups[0] + 1; group <= node.groups[1]; group++) this.#set(2 * group, -1);
      return this.#set(began, this.#at, body);
    };
    // An iteration that is not needed must take a character.
    const finish: Step = () =>
      this.#get(count) >= node.least && this.#at === this.#get(began)
        ? undefined
        : this.#set(count, this.#get(count) + 1, loop);
    const body = this.#compile(node.body, finish, backward);
    return () => this.#set(count, 0, loop);
  }
}

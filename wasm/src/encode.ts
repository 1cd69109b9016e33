// Copies one column of JavaScript values into the module, in bulk.
import { unwrap } from './boundary.js';
import { Draft } from './draft.js';
import { describeValue, inputError } from './errors.js';
import type { ColumnHandle, Module, ValueKind } from './module.js';
import type { Values } from './source.js';
import { TextCoder } from './text-codes.js';

const TEXT_CHUNK_LENGTH = 1 << 22;
const DEEPEST_ARRAY = 16;
const encoder = new TextEncoder();

const NARROW_ARRAYS = new Set([
  'Int8Array',
  'Uint8Array',
  'Uint8ClampedArray',
  'Int16Array',
  'Uint16Array',
  'Int32Array',
]);

const isNull = (value: unknown): boolean => value === null || value === undefined || Number.isNaN(value);

/** Also for one from another realm, such as a test runner's sandbox. */
export const isDate = (value: unknown): value is Date =>
  value instanceof Date || (typeof value === 'object' && Object.prototype.toString.call(value) === '[object Date]');

function kindOf(value: unknown): ValueKind | undefined {
  const kind = typeof value;
  if (kind === 'string' || kind === 'number' || kind === 'boolean' || kind === 'bigint') return kind;
  if (Array.isArray(value)) return 'array';
  return isDate(value) ? 'date' : undefined;
}

/** Whether the values are of several kinds. */
export function isMixed(values: Values): boolean {
  let first: ValueKind | undefined;
  for (let index = 0; index < values.length; index++) {
    if (isNull(values[index])) continue;
    first ??= kindOf(values[index]);
    if (kindOf(values[index]) !== first) return true;
  }
  return false;
}

/** For a mixed column whose type the caller has set: the core then reads each text as that type. */
export function asTexts(values: Values, numbersAreTimes: boolean): unknown[] {
  return Array.from(values, (original) => {
    if (isNull(original)) return null;
    const value = numbersAreTimes && typeof original === 'number' ? new Date(original) : original;
    if (isDate(value)) return value.toJSON() ?? String(original);
    return typeof value === 'object' ? value : String(value);
  });
}

class ColumnEncoder {
  #first = 0;

  constructor(
    private readonly draft: Draft,
    private readonly values: Values,
    private readonly label: string,
    /** For the elements of arrays: the row of each, and how deep they lie. */
    private readonly nesting?: { rowOf: (index: number) => number; depth: number },
  ) {}

  /** Writes the values, unless they are arrays. */
  write(coderOf = () => new TextCoder(this.values.length)): ValueKind {
    return ArrayBuffer.isView(this.values) ? this.#copyTypedArray() : this.#kind(coderOf);
  }

  encode(module: Module): ColumnHandle {
    const kind = this.write();
    if (kind === 'array') return this.#encodeArrays(module);
    return unwrap(this.draft.core.finish(kind, this.label, undefined));
  }

  #copyTypedArray(): ValueKind {
    const { draft, values } = this;
    const name = (values as Int32Array)[Symbol.toStringTag] as string;
    if (NARROW_ARRAYS.has(name)) draft.int32s(values.length).set(values as Int32Array);
    else if (name.startsWith('Float')) draft.doubles(values.length).set(values as Float64Array);
    else if (name === 'BigInt64Array') draft.int64s(values.length).set(values as BigInt64Array);
    else if (name === 'BigUint64Array') this.#writeBigInts();
    else this.#widen(values as Uint32Array);
    if (name.startsWith('Float')) return 'number';
    return name.startsWith('Big') ? 'bigint' : 'integer';
  }

  #widen(values: Uint32Array): void {
    const cells = this.draft.int64s(values.length);
    const halves = new Uint32Array(cells.buffer, cells.byteOffset, values.length * 2).fill(0);
    for (let index = 0; index < values.length; index++) halves[index * 2] = values[index] as number;
  }

  /** The first value decides. Arrays are left to the caller. */
  #kind(coderOf: () => TextCoder): ValueKind {
    const { values } = this;
    while (this.#first < values.length && isNull(values[this.#first])) this.#first++;
    const kind = this.#first < values.length ? (kindOf(values[this.#first]) ?? this.#refuse(this.#first)) : 'null';
    if (kind === 'string') this.#writeTexts(coderOf());
    else if (kind === 'number') this.#writeNumbers();
    else if (kind === 'date') this.#writeDates();
    else if (kind === 'bigint') this.#writeBigInts();
    else if (kind !== 'array') this.#writeBooleans();
    return kind;
  }

  #place(index: number): string {
    return `at index ${this.nesting?.rowOf(index) ?? index}`;
  }

  #refuse(index: number): never {
    const found = `${this.label} has ${describeValue(this.values[index])} ${this.#place(index)}`;
    if (!kindOf(this.values[index])) throw inputError('invalid_value', `${found}, which is no SQL value`);
    throw inputError(
      'mixed_types',
      `${found}, but ${describeValue(this.values[this.#first])} ${this.#place(this.#first)}`,
      'give it one type with the `types` option',
    );
  }

  #requireNull(index: number): void {
    if (!isNull(this.values[index])) this.#refuse(index);
  }

  #writeNulls(): void {
    const nulls = this.draft.nulls(this.values.length);
    for (let index = 0; index < nulls.length; index++) nulls[index] = isNull(this.values[index]) ? 1 : 0;
  }

  // Each kind has a loop of its own, so that the JIT sees one type in each.

  #writeNumbers(): void {
    const { values } = this;
    const cells = this.draft.doubles(values.length);
    for (let index = 0; index < cells.length; index++) {
      const value = values[index];
      if (typeof value !== 'number') this.#requireNull(index);
      cells[index] = typeof value === 'number' ? value : Number.NaN;
    }
  }

  #writeDates(): void {
    const { values } = this;
    const cells = this.draft.doubles(values.length);
    for (let index = 0; index < cells.length; index++) {
      const value = values[index];
      const time = isDate(value) ? value.getTime() : Number.NaN;
      if (Number.isNaN(time) && isDate(value))
        throw inputError('invalid_value', `${this.label} has an invalid Date ${this.#place(index)}`);
      if (Number.isNaN(time)) this.#requireNull(index);
      cells[index] = time;
    }
  }

  #writeBooleans(): void {
    const { values } = this;
    const cells = this.draft.int32s(values.length);
    let anyNull = false;
    for (let index = 0; index < cells.length; index++) {
      const value = values[index];
      cells[index] = value === true ? 1 : 0;
      if (typeof value === 'boolean') continue;
      this.#requireNull(index);
      anyNull = true;
    }
    if (anyNull) this.#writeNulls();
  }

  #writeBigInts(): void {
    const { values } = this;
    const cells = this.draft.int64s(values.length);
    let anyNull = false;
    for (let index = 0; index < cells.length; index++) {
      const value = values[index];
      if (typeof value === 'bigint') {
        if (BigInt.asIntN(64, value) !== value)
          throw inputError(
            'invalid_value',
            `${this.label} has ${value} ${this.#place(index)}, which is too large for a bigint`,
          );
        cells[index] = value;
      } else {
        this.#requireNull(index);
        cells[index] = 0n;
        anyNull = true;
      }
    }
    if (anyNull) this.#writeNulls();
  }

  #writeTexts(coder: TextCoder): void {
    const texts = coder.write(this.values, this.draft.int32s(this.values.length), (index) => this.#requireNull(index));
    for (let begin = 0, end = 0; begin < texts.length; begin = end) {
      for (let length = 0; end < texts.length && length < TEXT_CHUNK_LENGTH; end++)
        length += (texts[end] as string).length;
      this.#sendTexts(texts.slice(begin, end));
    }
  }

  #sendTexts(texts: string[]): void {
    const joined = texts.join('');
    const bytes = this.draft.textBytes(joined.length * 3);
    const isAscii = encoder.encodeInto(joined, bytes).written === joined.length;
    const broken = isAscii ? undefined : texts.find((text) => !text.isWellFormed());
    if (broken !== undefined) {
      const index = Array.prototype.indexOf.call(this.values, broken);
      throw inputError(
        'invalid_value',
        `${this.label} has half of a surrogate pair ${this.#place(index)}`,
        'mend the text with `toWellFormed()`',
      );
    }
    const lengths = this.draft.textLengths(texts.length);
    for (let index = 0; index < lengths.length; index++) lengths[index] = (texts[index] as string).length;
    this.draft.addTexts();
  }

  #encodeArrays(module: Module): ColumnHandle {
    const { values } = this;
    const depth = (this.nesting?.depth ?? 0) + 1;
    if (depth > DEEPEST_ARRAY)
      throw inputError('invalid_value', `${this.label} has arrays nested more than ${DEEPEST_ARRAY} deep`);
    const lengths = this.draft.int32s(values.length);
    const flat: unknown[] = [];
    const owners: number[] = [];
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (!Array.isArray(value)) this.#requireNull(index);
      const list: unknown[] = Array.isArray(value) ? value : [];
      lengths[index] = list.length;
      for (const element of list) owners[flat.push(element) - 1] = this.nesting?.rowOf(index) ?? index;
    }
    this.#writeNulls();
    const elements = encodeColumn(module, flat, this.label, { rowOf: (index) => owners[index] as number, depth });
    try {
      return unwrap(this.draft.core.finish('array', this.label, elements));
    } finally {
      elements.delete();
    }
  }
}

/** `label` names the column in errors. The caller must delete the handle. */
export function encodeColumn(
  module: Module,
  values: Values,
  label: string,
  nesting?: ConstructorParameters<typeof ColumnEncoder>[3],
): ColumnHandle {
  return withDraft(module, (draft) => new ColumnEncoder(draft, values, label, nesting).encode(module));
}

/** Leaves the values in a draft that may be used again, with the texts that `coderOf` has seen before. */
export function writeColumn(draft: Draft, values: Values, label: string, coderOf: () => TextCoder): ValueKind {
  return new ColumnEncoder(draft, values, label).write(coderOf);
}

export function withDraft(module: Module, fill: (draft: Draft) => ColumnHandle): ColumnHandle {
  const draft = new Draft(module);
  try {
    return fill(draft);
  } finally {
    draft.core.delete();
  }
}

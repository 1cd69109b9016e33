// Copies one column of JavaScript values into the module, in bulk.
import { type ColumnHandle, Draft, ValueKind, widen } from './draft.js';
import { describeValue, inputError } from './errors.js';
import type { ColumnRequest, Module } from './module.js';
import { TextCoder } from './text-codes.js';
import {
  BLOCK_ROWS,
  type Block,
  COPIED_AT_ONCE,
  eachBlock,
  Field,
  firstRowWith,
  inBlocks,
  type Pace,
  type Values,
  valueAt,
} from './values.js';

const TEXT_CHUNK_LENGTH = 1 << 22;
const DEEPEST_ARRAY = 16;
const encoder = new TextEncoder();
/** Kept between columns, since making it takes longer than a small one does. */
let spareNumbers: Float64Array | undefined;

const isNull = (value: unknown): boolean => value === null || value === undefined || Number.isNaN(value);

/** Also for one from another realm, such as a test runner's sandbox. */
export const isDate = (value: unknown): value is Date =>
  value instanceof Date || (typeof value === 'object' && Object.prototype.toString.call(value) === '[object Date]');

function kindOf(value: unknown): ValueKind | undefined {
  if (typeof value === 'string') return ValueKind.string;
  if (typeof value === 'number') return ValueKind.number;
  if (typeof value === 'boolean') return ValueKind.boolean;
  if (typeof value === 'bigint') return ValueKind.bigint;
  if (Array.isArray(value)) return ValueKind.array;
  return isDate(value) ? ValueKind.date : undefined;
}

/** For a mixed column whose type the caller has set: the core then reads each text as that type. */
export function asTexts(values: Values, numbersAreTimes: boolean, pace: Pace): unknown[] {
  const textOf = (original: unknown): unknown => {
    if (isNull(original)) return null;
    const value = numbersAreTimes && typeof original === 'number' ? new Date(original) : original;
    if (isDate(value)) return value.toJSON() ?? String(original);
    return typeof value === 'object' ? value : String(value);
  };
  const texts: unknown[] = [];
  eachBlock(values, pace, (block) => {
    for (let index = 0; index < block.end - block.start; index++)
      texts.push(textOf(block.values[block.offset + index]));
  });
  return texts;
}

/** Returns the index of the first value that is neither a number nor null. A loop without calls compiles to better code. */
function copyNumbers(values: Values, offset: number, from: number, cells: Float64Array): number {
  const end = cells.length;
  for (let index = from; index < end; index++) {
    const value = values[offset + index];
    if (typeof value === 'number') cells[index] = value;
    else if (value === null) cells[index] = Number.NaN;
    else return index;
  }
  return end;
}

/** For the elements of arrays: the row of each, and how deep they lie. */
interface Nesting {
  rowOf(index: number): number;
  depth: number;
}

class ColumnEncoder {
  /** The first value that is not NULL. It decides the kind. */
  #first: unknown;
  #firstRow = 0;
  #anyNull = false;

  constructor(
    private readonly draft: Draft,
    private readonly values: Values,
    private readonly label: string,
    private readonly nesting?: Nesting,
  ) {}

  /** Writes the values, unless they are arrays. */
  write(coderOf = () => new TextCoder()): ValueKind {
    if (ArrayBuffer.isView(this.values)) return this.#copyTypedArray();
    const { draft, values } = this;
    const kind = this.#findKind();
    const coder = kind === ValueKind.string ? coderOf() : undefined;
    if (kind === ValueKind.array) return kind;
    if (kind === ValueKind.number && values instanceof Field) return this.#writeNumberField(values);
    eachBlock(values, draft.pace, (block) => {
      if (coder) this.#writeTexts(block, coder);
      else if (kind === ValueKind.number) this.#writeNumbers(block, draft.doubles(values.length, block));
      else if (kind === ValueKind.date) this.#writeDates(block, draft.doubles(values.length, block));
      else if (kind === ValueKind.bigint) this.#writeBigInts(block, draft.int64s(values.length, block));
      else this.#writeBooleans(block, draft.int32s(values.length, block));
      draft.survey(kind, block.end);
    });
    if (this.#anyNull) this.#writeNulls();
    return kind;
  }

  encode(module: Module, request?: ColumnRequest): ColumnHandle {
    const kind = this.write();
    if (kind === ValueKind.array) return this.#encodeArrays(module);
    if (kind === ValueKind.date) return this.draft.finishDates(this.label);
    return kind === ValueKind.string && request ? this.draft.finishTexts(kind, request) : this.draft.finish(kind);
  }

  #copyTypedArray(): ValueKind {
    const { draft } = this;
    const values = this.values as Int32Array;
    const rows = values.length;
    const name: string = values[Symbol.toStringTag];
    const kind = name.startsWith('Float')
      ? ValueKind.number
      : name.startsWith('Big')
        ? ValueKind.bigint
        : ValueKind.integer;
    const copy = (start: number, end: number): void => {
      const block = { start, end, values, offset: start };
      const part = end - start === rows ? values : values.subarray(start, end);
      if (kind === ValueKind.number) draft.doubles(rows, block).set(part);
      else if (name === 'BigInt64Array') draft.int64s(rows, block).set(part as unknown as BigInt64Array);
      else if (kind === ValueKind.bigint) this.#writeBigInts(block, draft.int64s(rows, block));
      else if (name === 'Uint32Array') widen(part, draft.int64s(rows, block));
      else draft.int32s(rows, block).set(part);
      draft.survey(kind, end);
    };
    inBlocks(rows, draft.pace, copy, COPIED_AT_ONCE);
    return kind;
  }

  #findKind(): ValueKind {
    const { values } = this;
    this.#firstRow = firstRowWith(values, 0, values.length, this.draft.pace, isNull);
    if (this.#firstRow === values.length) return ValueKind.null;
    this.#first = valueAt(values, this.#firstRow);
    return kindOf(this.#first) ?? this.#refuse(this.#first, this.#firstRow);
  }

  #place(index: number): string {
    return `at index ${this.nesting?.rowOf(index) ?? index}`;
  }

  #refuse(value: unknown, index: number): never {
    const found = `${this.label} has ${describeValue(value)} ${this.#place(index)}`;
    if (kindOf(value) === undefined) throw inputError('invalid_value', `${found}, which is no SQL value`);
    throw inputError(
      'mixed_types',
      `${found}, but ${describeValue(this.#first)} ${this.#place(this.#firstRow)}`,
      'give it one type with the `types` option',
    );
  }

  #requireNull(value: unknown, index: number): void {
    if (!isNull(value)) this.#refuse(value, index);
  }

  #writeNulls(): void {
    eachBlock(this.values, this.draft.pace, (block) => {
      const { values, offset } = block;
      const nulls = this.draft.nulls(this.values.length, block);
      for (let index = 0; index < nulls.length; index++) nulls[index] = isNull(values[offset + index]) ? 1 : 0;
    });
  }

  #writeNumberField(field: Field): ValueKind {
    const { draft } = this;
    // Not straight into the draft, since a getter may make the module's memory grow.
    const scratch = spareNumbers ?? new Float64Array(BLOCK_ROWS);
    spareNumbers = undefined;
    inBlocks(field.length, draft.pace, (start, end) => {
      const numbers = scratch.subarray(0, end - start);
      field.readNumbers(start, numbers, (value, index) => this.#requireNull(value, index));
      draft.doubles(field.length, { start, end }).set(numbers);
      draft.survey(ValueKind.number, end);
    });
    spareNumbers = scratch;
    return ValueKind.number;
  }

  // Each kind has a loop of its own, so that the JIT sees one type in each.

  #writeNumbers({ values, offset, start }: Block, cells: Float64Array): void {
    for (let index = 0; index < cells.length; index++) {
      index = copyNumbers(values, offset, index, cells);
      if (index === cells.length) break;
      this.#requireNull(values[offset + index], start + index);
      cells[index] = Number.NaN;
    }
  }

  #writeDates({ values, offset, start }: Block, cells: Float64Array): void {
    for (let index = 0; index < cells.length; index++) {
      const value = values[offset + index];
      const time = isDate(value) ? value.getTime() : Number.NaN;
      if (Number.isNaN(time) && isDate(value))
        throw inputError('invalid_value', `${this.label} has an invalid Date ${this.#place(start + index)}`);
      if (Number.isNaN(time)) this.#requireNull(value, start + index);
      cells[index] = time;
    }
  }

  #writeBooleans({ values, offset, start }: Block, cells: Int32Array): void {
    for (let index = 0; index < cells.length; index++) {
      const value = values[offset + index];
      cells[index] = value === true ? 1 : 0;
      if (typeof value === 'boolean') continue;
      this.#requireNull(value, start + index);
      this.#anyNull = true;
    }
  }

  #writeBigInts({ values, offset, start }: Block, cells: BigInt64Array): void {
    for (let index = 0; index < cells.length; index++) {
      const value = values[offset + index];
      if (typeof value === 'bigint') {
        if (BigInt.asIntN(64, value) !== value)
          throw inputError(
            'invalid_value',
            `${this.label} has ${value} ${this.#place(start + index)}, which is too large for a bigint`,
          );
        cells[index] = value;
      } else {
        this.#requireNull(value, start + index);
        cells[index] = 0n;
        this.#anyNull = true;
      }
    }
  }

  #writeTexts(block: Block, coder: TextCoder): void {
    const { values, offset, start } = block;
    const onOther = (index: number) => this.#requireNull(values[offset + index], start + index);
    const texts = coder.write(block, this.draft.int32s(this.values.length, block), onOther);
    for (let begin = 0, end = 0; begin < texts.length; begin = end) {
      for (let length = 0; end < texts.length && length < TEXT_CHUNK_LENGTH; end++)
        length += (texts[end] as string).length;
      this.#sendTexts(end - begin === texts.length ? texts : texts.slice(begin, end), block);
    }
  }

  #sendTexts(texts: string[], { values, offset, start }: Block): void {
    const joined = texts.join('');
    const { written } = encoder.encodeInto(joined, this.draft.textBytes(joined.length * 3));
    const broken = written === joined.length ? undefined : texts.find((text) => !text.isWellFormed());
    if (broken !== undefined) {
      const index = start + Array.prototype.indexOf.call(values, broken, offset) - offset;
      throw inputError(
        'invalid_value',
        `${this.label} has half of a surrogate pair ${this.#place(index)}`,
        'mend the text with `toWellFormed()`',
      );
    }
    const lengths = this.draft.textLengths(texts.length);
    for (let index = 0; index < lengths.length; index++) lengths[index] = (texts[index] as string).length;
    this.draft.addTexts(written, written === joined.length);
  }

  #encodeArrays(module: Module): ColumnHandle {
    const { draft, label, nesting } = this;
    const depth = (nesting?.depth ?? 0) + 1;
    if (depth > DEEPEST_ARRAY)
      throw inputError('invalid_value', `${label} has arrays nested more than ${DEEPEST_ARRAY} deep`);
    const flat: unknown[] = [];
    const owners: number[] = [];
    eachBlock(this.values, draft.pace, (block) => {
      const lengths = draft.int32s(this.values.length, block);
      for (let index = 0; index < lengths.length; index++) {
        const [value, row] = [block.values[block.offset + index], block.start + index];
        if (!Array.isArray(value)) this.#requireNull(value, row);
        const list: unknown[] = Array.isArray(value) ? value : [];
        lengths[index] = list.length;
        for (const element of list) owners[flat.push(element) - 1] = nesting?.rowOf(row) ?? row;
      }
    });
    this.#writeNulls();
    const inner = { rowOf: (index: number) => owners[index] as number, depth };
    const elements = withDraft(module, (own) => new ColumnEncoder(own, flat, label, inner).encode(module));
    try {
      return draft.finish(ValueKind.array, elements);
    } finally {
      elements.delete();
    }
  }
}

/** `label` names the column in errors. With a request, texts that spell times become those. The caller must delete the handle. */
export function encodeColumn(module: Module, values: Values, label: string, request?: ColumnRequest): ColumnHandle {
  return withDraft(module, (draft) => new ColumnEncoder(draft, values, label).encode(module, request));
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
    draft.delete();
  }
}

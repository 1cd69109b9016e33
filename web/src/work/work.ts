// What a user has made: the stored format of share links and saved work. Fields may be added, with a default. Anything
// else needs a new VERSION, and code that still reads the old one. See docs/playground.md.
import * as v from 'valibot';

export const VERSION = 1;
export const MOST_TABLES = 12;

export const views = ['matches', 'automata', 'debug', 'learn', 'translate'] as const;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const readSchema = v.partial(
  v.object({
    dateOrder: v.picklist(['dmy', 'mdy', 'ymd']),
    delimiter: v.string(),
    decimal: v.picklist(['.', ',']),
    encoding: v.string(),
    header: v.union([count, v.literal(false)]),
    footer: count,
    fillShortRows: v.boolean(),
    quotes: v.boolean(),
    nulls: v.array(v.string()),
    path: v.string(),
    format: v.picklist(['csv', 'tsv', 'json', 'jsonl', 'arrow', 'parquet']),
  }),
);

const sourceSchema = v.variant('kind', [
  v.object({ kind: v.literal('text'), text: v.string() }),
  v.object({ kind: v.literal('dataset'), id: v.string() }),
  v.object({ kind: v.literal('bytes'), fileName: v.string(), base64: v.string() }),
  // A large file stays in the browser that it was dropped into.
  v.object({ kind: v.literal('file'), fileName: v.string(), key: v.string() }),
]);

// Valibot's own records drop a column named `constructor`.
const typesSchema = v.custom<Record<string, string>>(
  (types) => types instanceof Object && Object.values(types).every((type) => typeof type === 'string'),
);

const tableSchema = v.object({
  name: v.string(),
  source: sourceSchema,
  types: v.optional(typesSchema, {}),
  read: v.optional(readSchema, {}),
});

const workSchema = v.object({
  language: v.picklist(['sql', 'hamelin']),
  query: v.string(),
  tables: v.pipe(
    v.array(tableSchema),
    v.maxLength(MOST_TABLES),
    v.check((tables) => new Set(tables.map(({ name }) => name)).size === tables.length),
  ),
  example: v.optional(v.string()),
  view: v.optional(v.fallback(v.picklist(views), 'matches'), 'matches'),
  lesson: v.optional(v.string(), 'pattern'),
  pattern: v.optional(v.string(), '(A | B)* A B B'),
  word: v.optional(v.string(), 'A B B'),
  filter: v.optional(v.string(), "price > 10 AND NOT (symbol IN ('ACME', 'BOLT') OR volume IS NULL)"),
});

export type Work = v.InferOutput<typeof workSchema>;
export type TableSpec = Work['tables'][number];
export type Source = TableSpec['source'];
export type ReadSettings = TableSpec['read'];
export type Language = Work['language'];
export type View = Work['view'];

/** Fills in the defaults. */
export const completeWork = (parts: v.InferInput<typeof workSchema>): Work => v.parse(workSchema, parts);

/** Its message completes a sentence such as "This link …". */
export class UnreadableWork extends Error {}

export const damaged = (): UnreadableWork => new UnreadableWork('is damaged or incomplete');

export function checkVersion(version: unknown): void {
  if (typeof version === 'number' && version > VERSION)
    throw new UnreadableWork(`was made by a newer playground (format ${version}; this one reads up to ${VERSION})`);
  if (version !== VERSION) throw damaged();
}

export function readWork(stored: unknown): Work {
  const parsed = v.safeParse(workSchema, stored, { abortEarly: true });
  if (!parsed.success) throw damaged();
  return parsed.output;
}

export const reasonOf = (error: unknown): string => (error instanceof UnreadableWork ? error : damaged()).message;

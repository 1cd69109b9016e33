// Runs translated queries on Trino, and compares what comes back with rowrex's results.
import assert from 'node:assert/strict';
import { comparable, engine } from '../js/support.mjs';
import { queryTrino } from './trino.mjs';

const quoted = (text, quote) => `${quote}${text.replaceAll(quote, quote + quote)}${quote}`;

function literal(value, type) {
  if (value === null) return 'NULL';
  if (type === 'timestamp') return `TIMESTAMP '${value.replace('T', ' ').replace('Z', '')}'`;
  return type === 'varchar' ? quoted(value, "'") : `${type} '${value}'`;
}

/** A table is `{ columns: [{ name, type }], rows }`. A column `a.b` becomes a field of a ROW, unless it says `flat`. */
function tableSql({ columns, rows }) {
  const groups = new Map();
  for (const [index, { name, type, flat }] of columns.entries()) {
    const [outer, field] = flat ? [name] : name.split('.');
    const sqlType = type === 'timestamp' ? 'timestamp(6)' : type;
    groups.set(outer, [...(groups.get(outer) ?? []), { field, sqlType, value: `c${index}` }]);
  }
  const items = [...groups].map(([name, parts]) => {
    const type = parts[0].field
      ? `ROW(${parts.map(({ field, sqlType }) => `"${field}" ${sqlType}`)})`
      : parts[0].sqlType;
    return `CAST(${parts[0].field ? `ROW(${parts.map(({ value }) => value)})` : parts[0].value} AS ${type}) AS ${quoted(name, '"')}`;
  });
  const values = (rows.length > 0 ? rows : [columns.map(() => null)]).map(
    (row) => `ROW(${row.map((value, i) => literal(value, columns[i].type))})`,
  );
  return `SELECT ${items} FROM (VALUES ${values}) AS v (${columns.map((_, i) => `c${i}`)}) WHERE ${rows.length > 0}`;
}

function rowObjects({ columns, rows }) {
  return rows.map((values) => {
    const row = {};
    for (const [index, { name, flat }] of columns.entries()) {
      const [outer, field] = flat ? [name] : name.split('.');
      row[outer] = field ? { ...row[outer], [field]: values[index] } : values[index];
    }
    return row;
  });
}

/** What `engine.query` takes for the tables, and `engine.translate` may. */
export function dataOf(tables) {
  const entries = Object.entries(tables);
  return {
    tables: Object.fromEntries(entries.map(([name, table]) => [name, rowObjects(table)])),
    types: Object.fromEntries(
      entries.flatMap(([name, { columns }]) => columns.map((column) => [`${name}.${column.name}`, column.type])),
    ),
  };
}

/** As rowrex gives it. */
function fromTrino(value, type) {
  if (value === null) return null;
  if (type.startsWith('array(')) return value.map((element) => fromTrino(element, type.slice(6, -1)));
  if (type === 'double') return Number(value);
  if (/^(date|timestamp)/.test(type)) {
    const [, sign, year, day, time = '00:00'] = value.match(/^([+-]?)(\d+)(\S+)(?: (.*))?$/);
    return new Date(`${sign || '+'}${year.padStart(6, '0')}${day}T${time}Z`);
  }
  if (type !== 'INTERVAL DAY TO SECOND') return value;
  const [days, hours, minutes, seconds] = value.replace('-', '').split(/[ :]/).map(Number);
  return Math.round((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * (value.startsWith('-') ? -1000 : 1000));
}

/** Gives `{ columns, rows }` or `{ error }`. The session's zone is far from UTC, since no result may depend on it. */
export async function runOnTrino(sql, tables = {}) {
  const used = Object.entries(tables).filter(([name]) => sql.toLowerCase().includes(`${quoted(name, '"')} as t`));
  const named = used.map(([name, table]) => `${quoted(name, '"')} AS (${tableSql(table)})`);
  const answer = await queryTrino(named.length > 0 ? `WITH ${named}\n${sql}` : sql, 'Asia/Kathmandu');
  if (answer.error) return answer;
  const fields = answer.columns.flatMap(({ name, type }, index) => {
    if (!type.startsWith('row(')) return [{ name, read: (row) => fromTrino(row[index], type) }];
    return [...type.slice(4).matchAll(/"?(\w+)"? (\w+)/g)].map(([, field, fieldType], place) => ({
      name: `${name}.${field}`,
      read: (row) => fromTrino(row[index]?.[place] ?? null, fieldType),
    }));
  });
  return {
    columns: fields.map(({ name }) => name),
    rows: answer.rows.map((row) => fields.map(({ read }) => read(row))),
  };
}

/** `spell` is applied to each column's name before comparing. */
export async function assertOnTrino(sql, tables, expected, ordered, spell = (name) => name) {
  const { error, columns, rows } = await runOnTrino(sql, tables);
  try {
    assert.equal(error?.message, undefined);
    assert.deepEqual(columns.map(spell), expected.columns.map(spell));
    assert.deepEqual(comparable(rows, ordered), comparable(expected.rows, ordered));
  } catch (difference) {
    throw new Error(`${sql}\n${difference.message}`);
  }
}

export function resultOf(text, tables, options) {
  const { tables: data, types } = dataOf(tables);
  const result = engine.query(text, data, { ...options, types });
  return {
    columns: result.columns.map(({ name }) => name),
    rows: result.toArray().map((row) => result.columns.map(({ name }) => row[name])),
  };
}

/** Checks a few at a time, and reports all that fail together. */
export async function checkAll(cases, check, describe) {
  const failures = [];
  const pending = cases.values();
  const work = async () => {
    for (const each of pending)
      await check(each).catch((error) => failures.push(`${describe(each)}\n${error.message}`));
  };
  await Promise.all([work(), work(), work()]);
  assert.equal(failures.length, 0, `${failures.length} failed, among them:\n${failures.slice(0, 12).join('\n\n')}`);
}

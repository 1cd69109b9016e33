// Random queries that mean the same here and in Trino. They avoid where the two differ on purpose: division, loops whose
// body can be empty, RUNNING FIRST under ALL ROWS PER MATCH, PREV(CLASSIFIER()) in DEFINE, and any result that depends on
// the order of ties.
import { seededRandom } from '../js/support.mjs';

/** Each generator gives `{ sql, ordered }`, over its own tables `t` and `u` of (id, g, x, y, s), where `id` is unique. */
export function queryGenerators(seed) {
  const random = seededRandom(seed);
  const { pick } = random;
  const oneOf = (...makers) => pick(makers)();
  const maybe = (text, oneIn = 2) => (random(oneIn) === 0 ? text : '');
  const several = (fewest, most, make) => Array.from({ length: fewest + random(most - fewest + 1) }, (_, i) => make(i));
  const named = (fewest, most, prefix, make) => several(fewest, most, (i) => `${make()} AS ${prefix}${i}`).join(', ');
  const comparison = () => pick(['=', '<>', '<', '<=', '>', '>=']);
  const direction = () => pick(['', '', ' DESC', ' NULLS FIRST', ' DESC NULLS FIRST', ' ASC NULLS LAST']);

  function table(name, size) {
    const orNull = (value) => (random(7) === 0 ? 'NULL' : value);
    const row = (id) => [id, orNull(random(2)), orNull(random(5)), orNull(random(9) - 3), orNull(`'${pick('abc')}'`)];
    const rows = several(size, size, row);
    for (let i = size - 1; i > 0; i--) rows.push(...rows.splice(random(i + 1), 1));
    // The last row settles the types, and lets a table be empty.
    const values = [...rows, [-1, 0, 0, 0, "'a'"]].map((cells) => `(${cells})`);
    return `${name} AS (SELECT * FROM (VALUES ${values}) AS v (id, g, x, y, s) WHERE id >= 0)`;
  }

  const query = (body, { rows = random(16), ordered = false } = {}) => ({
    sql: `WITH ${table('t', rows)},\n${table('u', random(8))}\n${body}`,
    ordered,
  });

  const column = () => pick(['x', 'y']);
  const constant = () => String(random(5));
  const subquery = () => `(SELECT ${column()} FROM u${maybe(` WHERE id ${comparison()} ${constant()}`)})`;

  const number = (read, depth = 2) =>
    depth === 0 || random(3) > 0
      ? read()
      : oneOf(
          () => `(${number(read, depth - 1)} ${pick('+-*')} ${oneOf(constant, read)})`,
          () => `coalesce(${number(read, depth - 1)}, ${constant()})`,
          () => `CASE WHEN ${condition(read, depth - 1)} THEN ${read()}${maybe(` ELSE ${constant()}`)} END`,
          () => `CASE ${read()} WHEN 1 THEN 7 WHEN 2 THEN ${read()} ELSE 0 END`,
          () => `nullif(${read()}, ${constant()})`,
        );

  function condition(read, depth = 2) {
    const value = () => number(read, depth);
    const compared = () => `${value()} ${comparison()} ${oneOf(constant, value)}`;
    if (depth === 0 || random(2) === 0) return compared();
    return oneOf(
      () => `(${condition(read, depth - 1)} ${pick(['AND', 'OR', 'OR'])} ${condition(read, depth - 1)})`,
      () => `(${compared()} OR ${read()} IS NULL)`,
      () => `NOT (${condition(read, depth - 1)})`,
      () => `${value()} IS ${maybe('NOT ')}NULL`,
      () => `${value()} IS ${maybe('NOT ')}DISTINCT FROM ${read()}`,
      () => `${value()} ${maybe('NOT ')}BETWEEN ${random(3)} AND ${oneOf(constant, read)}`,
      () => `${value()} ${maybe('NOT ')}IN (${several(1, 3, constant)}${maybe(', NULL', 5)})`,
    );
  }

  const subqueryCondition = (read) =>
    oneOf(
      () => `${read()} ${maybe('NOT ')}IN ${subquery()}`,
      () => `${read()} ${comparison()} (SELECT ${pick(['min', 'max', 'count'])}(${column()}) FROM u)`,
      () => `${maybe('NOT ')}EXISTS ${subquery()}`,
    );

  const aggregate = (read) => `${pick(['sum', 'min', 'max', 'count'])}(${number(read, 1)})`;

  /** Only a pattern that cannot be empty is repeated. */
  function pattern(depth, { anchors, exclusions }) {
    const part = () => pattern(depth - 1, { anchors, exclusions });
    const group = (parts, text, canBeEmpty) => ({ text: text(parts.map((each) => each.text)), canBeEmpty });
    const all = (parts, text) => group(parts, text, !parts.some((each) => !each.canBeEmpty));
    const kind = depth === 0 ? 0 : random(12);
    let result = { text: pick('ABC'), canBeEmpty: false };
    if (kind >= 7) {
      result = all(several(2, 3, part), (texts) => `(${texts.join(' ')})`);
    } else if (kind >= 5) {
      const parts = several(2, 2, part);
      result = group(parts, (texts) => `(${texts.join(' | ')})`, parts[0].canBeEmpty || parts[1].canBeEmpty);
    } else if (kind === 4) {
      result = all(several(2, 2, part), (texts) => `PERMUTE(${texts})`);
    } else if (kind === 3 && exclusions) {
      result = all([part()], (texts) => `{- ${texts} -}`);
    } else if (kind === 2 && anchors) {
      result = all([part()], (texts) => pick([`(^ ${texts})`, `(${texts} $)`]));
    }
    if (result.canBeEmpty || random(2) === 0) return result;
    const quantifier = pick(['+', '+', '*', '?', '{2}', '{1,2}', '{,2}', '{2,}']);
    return { text: result.text + quantifier + maybe('?', 4), canBeEmpty: ['*', '?', '{,2}'].includes(quantifier) };
  }

  /** The parts that MATCH_RECOGNIZE and a window share. */
  function rowPattern({ inWindow = false, allRows = false, exclusions = true }) {
    const text = several(1, 2, () => pattern(2, { anchors: !inWindow, exclusions }).text).join(' ');
    const variables = [...new Set(text.match(/\b[ABC]\b/g))];
    const sets = [...variables, 'U'];
    const prefix = () => maybe(`${pick(sets)}.`);
    const classifier = () => `classifier(${maybe(pick(sets))})`;
    const offset = () => maybe(`, ${random(3)}`);
    let first = allRows ? 'FINAL first' : 'first';

    function navigated(target, semantics) {
      const logical = () => `${pick([`${semantics}last`, first])}(${target}${offset()})`;
      const step = () => pick(['prev', 'next']);
      return oneOf(
        () => target,
        logical,
        () => `${step()}(${target}${offset()})`,
        () => `${step()}(${logical()}${offset()})`,
      );
    }

    function read(semantics) {
      const of = prefix();
      return oneOf(
        column,
        () => navigated(of + column(), semantics),
        () => navigated(of + column(), semantics),
        () => navigated(`(${of}x + ${of}y)`, semantics),
        () => semantics + aggregate(() => of + column()),
        () => `${semantics}count(${of}*)`,
        () => (inWindow ? column() : 'match_number()'),
      );
    }

    function measure() {
      const semantics = pick(['', 'RUNNING ', 'FINAL ']);
      return oneOf(
        // In a window, Trino gives NULL for the COALESCE of an empty match.
        () => (inWindow ? `${read(semantics)} + 1` : number(() => read(semantics))),
        () => read(semantics),
        () => navigated(classifier(), semantics),
        () => `${semantics}array_agg(${oneOf(classifier, () => prefix() + pick(['id', 'x', 's']))})`,
      );
    }

    const definition = () =>
      oneOf(
        () => condition(column, 1),
        () => `${column()} ${comparison()} ${pick(['prev', 'next'])}(${column()}${offset()})`,
        () => condition(() => read(maybe('RUNNING ', 4)), 1),
        () => condition(() => read(''), 1),
        () => `${pick(['first', 'last'])}(${classifier()}${offset()}) IS DISTINCT FROM '${pick(variables)}'`,
        () =>
          oneOf(
            () => `count(${classifier()}) < 3`,
            () => subqueryCondition(column),
          ),
      );
    const skip = oneOf(
      () => '',
      () => 'AFTER MATCH SKIP PAST LAST ROW',
      () => 'AFTER MATCH SKIP TO NEXT ROW',
      () => `AFTER MATCH SKIP TO ${pick(['NEXT ROW', `${pick(['', 'FIRST ', 'LAST '])}${pick(sets)}`])}`,
    );
    const defined = variables.filter((_, i) => i === 0 || random(4) > 0);
    const measures = `MEASURES ${named(3, 5, 'm', measure)}`;
    first = 'first';
    return {
      measures,
      rest: `${skip} ${inWindow ? pick(['', 'INITIAL', 'SEEK', 'SEEK']) : ''} PATTERN (${text})
        SUBSET U = (${[...new Set(several(1, 2, () => pick(variables)))]})
        DEFINE ${defined.map((variable) => `${variable} AS ${definition()}`).join(', ')}`,
    };
  }

  const partitioning = () => maybe(`PARTITION BY ${pick(['g', 'g', 's', 'g, s'])}`);
  const totalOrder = () => `ORDER BY ${maybe(`${pick(['x', 's'])}${direction()}, `, 3)}id${maybe(' DESC', 4)}`;

  function matchRecognize() {
    const all = 'ALL ROWS PER MATCH';
    const unmatched = `${all} WITH UNMATCHED ROWS`;
    const rows = pick([
      '',
      'ONE ROW PER MATCH',
      all,
      `${all} SHOW EMPTY MATCHES`,
      `${all} OMIT EMPTY MATCHES`,
      unmatched,
    ]);
    const { measures, rest } = rowPattern({ allRows: rows.startsWith(all), exclusions: rows !== unmatched });
    const order = `ORDER BY ${maybe(`x${direction()}, `, 3)}id${maybe(' DESC', 4)}`;
    return query(`SELECT * FROM t MATCH_RECOGNIZE (${partitioning()} ${order} ${measures} ${rows} ${rest})`);
  }

  const valueFunction = () =>
    oneOf(
      () => `${pick(['first_value', 'last_value'])}(${pick('xys')})`,
      () => `nth_value(${column()}, ${1 + random(3)})`,
    ) + maybe(' IGNORE NULLS', 3);

  function windowPattern() {
    const { measures, rest } = rowPattern({ inWindow: true });
    const end = pick([
      'UNBOUNDED FOLLOWING',
      'UNBOUNDED FOLLOWING',
      'CURRENT ROW',
      ...several(3, 3, () => `${random(6)} FOLLOWING`),
    ]);
    const call = () =>
      `${oneOf(
        () => aggregate(column),
        () => pick(['count(*)', 'array_agg(id)']),
        valueFunction,
      )} OVER w`;
    return query(`SELECT id, m0 OVER w AS a, m1 OVER w AS b, m2 OVER w AS c, ${named(1, 2, 'f', call)} FROM t
      WINDOW w AS (${partitioning()} ${totalOrder()} ${measures} ROWS BETWEEN CURRENT ROW AND ${end} ${rest})`);
  }

  function windowFunctions() {
    const reach = pick([3, 40]);
    function frame() {
      const bounds = ['UNBOUNDED PRECEDING', `${random(reach)} PRECEDING`, 'CURRENT ROW', `${random(reach)} FOLLOWING`];
      const begin = random(4);
      const ends = [
        null,
        `${random(reach)} PRECEDING`,
        'CURRENT ROW',
        `${random(reach)} FOLLOWING`,
        'UNBOUNDED FOLLOWING',
      ];
      return `ROWS BETWEEN ${bounds[begin]} AND ${pick(ends.slice(Math.max(begin, 1)))}`;
    }
    const over = (...parts) => `OVER (${partitioning()} ${parts.join(' ')})`;
    const tiedOrder = () => `ORDER BY ${pick('xys')}${direction()}`;
    const range = () =>
      `RANGE BETWEEN ${pick(['UNBOUNDED PRECEDING', 'CURRENT ROW'])} AND ${pick(['CURRENT ROW', 'UNBOUNDED FOLLOWING'])}`;
    const call = () =>
      oneOf(
        () => `${pick(['rank', 'dense_rank', 'percent_rank', 'cume_dist'])}() ${over(tiedOrder())}`,
        () => `${pick(['row_number()', `ntile(${1 + random(5)})`])} ${over(totalOrder())}`,
        () =>
          `${pick(['lag', 'lead'])}(x${pick(['', ', 0', ', 2', ', 3, y'])})${maybe(' IGNORE NULLS', 3)} ${over(totalOrder())}`,
        () => `${valueFunction()} ${over(totalOrder(), maybe(frame()))}`,
        () => `${aggregate(column)} ${over(maybe(`${tiedOrder()} ${maybe(range())}`))}`,
        () => `${aggregate(column)} ${over(totalOrder(), frame())}`,
        () => `${pick(['avg(y)', 'count(*)', 'max(s)', 'array_agg(x)'])} ${over(totalOrder(), frame())}`,
      );
    return query(`SELECT id, ${named(3, 5, 'f', call)} FROM t`, { rows: random(reach * 3) });
  }

  function grouping() {
    const keys = [...new Set(several(0, 2, () => pick(['g', 's', 'x', 'x + y', 'x > 2'])))];
    const call = () =>
      oneOf(
        () => aggregate(column),
        () => `${aggregate(column)} FILTER (WHERE ${condition(column, 1)})`,
        () => `${pick(['count', 'sum'])}(DISTINCT ${column()})`,
        () => pick(['count(*)', 'avg(y)', 'min(s)', 'max(x) - min(y)', `array_agg(x ORDER BY y${direction()}, id)`]),
      );
    const items = [...keys, named(1, 3, 'a', call), ...several(0, 1, () => 'rank() OVER (ORDER BY count(*))')];
    const groupBy = keys.length > 0 ? `GROUP BY ${keys.map((key, i) => pick([key, i + 1]))}` : '';
    return query(`SELECT ${maybe('DISTINCT', 4)} ${items} FROM t ${maybe(`WHERE ${condition(column)}`)} ${groupBy}
      ${maybe(`HAVING ${condition(() => aggregate(column), 1)}`, 3)}`);
  }

  function joins() {
    const kind = () => pick(['JOIN', 'INNER JOIN', 'LEFT JOIN', 'RIGHT OUTER JOIN', 'FULL JOIN']);
    if (random(5) === 0) return query(`SELECT * FROM t ${kind()} u USING (${pick(['x', 's', 'y, g'])})`);
    const aliases = ['a'];
    const read = () => `${pick(aliases)}.${column()}`;
    const joined = several(1, 2, (i) => {
      const alias = 'bc'[i];
      const key = `${number(read, 1)} = ${alias}.${column()}`;
      aliases.push(alias);
      const on = pick([key, `${key} AND ${condition(read, 1)}`, `a.s = ${alias}.s`, condition(read, 1)]);
      return random(5) === 0 ? `CROSS JOIN u ${alias}` : `${kind()} ${pick('tu')} ${alias} ON ${on}`;
    });
    const where = maybe(`WHERE ${several(1, 2, () => condition(read, 1)).join(' AND ')}`);
    return query(`SELECT ${aliases.map((alias) => `${alias}.id`)}, ${read()} FROM t a ${joined.join(' ')} ${where}`);
  }

  function setsAndOrder() {
    const where = () =>
      maybe(
        `WHERE ${oneOf(
          () => condition(column),
          () => subqueryCondition(column),
        )}`,
      );
    const select = () => `SELECT ${maybe('DISTINCT', 4)} ${number(column)} AS n, s FROM ${pick('tu')} ${where()}`;
    const terms = several(1, 3, (i) => `${i > 0 ? pick(['UNION', 'UNION ALL']) : ''} ${select()}`).join(' ');
    const paging = `${maybe(`OFFSET ${random(4)}`)} ${maybe(pick([`LIMIT ${random(9)}`, 'FETCH FIRST 3 ROWS ONLY']))}`;
    const order = `ORDER BY ${pick(['n', '1'])}${direction()}, s${direction()} ${paging}`;
    return query(pick([`${terms} ${order}`, `SELECT * FROM (${terms}) AS q ${order}`]), { ordered: true });
  }

  return { matchRecognize, windowPattern, windowFunctions, grouping, joins, setsAndOrder };
}

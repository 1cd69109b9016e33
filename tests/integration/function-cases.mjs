// What is compared with Trino. A scalar case is a list of pools, named a, b, c and d, and expressions over every
// combination of their values. Where Trino needs other words for the same meaning, an expression is [ours, Trino's].
import {
  arrays,
  bigint,
  bigints,
  boolean,
  date,
  dates,
  double,
  doubleArray,
  doubles,
  integerArray,
  integers,
  interval,
  months,
  part,
  plainDouble,
  small,
  text,
  textArray,
  texts,
  timestamp,
  timestamps,
} from './function-values.mjs';

/** `each('abs sign', '#(a)')` is `abs(a)` and `sign(a)`. */
const each = (names, form) => names.split(/\s+/).map((name) => form.replaceAll('#', name));

const COMPARISONS = [...each('= <> < <= > >=', 'a # b'), 'a IS DISTINCT FROM b'];
const CHOICES = each('greatest least coalesce nullif', '#(a, b)');
const DATE_FIELDS = 'year quarter month week day day_of_month day_of_week dow day_of_year doy year_of_week yow';
const DATE_UNITS = 'day week month quarter year';
const UNITS = `millisecond second minute hour ${DATE_UNITS}`;
const SET_FUNCTIONS = 'array_union array_intersect array_except arrays_overlap concat';
const OF_ONE_ARRAY = each('cardinality array_distinct array_sort array_min array_max reverse', '#(a)');
const SEARCHES = [...each('contains array_position array_remove concat', '#(a, b)'), 'a || b', 'b || a'];

const patterns = texts(
  '',
  'a',
  'a*',
  '(a)(n)?',
  '^.',
  '.$',
  '(?i)Ë|B',
  '(?s)d.',
  '(?m)^|$',
  '(?x) a  n # note',
  '\\s+',
  '\\S+',
  '[^\\s,]+',
  '\\w+',
  '\\W',
  '\\b',
  '\\B',
  '\\p{L}+',
  '\\p{Lu}',
  '\\p{Greek}',
  '\\P{Alpha}',
  '[[:upper:][:space:]]',
  '[\\w-]+',
  '\\,|\\ ',
  '\\Qa,\\E',
  '\\Aa|a\\z',
  'd\\Z',
  '\\x{1F600}',
  '[]a]',
  'a{2}',
  'a{',
  '(?<v>a)\\k<v>',
  '(a)\\1',
  '(?<=a).',
  'a+?',
  '(',
  '[a',
  '*',
);

export const scalarCases = {
  'one integer': [[bigint], [...each('abs sign ceil ceiling floor round bitwise_not sqrt', '#(a)'), '-a', '+a']],
  'two integers': [
    [bigint, bigint],
    [
      ...each('+ - * %', 'a # b'),
      ['a / b', 'CAST(a AS DOUBLE) / b'],
      ['mod(a, b)', 'a % b'],
      ...each('bitwise_and bitwise_or bitwise_xor', '#(a, b)'),
      ...COMPARISONS,
      ...CHOICES,
      'a IN (1, b)',
      'a BETWEEN -1 AND b',
    ],
  ],
  bits: [
    [bigint, integers(-1, 0, 1, 2, 8, 63, 64, 65)],
    each('bitwise_left_shift bitwise_right_shift bitwise_right_shift_arithmetic bit_count', '#(a, b)'),
  ],
  'one double': [
    [double],
    [
      ...each(
        `abs sign ceil floor round truncate sqrt cbrt exp ln log2 log10 sin cos tan asin acos atan sinh cosh tanh degrees radians is_nan is_finite is_infinite`,
        '#(a)',
      ),
      '-a',
    ],
  ],
  'two doubles': [
    [double, double],
    [...each('+ - * / %', 'a # b'), ...each('mod power pow log atan2', '#(a, b)'), ...COMPARISONS, ...CHOICES],
  ],
  'rounding doubles': [[double, integers(-3, -1, 0, 1, 2, 15, 30)], ['round(a, b)']],
  'rounding integers': [[bigint, integers(-18, -2, -1, 0, 2)], ['round(a, b)']],
  'truncating to digits': [
    [plainDouble, integers(-2, 0, 1, 2)],
    [['truncate(a, b)', 'CAST(truncate(CAST(a AS DECIMAL(18, 6)), b) AS DOUBLE)']],
  ],
  buckets: [
    [double, doubles(0, 10, -2.5, Infinity), doubles(0, 10), bigints(-1, 0, 1, 4)],
    ['width_bucket(a, b, c, d)'],
  ],
  'listed buckets': [[double, arrays('DOUBLE', '', '1e0', '-1e0, 0e0, 1e0, 10e0')], ['width_bucket(a, b)']],
  constants: [
    [boolean],
    [
      ...each('pi e nan infinity', '#()'),
      'typeof(a)',
      "typeof(ARRAY[DATE '2020-01-01'])",
      'typeof(1e0)',
      'now() = now()',
      'current_date = date(now())',
      "now() > TIMESTAMP '2020-01-01'",
    ],
  ],
  logic: [
    [boolean, boolean],
    ['a AND b', 'a OR b', 'NOT a', 'a IS NULL', 'if(a, 1, 2)', 'if(a, b)', 'CASE a WHEN b THEN 1 END', ...COMPARISONS],
  ],

  'one text': [
    [text],
    [
      ...each('length upper lower trim ltrim rtrim reverse normalize', '#(a)'),
      ...each('NFD NFKC NFKD', '#').map((form) => [`normalize(a, '${form}')`, `normalize(a, ${form})`]),
    ],
  ],
  'code points': [[texts('a', 'ë', 'ﬁ', '😀')], ['codepoint(CAST(a AS VARCHAR(1)))']],
  characters: [[bigints(-1, 0, 65, 127, 128, 2047, 2048, 65535, 65536, 1114111, 1114112, 55296)], ['chr(a)']],
  'two texts': [
    [text, part],
    [
      ...each(
        'concat strpos starts_with replace split trim ltrim rtrim levenshtein_distance hamming_distance',
        '#(a, b)',
      ),
      'a || b',
      'POSITION(b IN a)',
      ...each('BOTH LEADING TRAILING', 'TRIM(# b FROM a)'),
      ...COMPARISONS,
      ...CHOICES,
    ],
  ],
  'three texts': [[text, part, texts('', '-', '😀é')], each('replace translate concat concat_ws', '#(a, b, c)')],
  'two texts and a number': [
    [text, part, small],
    [...each('strpos split split_part', '#(a, b, c)'), 'lpad(a, c, b)', 'rpad(a, c, b)'],
  ],
  substrings: [
    [text, small, small],
    ['substr(a, b)', 'substr(a, b, c)', 'substring(a, b, c)', 'SUBSTRING(a FROM b FOR c)'],
  ],
  like: [
    [
      texts('', 'a', 'abc', 'a%c', 'a_c', 'a!c', 'a\nc', '😀', 'abab', 'ABC'),
      texts(
        '',
        '%',
        '_',
        '__',
        'a%',
        '%c',
        'a_c',
        '%b%',
        '%ab',
        'a%%c',
        '%_',
        'a!%c',
        'a!_c',
        'a!!c',
        'a!c',
        '!',
        'a.c',
      ),
    ],
    ['a LIKE b', 'a NOT LIKE b', "a LIKE b ESCAPE '!'"],
  ],
  'regular expressions': [
    [text, patterns],
    [
      ...each(
        'regexp_like regexp_extract regexp_extract_all regexp_replace regexp_split regexp_count regexp_position',
        '#(a, b)',
      ),
      "regexp_replace(a, b, '<$0>')",
    ],
  ],
  groups: [
    [texts('', 'banana', '😀a😀an'), texts('a', '(a)(n)?', '(😀)|b'), small],
    [...each('regexp_extract regexp_extract_all regexp_position', '#(a, b, c)'), 'regexp_position(a, b, 2, c)'],
  ],
  replacements: [
    // biome-ignore lint/suspicious/noTemplateCurlyInString: these are SQL's references to named groups
    [texts('banana', 'xyz'), texts('$1', '$2$1', '$12', '$3', '${v}!', '${w}', '\\$1', '\\\\', '$', '\\', '$&', '😀')],
    ["regexp_replace(a, '(?<v>a)(n)?', b)"],
  ],

  'one date': [
    [date],
    [
      ...each(`${DATE_FIELDS} week_of_year last_day_of_month to_iso8601 to_unixtime date hour`, '#(a)'),
      ...each(DATE_FIELDS, 'EXTRACT(# FROM a)'),
      ...each(DATE_UNITS, "date_trunc('#', a)"),
    ],
  ],
  'one timestamp': [
    [timestamp],
    [
      ...each(
        `${DATE_FIELDS} hour minute second millisecond last_day_of_month to_iso8601 to_unixtime date timezone_hour timezone_minute`,
        '#(a)',
      ),
      ...each(`${DATE_FIELDS} hour minute second`, 'EXTRACT(# FROM a)'),
      ...each(UNITS, "date_trunc('#', a)"),
    ],
  ],
  'two dates': [
    [date, date],
    [...each(DATE_UNITS, "date_diff('#', a, b)"), 'a - b', ...COMPARISONS],
  ],
  'two timestamps': [
    [timestamp, timestamp],
    [...each(UNITS, "date_diff('#', a, b)"), 'a - b', ...COMPARISONS, ...CHOICES],
  ],
  'a date and a timestamp': [
    [date, timestamp],
    ["date_diff('hour', a, b)", ...COMPARISONS],
  ],
  'moving dates': [[date, small], each(DATE_UNITS, "date_add('#', b, a)")],
  'moving timestamps': [[timestamp, small], each(UNITS, "date_add('#', b, a)")],
  'units from a column': [
    [texts('DAY', 'Month', 'hour', 'fortnight', ''), timestamps('2020-01-31 13:45:30.123'), dates('2020-02-29')],
    ['date_trunc(a, b)', 'date_add(a, 1, b)', 'date_add(a, 1, c)', 'date_diff(a, b, c)'],
  ],
  'unix times': [
    [doubles(0, 1.5, -1.5, 0.0004, 0.0005, -0.0005, -0.0006, 1700000000.123, -86400)],
    ['from_unixtime(a)'],
  ],
  'MySQL formats': [
    [
      timestamp,
      texts(
        '%a %b %c %d %e %f %H %h %I %i %j',
        '%k %l %M %m %p %r %S %s %T',
        '%v %W %x %Y %y',
        '%% %q é %',
        '%D',
        '%U',
        '%w',
      ),
    ],
    ['date_format(a, b)'],
  ],
  'Joda formats': [
    [
      timestamp,
      texts(
        'yyyy-MM-dd HH:mm:ss.SSS',
        'Y y yy x xx w ww e E EEEE',
        'D DDD M MMM MMMM d',
        'a K h H k m s S SS SSSSSS',
        "'T' '' 'o''clock' é",
        'Z ZZ ZZZ z zzzz',
        'q',
      ),
    ],
    [['format_datetime(a, b)', "format_datetime(with_timezone(a, 'UTC'), b)"]],
  ],
  'reading by MySQL formats': [
    [
      texts(
        '',
        '2020-02-29',
        '2021-02-29',
        '1969-7-4',
        '20200102',
        '2020-01-02 13:05:09',
        '2020-01-02 24:00:00',
        '69',
        '70',
        '12:05:06 am',
        '01:05:06 PM',
        'March 5',
        'dec 31',
        '2020 366',
        '2021 366',
        '2020 53 Sun',
        '2021 53 Sun',
        '5.25',
        '2020-01-02x',
      ),
      texts('%Y-%m-%d', '%Y%m%d', '%Y-%m-%d %T', '%y', '%r', '%M %e', '%Y %j', '%x %v %a', '%s.%f'),
    ],
    ['date_parse(a, b)'],
  ],
  'reading by Joda formats': [
    [
      texts(
        '2020-02-29 13:05',
        '2020-02-30 13:05',
        '2020-02-29T13:05+02:00',
        '1969-12-31T23:00-0130',
        '2020-02-29T13:05Z',
        '5 Mar 2021',
        'x',
      ),
      texts('yyyy-MM-dd HH:mm', "yyyy-MM-dd'T'HH:mmZZ", 'd MMM yyyy'),
    ],
    [['parse_datetime(a, b)', "parse_datetime(a, b) AT TIME ZONE 'UTC'"]],
  ],
  'ISO 8601': [
    [
      texts(
        '',
        'x',
        '2020',
        '2020-02',
        '2020-02-29',
        '2021-02-29',
        '2020-123',
        '2020-W10',
        '2020-W53-7',
        '1969-12-31T23',
        '2020-02-29T13:05',
        '2020-02-29T13:05:09Z',
        '2020-02-29T13:05:09.12+02:00',
        '2020-02-29T00:05:09,5-0130',
        '2020-02-29 13:05',
        '2020-02-29T25:00',
      ),
    ],
    ['from_iso8601_date(a)', ['from_iso8601_timestamp(a)', "from_iso8601_timestamp(a) AT TIME ZONE 'UTC'"]],
  ],

  'one interval': [
    [interval],
    [
      ...each('day hour minute second millisecond to_milliseconds', '#(a)'),
      ...each('day hour minute second', 'EXTRACT(# FROM a)'),
      '-a',
    ],
  ],
  'one interval of months': [[months], ['year(a)', 'month(a)', 'EXTRACT(year FROM a)', 'EXTRACT(month FROM a)', '-a']],
  'two intervals': [
    [interval, interval],
    ['a + b', 'a - b', ...COMPARISONS],
  ],
  'two intervals of months': [
    [months, months],
    ['a + b', 'a - b', ...COMPARISONS],
  ],
  'scaled intervals': [
    [interval, months, doubles(0, 1, -2, 0.5, 2.5, NaN)],
    ['a * c', 'c * a', 'a / c', 'b * c', 'b / c'],
  ],
  'times and intervals': [
    [timestamp, interval],
    ['a + b', 'b + a', 'a - b'],
  ],
  'times and months': [
    [timestamp, months],
    ['a + b', 'b + a', 'a - b'],
  ],
  'dates and months': [
    [date, months],
    ['a + b', 'b + a', 'a - b', "a + INTERVAL '1' DAY", "a - INTERVAL '48' HOUR"],
  ],
  'interval literals': [
    [boolean],
    [
      "'1' YEAR",
      "'14' MONTH",
      "'1-2' YEAR TO MONTH",
      "- '1-2' YEAR TO MONTH",
      "'40' DAY",
      "'25' HOUR",
      "'61' MINUTE",
      "'61.5' SECOND",
      "'1 2' DAY TO HOUR",
      "'1 2:03' DAY TO MINUTE",
      "'-1 2:03:04.5' DAY TO SECOND",
      "'2:03' HOUR TO MINUTE",
      "'2:03:04' HOUR TO SECOND",
      "'3:04.25' MINUTE TO SECOND",
      "- '-5' MINUTE",
      "'1' DAY TO SECOND",
    ].map((value) => `INTERVAL ${value}`),
  ],

  'casts of integers': [[bigint], each('DOUBLE VARCHAR BOOLEAN', 'CAST(a AS #)')],
  'casts of doubles': [
    [double],
    [
      ...each('BIGINT BOOLEAN', 'CAST(a AS #)'),
      'TRY_CAST(a AS BIGINT)',
      'CAST(CAST(a AS VARCHAR) AS DOUBLE)',
      'CAST(CAST(a AS DECIMAL(5,1)) AS DOUBLE)',
    ],
  ],
  'casts of booleans': [[boolean], each('BIGINT DOUBLE VARCHAR', 'CAST(a AS #)')],
  'casts of texts': [
    [
      texts(
        '',
        'x',
        '0',
        '1',
        '-12',
        '+7',
        ' 12 ',
        '1.5',
        '.5',
        '1e3',
        '1e999',
        '0x10',
        '9223372036854775807',
        '9223372036854775808',
        'NaN',
        '-Infinity',
        'true',
        'F',
        'yes',
        '2020-02-29',
        '2021-02-29',
        '2020-2-9',
        '1969-12-31 23:59:59.999',
        '2020-02-29 13:05',
        '2020-02-29 24:00:00',
        '😀é',
      ),
    ],
    [...each('BIGINT DOUBLE BOOLEAN DATE TIMESTAMP VARCHAR(1)', 'CAST(a AS #)'), 'TRY_CAST(a AS DOUBLE)'],
  ],
  'casts of times': [
    [date, timestamp],
    ['CAST(a AS TIMESTAMP)', 'CAST(b AS DATE)', 'CAST(a AS VARCHAR)', 'CAST(b AS VARCHAR)'],
  ],
  'casts of arrays': [[integerArray], each('DOUBLE VARCHAR BOOLEAN', 'CAST(a AS ARRAY(#))')],

  'an array of integers and a number': [
    [integerArray, small],
    [
      ...OF_ONE_ARRAY,
      ...SEARCHES,
      'a[b]',
      'element_at(a, b)',
      'trim_array(a, b)',
      'slice(a, b, 2)',
      'slice(a, 2, b)',
      'repeat(a, b)',
      'ARRAY[b, 1]',
      "array_join(a, ',')",
      "array_join(a, '', '?')",
    ],
  ],
  'an array of texts and a text': [
    [textArray, part],
    [...OF_ONE_ARRAY, ...SEARCHES, 'array_join(a, b)', "array_join(a, '-', b)", 'concat_ws(b, a)', 'repeat(b, 2)'],
  ],
  'an array of doubles and a double': [
    [doubleArray, doubles(1, 0.5, NaN)],
    [...OF_ONE_ARRAY, ...SEARCHES],
  ],
  'two arrays of integers': [
    [integerArray, integerArray],
    [...each(SET_FUNCTIONS, '#(a, b)'), 'a || b', 'flatten(ARRAY[a, b])', 'a = b', 'a <> b', 'a IS DISTINCT FROM b'],
  ],
  'two arrays of texts': [[textArray, textArray], each(SET_FUNCTIONS, '#(a, b)')],
  sequences: [
    [bigints(-3, 0, 7, 20000), small, small],
    ['sequence(a, b)', 'sequence(a, b, c)'],
  ],
  'sequences of times': [
    [dates('2020-01-31', '2020-03-31', '2021-01-03'), dates('2020-01-31', '2020-04-30'), months],
    [
      'sequence(a, b)',
      'sequence(a, b, c)',
      ...each('7 -30', "sequence(a, b, INTERVAL '#' DAY)"),
      "sequence(a, b, INTERVAL '36' HOUR)",
      "sequence(CAST(a AS TIMESTAMP), b, INTERVAL '500' HOUR)",
      'sequence(CAST(a AS TIMESTAMP), b, c)',
    ],
  ],
};

/** Groups of values. Each becomes x, with y for the value after it, n for it as an integer, and t for n as text. */
export const aggregateGroups = [
  [null],
  [5],
  [5, 5, 5],
  [1, 2],
  [0, 4, 1],
  [-1.5, 2, null, 8, 2],
  [-3, -9, -1, -4],
  [1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16],
  [0.25, 9, 3, 7.5, 1, 12, 6, 2, 40, 11, 5],
  Array.from({ length: 30 }, (_, i) => ((i * 37) % 31) + 1),
];

export const aggregateCalls = [
  ...each(
    'count sum avg min max approx_distinct stddev stddev_samp stddev_pop variance var_samp var_pop geometric_mean',
    '#(x)',
  ),
  ...each('sum avg min max stddev approx_distinct', '#(n)'),
  ...each('count min max approx_distinct', '#(t)'),
  ...each('count sum avg variance', '#(DISTINCT x)'),
  ...each('count_if bool_and bool_or every', '#(x > 1)'),
  ...each('corr covar_samp covar_pop regr_slope regr_intercept', '#(y, x)'),
  ...each('min_by max_by', '#(t, x)'),
  ...each('any_value arbitrary', '#(x * 0 + 1)'),
  ...each('0 0.1 0.25 0.5 0.75 0.9 1', 'approx_percentile(x, #)'),
  ...each('sum avg', "#(n * INTERVAL '1' MINUTE) FILTER (WHERE n = 2)"),
  'count(*)',
  'approx_percentile(n, 0.5)',
  'approx_percentile(x, ARRAY[0.9, 0.3])',
  'approx_percentile(n, ARRAY[0.5])',
  'approx_distinct(x, 0.01)',
  'stddev(x) FILTER (WHERE x > 1)',
  'array_agg(n ORDER BY x DESC)',
  "listagg(t, ', ') WITHIN GROUP (ORDER BY x)",
];

/** Errors that TRY does not catch in Trino, so that each takes a query of its own. */
export const refusedQueries = [
  'SELECT sum(n) FROM (VALUES 9223372036854775807, 1) AS t (n)',
  'SELECT approx_percentile(x, 1.5) FROM (VALUES 1e0) AS t (x)',
  'SELECT approx_percentile(x, ARRAY[0.5, -0.1]) FROM (VALUES 1e0) AS t (x)',
  'SELECT mod(1, 0)',
  "SELECT abs('a')",
  "SELECT codepoint('ab')",
  'SELECT 1 || 2',
  "SELECT ARRAY[1, 'a']",
  'SELECT flatten(ARRAY[1])',
  "SELECT DATE '2021-02-29'",
  "SELECT INTERVAL 'x' DAY",
  "SELECT INTERVAL '1.5' MONTH",
  "SELECT CAST(DATE '2020-01-01' AS BIGINT)",
  "SELECT 'a' LIKE 'a' ESCAPE '!!'",
  "SELECT EXTRACT(fortnight FROM DATE '2020-01-01')",
  'SELECT repeat(1, 1000000)',
  "SELECT lpad('', 9223372036854775807, 'ab')",
];

/** More departures: an expression, and its value in rowrex if it is no error. Trino gives something else. */
export const singleDepartures = [
  // All integers are bigints, there are no decimals, and doubles print as in JavaScript.
  ['typeof(1)', 'bigint'],
  ['typeof(1.5)', 'double'],
  ['7 / 2', '3.5'],
  ['1e3', '1000'],
  // A date serves as a timestamp.
  ["date_add('hour', 1, DATE '2020-01-01')", '2020-01-01 01:00:00.000'],
  ["date_diff('hour', DATE '2020-01-01', DATE '2020-01-02')", '24'],
  ["DATE '2020-01-01' + INTERVAL '1' HOUR", '2020-01-01 01:00:00.000'],
  // Times keep their microseconds, and not their zones.
  ["date_format(TIMESTAMP '2020-01-01 00:00:00.123456', '%f')", '123456'],
  ["date_parse('1.123456', '%s.%f')", '1970-01-01 00:00:01.123456'],
  ["hour(from_iso8601_timestamp('2020-01-01T12:00+02:00'))", '10'],
  // A format may be empty, and a weekday must fit its date, which Trino moves instead.
  ["date_format(TIMESTAMP '2020-01-01 00:00:00', '')", ''],
  ["date_parse('2020-01-01 Mon', '%Y-%m-%d %a')"],
  // JavaScript's regular expressions lack these.
  ["regexp_like('ab', 'a(?i)B')"],
  ["regexp_like('aa', 'a++')"],
  ["regexp_like('a', '(?>a)')"],
  ["regexp_like('a', '[a-z&&[^b]]')"],
  // Percentiles are exact, and take NaN.
  ['(SELECT approx_percentile(x, 1) FROM (VALUES 1e0, nan()) AS t (x))', 'NaN'],
];

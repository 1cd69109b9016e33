// The values that functions are tried on, as SQL that Trino and rowrex read alike. Every pool also holds NULL.

const pool = (type, values) => ({ type, values: [...values, 'NULL'] });
const words = (text) => text.trim().split(/\s+/);

export const texts = (...values) =>
  pool(
    'VARCHAR',
    values.map((text) => `'${text.replaceAll("'", "''")}'`),
  );
export const integers = (...values) => pool('INTEGER', values.map(String));
export const bigints = (...values) =>
  pool(
    'BIGINT',
    values.map((value) => `BIGINT '${value}'`),
  );
export const doubles = (...values) =>
  pool(
    'DOUBLE',
    values.map((value) => `DOUBLE '${value}'`),
  );
export const dates = (...values) =>
  pool(
    'DATE',
    values.map((value) => `DATE '${value}'`),
  );
export const timestamps = (...values) =>
  pool(
    'TIMESTAMP(3)',
    values.map((value) => `TIMESTAMP '${value}'`),
  );
export const arrays = (type, ...values) =>
  pool(
    `ARRAY(${type})`,
    values.map((value) => `ARRAY[${value}]`),
  );

export const boolean = pool('BOOLEAN', ['TRUE', 'FALSE']);
export const small = integers(-7, -3, -1, 0, 1, 2, 3, 7);
export const bigint = bigints(
  ...words('0 1 -1 2 7 -7 15 -25 149 4294967296 9007199254740993 9223372036854775807 -9223372036854775808'),
);
export const plainDouble = doubles(0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, 1.15, 2.675, 10, -1234.5678);
export const double = doubles(
  0,
  '-0.0',
  1,
  -1,
  0.5,
  -0.5,
  0.49999999999999994,
  1.5,
  2.5,
  -2.5,
  0.1,
  1.15,
  2.675,
  10,
  -1234.5678,
  1000,
  4503599627370497,
  1e19,
  1.7e308,
  -1.7e308,
  5e-324,
  Infinity,
  -Infinity,
  NaN,
);

export const text = texts(
  '',
  ' ',
  'a',
  'abc',
  'banana',
  'a,b,,c,',
  ' \tpadded\n ',
  '\u2003wide\u00a0',
  'Zoë',
  'e\u0301ﬁ',
  '😀a😀b',
  'straße ΟΔΟΣ İ ᾳᾀ ǅ 𐐀𐐨',
  'aaa',
);
export const part = texts('', 'a', 'aa', 'an', ',', '😀', 'ë', 'ab ', 'xyz');

export const date = dates(
  ...words(`1970-01-01 1969-12-31 1900-02-28 1600-02-29 0001-01-01 9999-12-31 2000-02-29 2019-12-30
  2020-01-31 2020-02-29 2021-01-03 2021-02-28 2023-03-31 2024-12-31`),
);
export const timestamp = timestamps(
  '1970-01-01 00:00:00.000',
  '1969-12-31 23:59:59.999',
  '1900-03-01 12:00:00.500',
  '0001-01-01 00:00:00.000',
  '2020-01-31 13:45:30.123',
  '2020-02-29 23:59:59.999',
  '2020-02-29 06:00:00.000',
  '2021-01-03 00:05:06.007',
  '2021-02-28 12:00:00.000',
  '2024-12-30 11:59:00.000',
  '9999-12-31 23:59:59.999',
);
export const interval = pool(
  'INTERVAL DAY TO SECOND',
  [
    "'0' SECOND",
    "'1' DAY",
    "'-3' DAY",
    "'90' MINUTE",
    "'0.001' SECOND",
    "'3 04:05:06.789' DAY TO SECOND",
    "'-1 23:59:59.5' DAY TO SECOND",
  ].map((value) => `INTERVAL ${value}`),
);
export const months = pool(
  'INTERVAL YEAR TO MONTH',
  ["'0' MONTH", "'1' MONTH", "'-1' MONTH", "'13' MONTH", "'-2-3' YEAR TO MONTH", "'4' YEAR"].map(
    (value) => `INTERVAL ${value}`,
  ),
);

export const integerArray = arrays('BIGINT', '', '1', 'NULL', '1, 2, 3', '3, 1, 3, 2, 1', '2, NULL, -7, NULL', '7, 0');
export const textArray = arrays('VARCHAR', '', "''", "'a', NULL, 'a'", "'😀', 'ﬁ', 'ë', 'Z', 'a'", "'an', ','");
export const doubleArray = arrays(
  'DOUBLE',
  '',
  '1e0, -2.5e0',
  'nan(), 1e0, nan()',
  'nan()',
  'infinity(), 0.5e0, NULL',
  '-1e0, 0e0, 1e0, 10e0',
);

// Examples over series of numbers.
import { type Example, madeUp, shipped } from './example.js';

const daily = (symbol: string, prices: string): string[] =>
  prices.split(' ').map((price, index) => `${symbol},2025-03-${String(index + 1).padStart(2, '0')},${price}`);

const stocks = madeUp('stocks', 'symbol,day,price', [
  ...daily('ACME', '48 50 53 49 44 41 45 50 54 54 55 57 52 47 43 40 44 49 55 58 58 56 59 61 57 53 56 62'),
  ...daily('BOLT', '31 28 24 22 25 29 33 33 34 32 35 37 37 38 34 29 26 23 27 30 36 39 39 38 40 41 41 43'),
]);

export const series: Example[] = [
  {
    id: 'v-shape',
    title: 'V shapes in prices',
    about: 'A fall of two days or more, and the rise after it. Change `DOWN{2,}` to `DOWN+` and watch the chart.',
    query: `SELECT * FROM stocks MATCH_RECOGNIZE (
  PARTITION BY symbol
  ORDER BY day
  MEASURES TOP.day AS began,
           LAST(DOWN.price) AS bottom,
           LAST(UP.day) AS ended
  PATTERN (TOP DOWN{2,} UP+)
  DEFINE DOWN AS price < PREV(price),
         UP AS price > PREV(price)
)`,
    tables: stocks,
  },
  {
    id: 'w-shape',
    title: 'W shapes in global temperature',
    about: 'Two dips in a row. A W can begin in the middle of the last one, so the matches overlap and take lanes.',
    query: `SELECT *
FROM (SELECT * FROM climate WHERE year >= 1970)
MATCH_RECOGNIZE (
  ORDER BY year
  MEASURES TOP.year AS began,
           LAST(PEAK.year) AS middle,
           LAST(UP.year) AS ended
  AFTER MATCH SKIP TO LAST PEAK
  PATTERN (TOP DOWN+ PEAK+ DOWN+ UP+)
  DEFINE DOWN AS temp < PREV(temp),
         PEAK AS temp > PREV(temp),
         UP AS temp > PREV(temp)
)`,
    tables: shipped('climate', 'global-temp'),
  },
  {
    id: 'dry-spell',
    title: 'Dry spells',
    about: 'Two weeks or more without rain, and the day that ended them. Drag across a chart to zoom in.',
    query: `SELECT * FROM weather MATCH_RECOGNIZE (
  PARTITION BY location
  ORDER BY date
  MEASURES FIRST(DRY.date) AS began,
           COUNT(DRY.*) AS days,
           MAX(DRY.temp_max) AS hottest,
           RAIN.precipitation AS first_rain
  PATTERN (DRY{14,} RAIN)
  DEFINE DRY AS precipitation = 0,
         RAIN AS precipitation > 0
)`,
    tables: shipped('weather', 'weather'),
  },
  {
    id: 'recession',
    title: 'A recession and its recovery',
    about:
      'How long US jobs (in thousands) took to regain their peak. `SLUMP` reads an earlier row of the match, `PEAK.nonfarm`.',
    query: `SELECT * FROM jobs MATCH_RECOGNIZE (
  ORDER BY month
  MEASURES PEAK.month AS peak,
           PEAK.nonfarm - MIN(nonfarm) AS lost,
           BACK.month AS recovered
  PATTERN (PEAK FALL{6,} SLUMP* BACK)
  DEFINE FALL AS nonfarm < PREV(nonfarm),
         SLUMP AS nonfarm < PEAK.nonfarm,
         BACK AS nonfarm >= PEAK.nonfarm
)`,
    tables: shipped('jobs', 'us-employment'),
  },
  {
    id: 'greedy',
    title: 'Greedy against reluctant',
    about: '`ANY*?` stops at the first high reading. Remove the `?`, and the greedy `ANY*` runs on to the last one.',
    query: `SELECT * FROM readings MATCH_RECOGNIZE (
  ORDER BY minute
  MEASURES LOW.minute AS low_at,
           HIGH.minute AS high_at,
           COUNT(*) AS length
  PATTERN (LOW ANY*? HIGH)
  DEFINE LOW AS level < 20,
         HIGH AS level > 80
)`,
    tables: madeUp(
      'readings',
      'minute,level',
      [45, 12, 38, 61, 88, 64, 41, 15, 33, 52, 70, 93, 72, 55, 9, 47, 85, 58, 40].map((level, at) => `${at},${level}`),
    ),
  },
  {
    id: 'million',
    title: 'A million rows',
    about: 'Long V shapes in a million ticks. The engine runs in a worker, so you can type and scroll meanwhile.',
    query: `SELECT * FROM ticks MATCH_RECOGNIZE (
  PARTITION BY symbol
  ORDER BY tick
  MEASURES TOP.tick AS began,
           LAST(DOWN.price) AS bottom,
           COUNT(*) AS length
  PATTERN (TOP DOWN{6,} UP{6,})
  DEFINE DOWN AS price < PREV(price),
         UP AS price > PREV(price)
)`,
    tables: shipped('ticks', 'million-ticks'),
  },
];

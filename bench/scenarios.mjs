// Queries as applications write them, each over its own table `t`. Where the workloads isolate the matcher, these bring
// what real data does: long texts, Dates, NULLs, conditions on the match so far, and SQL around the clause.
import { generator } from './workloads.mjs';

/** Their tables are this much of the workloads' size, since they are slow to make and go through many interfaces. */
export const SCENARIO_SHARE = 0.25;

const [SECOND, MINUTE, DAY] = [1000, 60_000, 86_400_000];
const START = Date.UTC(2024, 0, 1);

/**
 * Makes row objects in time order, as a log holds them. About `active` subjects take turns at random, each with a row
 * every `every` ms on average. A subject is a generator of its rows but for their time, and a new one follows when it ends.
 * @param {{ active: number, every: number, time?: (date: Date) => unknown }} pace
 * @param {(id: number, random: ((below: number) => number) & { pick: Function }) => Generator<object, void>} subject
 * @returns {(count: number) => object[]}
 */
function log({ active, every, time = (date) => date }, subject) {
  return (count) => {
    const below = generator(1);
    const random = Object.assign(below, { pick: (choices) => choices[below(choices.length)] });
    // Fewer subjects in a small table, so that each has rows enough to match.
    const seats = Math.min(active, Math.ceil(count / 100));
    const subjects = Array.from({ length: seats }, (_, id) => subject(id, random));
    const rows = [];
    for (let nextId = seats; rows.length < count; ) {
      const seat = random(seats);
      const { value: row } = subjects[seat].next();
      if (!row) subjects[seat] = subject(nextId++, random);
      else rows.push(Object.assign(row, { at: time(new Date(START + Math.floor((rows.length * every) / seats))) }));
    }
    return rows;
  };
}

const hex = (id, digits) => (Math.imul(id + 1, 0x9e3779b1) >>> 0).toString(16).padStart(digits, '0');
const address = (id) => `10.${(id >> 16) & 255}.${(id >> 8) & 255}.${id & 255}`;

export const scenarios = {
  'sensor drift': {
    rows: log({ active: 2000, every: MINUTE }, function* (id, random) {
      const sensor = `plant-${id % 7}/line-${id % 31}/probe-${id}`;
      for (let drift = 0; ; drift = random(40) === 0 ? 0 : drift + (drift > 0 || random(60) === 0 ? 30 : 0))
        yield { sensor, at: null, celsius: random(50) === 0 ? null : (2000 + drift + random(60)) / 100 };
    }),
    sql: `SELECT * FROM t MATCH_RECOGNIZE (
      PARTITION BY sensor ORDER BY at
      MEASURES FIRST(off.at) AS since, LAST(off.at) - FIRST(off.at) AS lasted, AVG(calm.celsius) AS baseline,
               MAX(off.celsius) AS peak, STDDEV(off.celsius) AS spread
      PATTERN (calm{5} off{3,})
      DEFINE calm AS celsius IS NOT NULL, off AS celsius IS NULL OR ABS(celsius - AVG(calm.celsius)) > 1)`,
  },

  'card testing': {
    rows: log({ active: 5000, every: 5 * MINUTE }, function* (id, random) {
      const card = `4${hex(id, 15)}`;
      for (let left = 5 + random(50); left > 0; left--) {
        const amount = (random(4) === 0 ? 50 + random(400) : 500 + random(30_000)) / 100;
        const country = random(30) === 0 ? null : random.pick(['US', 'US', 'US', 'GB', 'DE', 'BR']);
        yield { card, at: null, amount, merchant: `Shop ${random(3000)}`, country, approved: random(8) > 0 };
      }
    }),
    sql: `SELECT * FROM t MATCH_RECOGNIZE (
      PARTITION BY card ORDER BY at
      MEASURES FIRST(probe.at) AS began, COUNT(DISTINCT probe.merchant) AS merchants, hit.amount AS loss,
               COALESCE(hit.country, 'unknown') AS country
      PATTERN (probe{2,} hit) WITHIN INTERVAL '30' MINUTE
      DEFINE probe AS amount < 5,
             hit AS approved AND amount > 20 * MAX(probe.amount) AND country IS DISTINCT FROM FIRST(probe.country))`,
  },

  'web sessions': {
    rows: log({ active: 3000, every: 10 * MINUTE, time: (date) => date.toISOString() }, function* (id, random) {
      const ip = address(id);
      for (let left = 1 + random(80); left > 0; left--) {
        const path = random.pick(['/', '/search', '/cart', '/static/app.js', `/item/${random(20_000)}`]);
        yield { ip, at: null, path, status: random(25) === 0 ? 404 : 200, bytes: 200 + random(50_000) };
      }
    }),
    sql: `SELECT * FROM (SELECT * FROM t WHERE path NOT LIKE '/static/%') MATCH_RECOGNIZE (
      PARTITION BY ip ORDER BY at
      MEASURES MATCH_NUMBER() AS visit, FIRST(path) AS landing, at - FIRST(at) AS elapsed, SUM(bytes) AS sent,
               FINAL COUNT(*) AS pages
      ALL ROWS PER MATCH
      PATTERN (entry more*)
      DEFINE more AS at <= PREV(at) + INTERVAL '30' MINUTE)`,
  },

  churn: {
    rows: log({ active: 10_000, every: 7 * DAY }, function* (account, random) {
      const plan = random.pick(['free', 'team', 'business']);
      for (let logins = 10 + random(20), idle = 0; idle < 3; idle = logins === 0 ? idle + 1 : 0) {
        yield { account, at: null, plan, logins, tickets: random(6) === 0 ? 1 + random(3) : null };
        logins = Math.max(0, logins + random(9) - 5);
      }
    }),
    sql: `SELECT * FROM t MATCH_RECOGNIZE (
      PARTITION BY account ORDER BY at
      MEASURES LAST(plan) AS plan, date_format(FIRST(gone.at), '%Y-%m') AS lost_in, MEDIAN(active.logins) AS usual,
               date_diff('day', FIRST(fading.at), FIRST(gone.at)) AS warning_days, COALESCE(SUM(tickets), 0) AS tickets
      PATTERN (active{4,} fading+ gone{2})
      DEFINE active AS logins >= 8, fading AS logins > 0 AND logins < AVG(active.logins), gone AS logins = 0)`,
  },

  'password guessing': {
    rows: log({ active: 500, every: 20 * SECOND }, function* (id, random) {
      const [host, source] = [`web-${id % 40}.example.com`, address(id >> 1)];
      for (let left = 1 + random(30); left > 0; left--) {
        const outcome = random.pick(['Failed password', 'Failed password', 'Accepted password', 'Connection closed']);
        const user = random.pick(['root', 'admin', 'deploy', 'git', 'postgres']);
        yield { host, source, at: null, message: `${outcome} for ${user} port ${32_768 + random(4000)} ssh2` };
      }
    }),
    sql: `SELECT * FROM t MATCH_RECOGNIZE (
      PARTITION BY host, source ORDER BY at
      MEASURES COUNT(failed.*) AS attempts, regexp_extract(entered.message, 'for (\\w+)', 1) AS account,
               entered.at AS entered_at
      PATTERN ((failed noise*){3,} entered) WITHIN INTERVAL '5' MINUTE
      DEFINE failed AS message LIKE 'Failed password%', noise AS lower(message) LIKE '%connection closed%',
             entered AS regexp_like(message, '^Accepted (password|publickey)'))`,
  },

  'late deliveries': {
    rows: log({ active: 10_000, every: DAY / 2 }, function* (id, random) {
      const [parcel, carrier] = [`${hex(id, 8)}-7c1e-4b6a-9f3d-${hex(id * 7, 12)}`, random.pick(['post', 'courier'])];
      const steps = ['ordered', 'paid', 'packed', ...Array(random(4)).fill('scanned'), 'delivered'];
      for (const status of random(20) === 0 ? steps.slice(0, 2) : steps)
        yield { parcel, at: null, status, carrier: status === 'ordered' || status === 'paid' ? null : carrier };
    }),
    sql: `SELECT parcel, ordered_at, stuck_at, carrier FROM t MATCH_RECOGNIZE (
      PARTITION BY parcel ORDER BY at
      MEASURES ordered.at AS ordered_at, LAST(status) AS stuck_at, MAX(carrier) AS carrier, MATCH_TIMED_OUT() AS late
      ONE ROW PER MATCH SHOW TIMEOUT MATCHES
      PATTERN (ordered underway* delivered) WITHIN INTERVAL '3' DAY
      DEFINE ordered AS status = 'ordered', underway AS status IN ('paid', 'packed', 'scanned'),
             delivered AS status = 'delivered')
      WHERE late`,
  },

  'vehicle trips': {
    rows: log({ active: 300, every: 10 * SECOND }, function* (id, random) {
      const vehicle = `VAN-${id}`;
      for (let [lat, lon, moving] = [52 + id / 1000, 13, false]; ; moving = random(25) === 0 ? !moving : moving) {
        const kmh = moving && random(12) > 0 ? 10 + random(80) : 0;
        lat += (kmh * (random(3) - 1)) / 40_000;
        lon += (kmh * (random(3) - 1)) / 25_000;
        yield { vehicle, at: null, lat, lon, kmh };
      }
    }),
    sql: `SELECT * FROM t MATCH_RECOGNIZE (
      PARTITION BY vehicle ORDER BY at
      MEASURES FIRST(drive.at) AS left_at, date_diff('second', FIRST(drive.at), LAST(drive.at)) AS seconds,
               MAX(kmh) AS top_speed, COUNT(halt.*) AS halts,
               ROUND(111 * SQRT(POWER(LAST(lat) - FIRST(lat), 2)
                 + POWER((LAST(lon) - FIRST(lon)) * COS(RADIANS(FIRST(lat))), 2)), 2) AS km
      PATTERN (drive+ (halt{1,3} drive+)* parked{4})
      DEFINE drive AS kmh > 0, halt AS kmh = 0,
             parked AS kmh = 0 AND ABS(lat - LAST(drive.lat)) + ABS(lon - LAST(drive.lon)) < 0.001)`,
  },

  breakouts: {
    rows: log({ active: 400, every: MINUTE }, function* (id, random) {
      const ticker = hex(id, 8).slice(-5).toUpperCase();
      for (let cents = 5000 + random(20_000); ; cents = Math.max(100, cents + random(41) - 20))
        yield { ticker, at: null, close: cents / 100, volume: (1 + random(50)) * (random(15) === 0 ? 600 : 100) };
    }),
    streams: false,
    sql: `WITH smoothed AS (
        SELECT *, AVG(close) OVER recent AS trend, AVG(volume) OVER recent AS usual FROM t
        WINDOW recent AS (PARTITION BY ticker ORDER BY at ROWS 19 PRECEDING))
      SELECT ticker, date_trunc('day', crossed) AS day, COUNT(*) AS breakouts, AVG(gain) AS gain
      FROM smoothed MATCH_RECOGNIZE (
        PARTITION BY ticker ORDER BY at
        MEASURES jump.at AS crossed, MAX(above.close) / jump.close - 1 AS gain
        PATTERN (below{5,} jump above+)
        DEFINE below AS close < trend, jump AS close > trend AND volume > usual, above AS close > trend)
      GROUP BY 1, 2 ORDER BY gain DESC`,
  },

  'heart rates': {
    rows: log({ active: 200, every: 5 * SECOND }, function* (patient, random) {
      const ward = random.pick(['Cardiology', 'Intensive care', 'Médecine interne']);
      for (let left = 2000 + random(4000), racing = false; left > 0; left--) {
        if (random(racing ? 30 : 100) === 0) racing = !racing;
        yield { patient, ward, at: null, pulse: random(100) === 0 ? null : (racing ? 115 : 65) + random(20) };
      }
    }),
    sql: `SELECT patient, ward, date_format(at, '%d %b %H:%i') AS shown, pulse, phase, typical FROM t MATCH_RECOGNIZE (
      PARTITION BY patient ORDER BY at
      MEASURES CLASSIFIER() AS phase, MEDIAN(pulse) AS typical
      ALL ROWS PER MATCH WITH UNMATCHED ROWS
      PATTERN (resting{10} racing{5,} recovered)
      DEFINE resting AS pulse < 100, racing AS COALESCE(pulse, PREV(pulse)) > 1.3 * MEDIAN(resting.pulse),
             recovered AS pulse < 100)`,
  },

  attribution: {
    rows: log({ active: 8000, every: DAY }, function* (id, random) {
      const email = `customer.${hex(id, 8)}@example.org`;
      for (let left = 1 + random(24); left > 0; left--) {
        const channel = random.pick(['Search', 'search', 'Email', 'Social', 'Display', null]);
        yield { email, at: null, channel, revenue: random(6) === 0 ? (500 + random(20_000)) / 100 : null };
      }
    }),
    streams: false,
    sql: `SELECT journey, COUNT(*) AS orders, ROUND(SUM(revenue)) AS revenue FROM t MATCH_RECOGNIZE (
      PARTITION BY email ORDER BY at
      MEASURES array_join(array_agg(COALESCE(lower(touch.channel), 'direct')), ' > ') AS journey, sale.revenue AS revenue
      PATTERN (touch{1,5} sale)
      DEFINE touch AS revenue IS NULL, sale AS revenue > 0 AND date_diff('day', FIRST(touch.at), at) <= 7)
      GROUP BY journey ORDER BY revenue DESC, journey LIMIT 20`,
  },
};

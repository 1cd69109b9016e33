// Examples over logs of events.
import { type Example, linesOf, madeUp } from './example.js';

const log = (name: string, header: string, events: Record<string, string>): Example['tables'] =>
  madeUp(name, header, linesOf(events, '2025-03-03'));

const logins = log('logins', 'account,timestamp,action', {
  root: '02:10 failed, 02:11 failed, 02:11:30 failed, 02:12 failed, 02:13 ok, 02:40 failed, 02:41 ok',
  kim: '08:00 failed, 08:20 failed, 08:45 failed, 08:46 ok, 13:05 ok, 17:30 failed, 17:31 ok',
  sam: '09:00 ok, 11:02 failed, 11:03 failed, 11:04 failed, 11:06 ok, 15:00 ok',
});

export const events: Example[] = [
  {
    id: 'sessions',
    title: 'Sessions in a click stream',
    about: 'A session goes on while each click comes within half an hour of the one before.',
    query: `SELECT * FROM clicks MATCH_RECOGNIZE (
  PARTITION BY visitor
  ORDER BY ts
  MEASURES MATCH_NUMBER() AS session,
           OPEN.page AS landed_on,
           COUNT(*) AS clicks,
           LAST(ts) - FIRST(ts) AS length
  PATTERN (OPEN MORE*)
  DEFINE MORE AS ts <= PREV(ts) + INTERVAL '30' MINUTE
)`,
    tables: log('clicks', 'visitor,ts,page', {
      ana: '09:00 home, 09:04 search, 09:11 item, 12:30 home, 12:32 item, 12:40 cart, 12:44 pay, 19:15 orders, 19:16 help',
      ben: '10:20 item, 10:45 item, 11:10 search, 11:55 home, 16:00 search, 16:03 item, 16:09 cart',
      chloe: '07:30 home, 21:00 search, 21:02 item, 21:05 item, 21:20 cart, 21:22 pay',
    }),
  },
  {
    id: 'funnel',
    title: 'Funnel drop-off',
    about: 'The last step that each visit reached. The nested optional groups take as many steps as they can.',
    query: `SELECT * FROM visits MATCH_RECOGNIZE (
  PARTITION BY visitor
  ORDER BY ts
  MEASURES FIRST(ts) AS began,
           CLASSIFIER() AS got_to,
           COUNT(PAY.*) = 0 AS dropped_off
  PATTERN (VIEW+ (CART (ADDRESS PAY?)?)?)
  DEFINE VIEW AS step = 'view',
         CART AS step = 'cart',
         ADDRESS AS step = 'address',
         PAY AS step = 'pay'
)`,
    tables: log('visits', 'visitor,ts,step', {
      ana: '09:00 home, 09:01 view, 09:03 view, 09:05 cart, 09:07 address, 09:09 pay, 09:10 home',
      ben: '10:00 view, 10:02 cart, 10:04 help, 10:30 view, 10:31 cart, 10:33 address, 10:40 help',
      chloe: '11:00 home, 11:02 view, 11:04 view, 11:09 view, 11:10 home, 11:12 help',
    }),
  },
  {
    id: 'failed-logins',
    title: 'Failed logins, with WITHIN',
    about: 'Three failures and then a success, all in five minutes. Ask Debug why kim’s slow attempts do not count.',
    query: `SELECT * FROM logins MATCH_RECOGNIZE (
  PARTITION BY account
  ORDER BY timestamp
  MEASURES COUNT(FAIL.*) AS failures,
           PASS.timestamp AS broke_in
  PATTERN (FAIL{3,} PASS) WITHIN INTERVAL '5' MINUTE
  DEFINE FAIL AS action = 'failed',
         PASS AS action = 'ok'
)`,
    tables: logins,
  },
  {
    id: 'hamelin',
    title: 'Failed logins, in Hamelin',
    about: 'The same search in a pipe language for security logs. Every row may start a match, so matches overlap.',
    language: 'hamelin',
    query: `DEF failed = FROM logins | WHERE action == 'failed';
DEF passed = FROM logins | WHERE action == 'ok';

MATCH failed{3,} passed
  AGG events = count()
  BY account
  WITHIN 5m
| SELECT account, timestamp, events`,
    tables: logins,
  },
  {
    id: 'unpaid-order',
    title: 'An unpaid order',
    about:
      'Orders not paid within 15 minutes. An attempt that runs out of time is reported, though it is no match: ask Debug about row 3.',
    query: `SELECT * FROM orders MATCH_RECOGNIZE (
  PARTITION BY order_id
  ORDER BY ts
  MEASURES PLACED.ts AS placed,
           MATCH_TIMED_OUT() AS unpaid
  ONE ROW PER MATCH SHOW TIMEOUT MATCHES
  PATTERN (PLACED WAIT* PAID) WITHIN INTERVAL '15' MINUTE
  DEFINE PLACED AS event = 'placed',
         WAIT AS event <> 'paid',
         PAID AS event = 'paid'
)`,
    tables: log('orders', 'order_id,ts,event', {
      'A-101': '10:00 placed, 10:04 paid, 10:50 shipped',
      'A-102': '10:05 placed, 10:12 reminded, 10:31 paid',
      'A-103': '10:10 placed, 10:15 declined, 10:18 reminded, 10:21 paid, 11:05 shipped',
      'A-104': '10:20 placed, 10:26 declined',
    }),
  },
  {
    id: 'date-ranges',
    title: 'Merging date ranges',
    about: 'Bookings that overlap become one stay. A stay goes on while the next booking begins before all so far end.',
    query: `SELECT * FROM bookings MATCH_RECOGNIZE (
  PARTITION BY room
  ORDER BY arrives
  MEASURES FIRST(arrives) AS busy_from,
           MAX(leaves) AS busy_until,
           COUNT(*) AS bookings
  PATTERN (JOINS* CLOSES)
  DEFINE JOINS AS NEXT(arrives) <= MAX(leaves)
)`,
    tables: madeUp(
      'bookings',
      'room,arrives,leaves',
      linesOf({
        Attic: `2025-06-01 2025-06-09, 2025-06-03 2025-06-05, 2025-06-08 2025-06-12, 2025-06-20 2025-06-22,
          2025-06-22 2025-06-25, 2025-07-01 2025-07-04`,
        Garden: `2025-06-02 2025-06-04, 2025-06-10 2025-06-15, 2025-06-11 2025-06-13, 2025-06-14 2025-06-18,
          2025-06-17 2025-06-21`,
      }),
    ),
  },
  {
    id: 'permute',
    title: 'Steps in any order, with PERMUTE',
    about: 'A release needs a review, a test and a scan, in any order. See in Automata how the orders share states.',
    query: `SELECT * FROM pipeline MATCH_RECOGNIZE (
  PARTITION BY service
  ORDER BY ts
  MEASURES ARRAY_AGG(step) AS steps,
           SHIP.ts AS shipped
  PATTERN (PERMUTE(REVIEW, TEST, SCAN) SHIP)
  DEFINE REVIEW AS step = 'review',
         TEST AS step = 'test',
         SCAN AS step = 'scan',
         SHIP AS step = 'ship'
)`,
    tables: log('pipeline', 'service,ts,step', {
      api: '09:00 build, 09:10 review, 09:20 test, 09:30 scan, 09:40 ship, 14:00 build, 14:10 test, 14:20 ship',
      web: '10:00 build, 10:05 scan, 10:15 test, 10:45 review, 10:50 ship, 11:30 build',
      billing: '08:00 build, 08:10 test, 08:20 test, 08:40 review, 08:50 ship',
    }),
  },
];

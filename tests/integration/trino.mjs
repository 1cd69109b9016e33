// A client for the Trino that `npm run test:integration` starts.
import { askTrino } from '../../scripts/trino-client.mjs';

const url = process.env.ROWREX_TRINO_URL;
if (!url) throw new Error('Run these tests with `npm run test:integration`, which starts Trino.');

export const queryTrino = (sql, timeZone = 'UTC') => askTrino(url, sql, { 'X-Trino-Time-Zone': timeZone });

// What `engine.translate` takes.
import { queryRules, type Rules } from './options.js';
import { type PlanOptions, planRules } from './sample-tables.js';
import type { QueryOptions } from './types.js';

export interface TranslateOptions extends PlanOptions, Pick<QueryOptions, 'now'> {
  to: 'trino';
}

/** @internal */
export const translateRules: Rules = {
  to: ["'trino'", (value) => value === 'trino'],
  ...planRules,
  now: queryRules.now as Rules[string],
};

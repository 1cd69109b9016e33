import type { ColumnInfo, Diagnostic } from './types.js';

/** One operator of a plan. It reads the rows of its inputs. */
export interface PlanStep {
  operator:
    | 'scan'
    | 'filter'
    | 'project'
    | 'match'
    | 'window'
    | 'aggregate'
    | 'distinct'
    | 'join'
    | 'union'
    | 'sort'
    | 'limit';
  /** By labels such as `order by`. Expressions are as the query wrote them. */
  details: Record<string, string[]>;
  inputs: PlanStep[];
}

/** A part of a pattern variable's definition, between its ANDs. */
export interface ExplainedCondition {
  /** Null for a WITHIN. */
  variable: string | null;
  condition: string;
  /** The DFA takes time linear in the rows. Backtracking is for conditions that read the match so far. */
  runsOn: 'dfa' | 'backtracking';
}

/** All that a query needs of a table. Leaving out the other rows and columns does not change its result. */
export interface TableNeeds {
  columns: string[];
  /** The table was given as `[]`, and the query also needs columns that it does not name, as with `*`. */
  allColumns: boolean;
  /** Text for {@link Engine.filter} or a WHERE. The query tests the rows again, so a source may keep more of them. */
  filter: string | null;
}

/** What {@link Engine.explain} returns: plain data. */
export interface Explanation {
  /** The plan and the tables' needs, for people to read. */
  text: string;
  plan: PlanStep;
  /** Those in expressions, which run before the plan. */
  subqueries: PlanStep[];
  /** Of the result. */
  columns: ColumnInfo[];
  conditions: ExplainedCondition[];
  /** The tables that the query reads, by the names that they were given under. */
  tables: Record<string, TableNeeds>;
  /** Whether the query reads the present time. The filters then hold only for a run with the same `now`. */
  readsClock: boolean;
  warnings: Diagnostic[];
}

// The commands, their flags and their help.
import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { automata, graphNames } from './automata.js';
import { explain, filter, filterTargets, translate } from './describe.js';
import { addQueryFlags, choice, count, duration, languageFlag, typesFlag } from './flags.js';
import { formats } from './output.js';
import { query } from './query.js';

const DIPS = `  rowrex query 'SELECT * FROM prices MATCH_RECOGNIZE (
    ORDER BY day MEASURES TOP.day AS began, LAST(DOWN.price) AS bottom
    PATTERN (TOP DOWN+) DEFINE DOWN AS price < PREV(price))' prices.csv`;

const FILES = `
Files are CSV, TSV, JSON, JSON Lines, Arrow or Parquet, and - is standard input.
One file is whatever table the query names. Several go by their names without
the extension, or are given as name=path.
`;

const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line.trim()}`).join('\n')}`;

function queryCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .usage("[options] ('QUERY' | -f PATH) [FILE...]")
    .argument('[operands...]')
    .addHelpText('after', FILES.trimEnd());
}

export function program(): Command {
  const rowrex = new Command('rowrex')
    .description('Regular expressions for table rows: SQL MATCH_RECOGNIZE over your files.')
    .version(manifest.version)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .exitOverride()
    .showHelpAfterError('See --help.')
    .addHelpText('after', examples(DIPS, 'rowrex query --help'));

  addQueryFlags(
    queryCommand(rowrex, 'query', 'run a query over files').addOption(
      choice('--format <name>', 'the output, by default table on a terminal and csv elsewhere', Object.keys(formats)),
    ),
  )
    .optionsGroup('Streams:')
    .option('--stream', 'follow standard input, and print each match once it is certain')
    .option(
      '--allowed-lateness <amount>',
      'wait this long for rows that come out of order: 500ms, 30s, 5m, 2h, 1d, or a number for a numeric key',
      duration,
    )
    .option('--late-rows <path>', 'add rows that come later still to this file, rather than fail')
    .optionsGroup('Limits:')
    .option('--timeout-ms <number>', 'stop the query after this many milliseconds', count)
    .option('--backtrack-steps <number>', 'steps for conditions that read the match so far', count)
    .option('--output-rows <number>', 'rows in the result, or on the way to it', count)
    .option('--buffered-rows <number>', 'rows that a stream may hold', count)
    .addHelpText(
      'after',
      examples(
        DIPS,
        'rowrex query -f funnel.sql clicks.parquet people=users.json --format json',
        "rowrex query 'SELECT * FROM t WHERE price > :least' -p least=9 prices.csv",
        'tail -f logins.jsonl | rowrex query --stream -f guesses.sql --format ndjson',
      ),
    )
    .action(query);

  addQueryFlags(
    queryCommand(rowrex, 'explain', "show a query's plan, and what it needs of each table").addOption(
      choice('--format <name>', 'the output', ['text', 'json']).default('text'),
    ),
  )
    .addHelpText('after', examples('rowrex explain -f dips.sql prices.csv'))
    .action(explain);

  addQueryFlags(
    queryCommand(rowrex, 'translate', "write a query as another engine's SQL").addOption(
      choice('--to <engine>', 'the engine', ['trino']).default('trino'),
    ),
  )
    .addHelpText('after', examples('rowrex translate -f dips.sql --to trino'))
    .action(translate);

  rowrex
    .command('automata')
    .description("print one of a pattern's automata")
    .usage("[options] ('PATTERN' | 'QUERY' | -f PATH)")
    .argument('[operands...]')
    .option('-f, --file <path>', 'read the pattern or query from a file, or from standard input with -')
    .addOption(languageFlag())
    .addOption(choice('--graph <name>', 'the automaton, by default nfa, or all of them in JSON', graphNames))
    .addOption(choice('--format <name>', 'the output', ['dot', 'mermaid', 'json']).default('dot'))
    .option('--pattern <number>', "which of a query's patterns, from 0", count)
    .option('--max-states <number>', 'where a graph is cut short, by default 2000', count)
    .addHelpText('after', examples("rowrex automata '(A | B)* A B B' --graph minimalDfa | dot -Tsvg > dfa.svg"))
    .action(automata);

  rowrex
    .command('filter')
    .description("write a WHERE-style filter in another system's form")
    .usage("[options] ('FILTER' | -f PATH)")
    .argument('[operands...]')
    .option('-f, --file <path>', 'read the filter from a file, or from standard input with -')
    .addOption(choice('--to <form>', 'the form', Object.keys(filterTargets)).default('prefix'))
    .addOption(typesFlag())
    .option('--superset', 'for pyarrow: leave out what tuples cannot say')
    .option('--placeholders', 'for psql: print JSON with $1, $2, ... and their values')
    .addHelpText('after', examples(`rowrex filter "price > 9 and shop in ('a', 'b')" --to psql`))
    .action(filter);

  rowrex
    .command('playground')
    .description('serve the playground to this machine')
    // A browser keeps saved work for each port, so the default is a fixed one.
    .option('--port <number>', 'the port on 127.0.0.1, or 0 for any free one', count, 7437)
    .action(async (flags) => (await import('./playground.js')).playground(flags));

  return rowrex;
}

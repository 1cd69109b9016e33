// The JavaScript that runs the page's query under Node.
import { datasets } from '../examples/datasets.js';
import type { TableSpec, Work } from '../work/work.js';
import { fetchDataset } from './tables.js';

/** A template literal with exactly this value. */
const literal = (text: string): string => `\`${text.replace(/[\\`]|\$(?=\{)/g, '\\$&').replaceAll('\r', '\\r')}\``;

const argumentOf = (options: object): string => {
  const json = JSON.stringify(options);
  return json === '{}' ? '' : `, ${json}`;
};

async function dataCode({ source, read }: TableSpec, preamble: Set<string>): Promise<string> {
  const { dateOrder: _, ...options } = { ...read, ...('fileName' in source && { name: source.fileName }) };
  const reading = (bytes: string): string => `await readTable(${bytes}${argumentOf(options)})`;
  switch (source.kind) {
    case 'text':
      return reading(`Buffer.from(${literal(source.text)})`);
    case 'bytes':
      return reading(`Buffer.from(${JSON.stringify(source.base64)}, 'base64url')`);
    case 'file':
      preamble.add("import { readFile } from 'node:fs/promises';");
      return reading(`await readFile(${JSON.stringify(source.fileName)})`);
    case 'dataset': {
      const dataset = datasets.get(source.id);
      if (!dataset) throw new Error(`this playground has no data set \`${source.id}\``);
      preamble.add(`// ${dataset.credit}`);
      if ('url' in dataset) return reading(`Buffer.from(${literal(await (await fetchDataset(dataset.url)).text())})`);
      return `(${dataset.source.replace(/^export /, '').trim()})()`;
    }
  }
}

export async function scriptOf({ query, language, tables }: Work): Promise<string> {
  const preamble = new Set(["import { createEngine } from 'rowrex';", "import { readTable } from 'rowrex/io';"]);
  const entries: string[] = [];
  for (const table of tables) {
    const types = Object.keys(table.types).length > 0 ? table.types : undefined;
    const options = argumentOf({ types, dateOrder: table.read.dateOrder });
    const name = JSON.stringify(tables.length === 1 ? '*' : table.name);
    const key = table.name === '__proto__' ? `[${name}]` : name;
    entries.push(`  ${key}: engine.table(${await dataCode(table, preamble)}${options}),\n`);
  }
  return `// Install rowrex, and run this with: node query.mjs
${[...preamble].join('\n')}

const query = ${literal(query)};

const engine = await createEngine();
const tables = {
${entries.join('')}};

const result = engine.query(query, tables${language === 'sql' ? '' : `, { language: '${language}' }`});
console.table(result.toArray());
`;
}

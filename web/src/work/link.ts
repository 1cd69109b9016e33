// A share link's fragment is `v1.` and then the work's JSON, deflated with a checksum, in Base64.
import { fromBase64, toBase64 } from './base64.js';
import { checkVersion, damaged, readWork, type TableSpec, UnreadableWork, VERSION, type Work } from './work.js';

const MOST_CHARACTERS = 100_000;
const MOST_JSON_BYTES = 1_000_000;

const tooLarge = (): UnreadableWork => new UnreadableWork('is too large to open');

async function pack(work: Work): Promise<string | undefined> {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > MOST_JSON_BYTES) return undefined;
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const fragment = `v${VERSION}.${toBase64(new Uint8Array(deflated))}`;
  return fragment.length > MOST_CHARACTERS ? undefined : fragment;
}

const withoutData = (table: TableSpec): TableSpec => ({
  ...table,
  source: { kind: 'file', key: '', fileName: 'fileName' in table.source ? table.source.fileName : table.name },
});

export interface Link {
  fragment: string;
  /** The tables whose data did not fit. */
  leftOut: string[];
}

/** Leaves out the largest tables until the rest fits. Gives nothing if even the texts do not. */
export async function linkTo(work: Work): Promise<Link | undefined> {
  const size = ({ source }: TableSpec): number => JSON.stringify(source).length;
  const leftOut = work.tables.filter(({ source }) => source.kind === 'file');
  const carried = work.tables.filter(({ source }) => source.kind === 'text' || source.kind === 'bytes');
  carried.sort((a, b) => size(a) - size(b));
  for (;;) {
    const tables = work.tables.map((table) => (leftOut.includes(table) ? withoutData(table) : table));
    const fragment = await pack({ ...work, tables });
    if (fragment) return { fragment, leftOut: leftOut.map(({ name }) => name) };
    const largest = carried.pop();
    if (!largest) return undefined;
    leftOut.push(largest);
  }
}

/** Stops at the limit, since a short link can inflate a thousandfold. */
async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_JSON_BYTES) throw tooLarge();
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}

export async function openLink(fragment: string): Promise<Work> {
  const [head, version] = /^v(\d{1,6})\./.exec(fragment) ?? [];
  if (!head) throw damaged();
  checkVersion(Number(version));
  if (fragment.length > MOST_CHARACTERS) throw tooLarge();
  return readWork(JSON.parse(await inflate(fromBase64(fragment.slice(head.length)))));
}

// Serves the packaged playground to this machine alone.
import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FileError } from './failures.js';
import { writeText } from './output.js';

const LOOPBACK = '127.0.0.1';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.csv': 'text/csv; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** By the path of their URL. A request picks one of these, and never names a file itself. */
async function readPages(): Promise<Map<string, { type: string; content: Buffer }>> {
  const folder = fileURLToPath(new URL('playground', import.meta.url));
  const pages = new Map();
  for (const name of await readdir(folder, { recursive: true })) {
    const type = TYPES[extname(name)];
    if (type) pages.set(`/${name.replaceAll(sep, '/')}`, { type, content: await readFile(join(folder, name)) });
  }
  return pages.set('/', pages.get('/index.html'));
}

export async function playground({ port }: { port: number }): Promise<void> {
  const pages = await readPages().catch((error) => Promise.reject(new FileError("read the playground's files", error)));
  const server = createServer(({ method, url = '' }, response) => {
    const page = pages.get(url.replace(/\?.*/, ''));
    if (method !== 'GET' && method !== 'HEAD') return void response.writeHead(405, { Allow: 'GET, HEAD' }).end();
    if (!page) return void response.writeHead(404).end('Not found');
    // The names under assets/ change with their content.
    const caching = url.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache';
    response.writeHead(200, {
      'Content-Type': page.type,
      'Cache-Control': caching,
      'X-Content-Type-Options': 'nosniff',
    });
    response.end(page.content);
  });
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    throw new FileError(`listen on port ${port} (--port chooses another)`, error);
  }
  await writeText(
    `The playground is at http://${LOOPBACK}:${(server.address() as AddressInfo).port}/ (Ctrl+C stops it)`,
  );
}

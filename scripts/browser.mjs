// Opens the built package in a real Chromium, for the tests and the benchmark.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { installChromium } from './chromium.mjs';
import { root } from './process.mjs';

/** @returns {Promise<import('playwright-core').Browser>} */
export function launchChromium() {
  return chromium.launch({ executablePath: installChromium(), args: ['--disable-gpu', '--disable-quic'] });
}

/**
 * Gives the action a blank page from which it can import the modules in /dist and /bench, or go to the example page.
 * @template T @param {(page: import('playwright-core').Page) => Promise<T>} action @returns {Promise<T>}
 */
export async function withPackagePage(action) {
  const browser = await launchChromium();
  const server = createServer(async (request, response) => {
    const isModule = /^\/(dist|bench)\/[\w-]+\.m?js$/.test(request.url);
    const file = isModule ? request.url : request.url === '/examples/browser.html' && request.url;
    response.setHeader('Content-Type', isModule ? 'text/javascript' : 'text/html');
    if (!file)
      response.setHeader('Content-Security-Policy', "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'");
    response.end(file ? await readFile(join(root, file)).catch(() => '') : '<!doctype html><title>rowrex</title>');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return await action(page);
  } finally {
    await browser.close();
    server.close();
  }
}

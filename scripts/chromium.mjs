// Finds a Chromium for the tests and the benchmark, or installs one. conda-forge has none.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { fail, findProgram, root } from './process.mjs';

/** @returns {string | undefined} */
function findChromium() {
  const ofPlaywright = chromium.executablePath();
  return (
    process.env.ROWREX_CHROMIUM ||
    findProgram(['chromium', 'chromium-browser', 'google-chrome']) ||
    (existsSync(ofPlaywright) ? ofPlaywright : undefined)
  );
}

/** @param {string} command @param {string[]} args */
function tryToRun(command, args) {
  console.error(`Installing Chromium: ${command} ${args.join(' ')}`);
  spawnSync(command, args, { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/** Root gets Debian's package, and other users Playwright's build in their cache folder. @returns {string} its path */
export function installChromium() {
  if (!findChromium() && process.getuid?.() === 0 && findProgram(['apt-get'])) {
    tryToRun('apt-get', ['update', '-qq']);
    tryToRun('apt-get', ['install', '-qq', '-y', '--no-install-recommends', 'chromium']);
  }
  if (!findChromium())
    tryToRun(process.execPath, [
      join(root, 'node_modules/playwright-core/cli.js'),
      'install',
      '--no-shell',
      'chromium',
    ]);
  return (
    findChromium() ??
    fail('No Chromium could be installed. Put Chromium or Chrome on PATH, or name it in ROWREX_CHROMIUM.')
  );
}

// Fetches the source of the ANTLR 4.9 C++ runtime, which conda-forge has as native binaries only.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fail, findProgram } from './process.mjs';

export const debianArchiveSha256 = 'ef6e4798657432fa985bef30a0044e499e96b26017b5d863e072f438feaa2ab4';
const upstreamArchive = 'https://www.antlr.org/download/antlr4-cpp-runtime-4.9-source.zip';

/**
 * Asks apt for Debian's source package, through a private copy of the machine's sources, so nothing on it changes.
 * @param {string} work @returns {Uint8Array | undefined}
 */
function fromApt(work) {
  const listFolder = '/etc/apt/sources.list.d';
  if (!findProgram(['apt-get']) || !existsSync(listFolder)) return undefined;
  for (const part of ['sources', 'lists/partial', 'cache']) mkdirSync(join(work, part), { recursive: true });
  const lists = ['/etc/apt/sources.list', ...readdirSync(listFolder).map((name) => join(listFolder, name))];
  for (const list of lists.filter((path) => /\.(list|sources)$/.test(path) && existsSync(path))) {
    const asSources = readFileSync(list, 'utf8')
      .replace(/^deb(?=\s)/gm, 'deb-src')
      .replace(/^Types:.*/gm, 'Types: deb-src');
    writeFileSync(join(work, 'sources', basename(list)), asSources);
  }
  const options = [
    'Dir::Etc::SourceList=/dev/null',
    `Dir::Etc::SourceParts=${join(work, 'sources')}`,
    `Dir::State::Lists=${join(work, 'lists')}`,
    `Dir::Cache=${join(work, 'cache')}`,
  ].flatMap((option) => ['-o', option]);
  // A repository without sources makes the update fail, though the others are read.
  spawnSync('apt-get', [...options, 'update'], { cwd: work, stdio: 'ignore' });
  spawnSync('apt-get', [...options, 'source', '--download-only', 'antlr4-cpp-runtime'], { cwd: work, stdio: 'ignore' });
  return readdirSync(work)
    .filter((name) => name.includes('.orig.tar'))
    .map((name) => readFileSync(join(work, name)))
    .find((archive) => createHash('sha256').update(archive).digest('hex') === debianArchiveSha256);
}

/** @returns {Promise<Uint8Array | undefined>} */
async function fromUpstream() {
  const response = await fetch(upstreamArchive).catch(() => undefined);
  return response?.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
}

/** @param {string} work a scratch folder @returns {Promise<Uint8Array>} an archive with `runtime/src` at its top */
export async function fetchAntlrSource(work) {
  const archive = fromApt(work) ?? (await fromUpstream());
  rmSync(work, { recursive: true, force: true });
  return (
    archive ??
    fail(
      `Could not get the ANTLR 4.9 C++ runtime from apt or from ${upstreamArchive}\n` +
        'Unpack its source yourself, and name the folder in ROWREX_ANTLR_RUNTIME.',
    )
  );
}

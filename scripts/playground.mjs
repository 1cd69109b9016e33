// Builds the page in web/ into dist/playground/, from the package that is in dist/ already.
import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build } from 'vite';
import { playgroundNotices } from './notices.mjs';
import { root } from './process.mjs';

export async function buildPlayground() {
  const outDir = join(root, 'dist/playground');
  // Styles and fonts are not among the modules of any chunk.
  const bundled = ['inter', 'jetbrains-mono'].map((font) => `node_modules/@fontsource-variable/${font}/`);
  /** @returns {import('vite').Plugin} */
  const listSources = () => ({
    name: 'list-sources',
    renderChunk: (_, { moduleIds }) =>
      void bundled.push(...moduleIds.map((id) => relative(root, id.replace('\0', '')))),
  });
  await build({
    configFile: false,
    root: join(root, 'web'),
    base: './',
    logLevel: 'warn',
    plugins: [listSources()],
    worker: { format: 'es', plugins: () => [listSources()] },
    build: {
      outDir,
      emptyOutDir: true,
      // The page's content security policy allows no data URLs for fonts or fetches.
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 5000,
      reportCompressedSize: false,
    },
  });
  writeFileSync(join(outDir, 'THIRD-PARTY-NOTICES.txt'), playgroundNotices(bundled));
}

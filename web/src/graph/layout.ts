import { type Remote, wrap } from 'comlink';
import { attempt, type Outcome } from '../session/outcome.js';
import type { Drawing, DrawnNode } from './drawing.js';
import type { Layout, Layouter, LayoutRequest } from './layout-thread.js';

export const LINE_HEIGHT = 15;
const CHARACTER_WIDTH = 7.4;
const MOST_NODES = 150;
const MOST_EDGES = 400;
const MOST_MS = 20_000;
const CACHED_LAYOUTS = 40;

export const shortened = (text: string): string => (text.length > 40 ? `${[...text].slice(0, 39).join('')}…` : text);

export function sizeOf({ label, accepting }: DrawnNode, isTree: boolean): { width: number; height: number } {
  const width = shortened(label).length * CHARACTER_WIDTH;
  if (isTree) return { width: width + 24, height: 30 };
  const diameter = Math.max(30, width + 18) + (accepting ? 6 : 0);
  return { width: diameter, height: diameter };
}

function requestOf({ start, nodes, edges }: Drawing): LayoutRequest {
  const isTree = start === undefined;
  return {
    isTree,
    start,
    nodes: nodes.map((node) => sizeOf(node, isTree)),
    edges: edges.map(({ from, to, lines }) => ({
      from,
      to,
      width: Math.max(0, ...lines.map((line) => shortened(line).length * CHARACTER_WIDTH + 6)),
      height: lines.length * LINE_HEIGHT + 2,
    })),
  };
}

let thread: { layouter: Remote<Layouter>; failed: Promise<never>; fail(reason: string): void } | undefined;

/** Graphviz is larger than all the rest of the page, so it loads when the first graph is shown. */
function startThread(): NonNullable<typeof thread> {
  const worker = new Worker(new URL('./layout-thread.ts', import.meta.url), { type: 'module' });
  let fail = (_reason: string): void => {};
  const failed = new Promise<never>((_, reject) => {
    fail = (reason) => {
      worker.terminate();
      thread = undefined;
      reject(new Error(reason));
    };
  });
  worker.onerror = () => fail('the layout program did not load');
  return { layouter: wrap<Layouter>(worker), failed, fail };
}

const cache = new Map<string, Layout>();

export function layoutOf(drawing: Drawing): Promise<Outcome<Layout>> {
  return attempt(async () => {
    if (drawing.nodes.length > MOST_NODES || drawing.edges.length > MOST_EDGES)
      throw new Error(
        `too large to draw: the page draws up to ${MOST_NODES} states and ${MOST_EDGES} edges. The transition table and the DOT file have them all`,
      );
    const request = requestOf(drawing);
    const key = JSON.stringify(request);
    const known = cache.get(key);
    if (known) return known;
    thread ??= startThread();
    const { layouter, failed, fail } = thread;
    // A slow download does not count towards the limit.
    await Promise.race([layouter.ready(), failed]);
    const timer = setTimeout(() => fail('this graph takes too long to lay out'), MOST_MS);
    const layout = await Promise.race([layouter.layOut(request), failed]).finally(() => clearTimeout(timer));
    if (cache.size >= CACHED_LAYOUTS) cache.clear();
    cache.set(key, layout);
    return layout;
  });
}

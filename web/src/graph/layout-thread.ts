// Lays graphs out with Graphviz. It is told sizes only, so no text of the user's can be taken for its syntax.
import { instance } from '@viz-js/viz';
import { expose } from 'comlink';

export type Point = [x: number, y: number];

export interface LayoutRequest {
  isTree: boolean;
  start?: number;
  /** In pixels. */
  nodes: { width: number; height: number }[];
  edges: { from: number; to: number; width: number; height: number }[];
}

export interface Layout {
  width: number;
  height: number;
  nodes: Point[];
  /** The points of a cubic spline, the tip of its arrow, and the middle of its label. */
  edges: { spline: Point[]; tip?: Point; label?: Point }[];
}

interface GraphvizOutput {
  bb: string;
  objects: { name: string; pos: string }[];
  edges?: { id: string; pos?: string; lp?: string }[];
}

const PIXELS_PER_INCH = 72;
const graphviz = instance();

const pointOf = (text: string): Point => text.split(',').slice(-2).map(Number) as Point;
const emptyLabel = (width: number, height: number) => ({
  html: `<table border="0" fixedsize="true" width="${Math.ceil(width)}" height="${Math.ceil(height)}" cellpadding="0" cellspacing="0"><tr><td></td></tr></table>`,
});

async function layOut({ isTree, start = 0, nodes, edges }: LayoutRequest): Promise<Layout> {
  const sized = nodes.map(({ width, height }, id) => ({
    name: String(id),
    attributes: { width: width / PIXELS_PER_INCH, height: height / PIXELS_PER_INCH },
  }));
  const output = (await graphviz).renderJSON(
    {
      graphAttributes: isTree
        ? { ordering: 'out', ranksep: 0.4, nodesep: 0.3 }
        : { rankdir: 'LR', ranksep: 0.3, nodesep: 0.3 },
      nodeAttributes: { shape: isTree ? 'box' : 'circle', fixedsize: true, label: '' },
      edgeAttributes: { arrowsize: 0.8, dir: isTree ? 'none' : 'forward' },
      // Graphviz breaks cycles by searching from the first node, which puts the start on the left.
      nodes: [...sized.slice(start), ...sized.slice(0, start)],
      edges: edges.map(({ from, to, width, height }, id) => ({
        tail: String(from),
        head: String(to),
        attributes: { id, ...(width > 0 && { label: emptyLabel(width, height) }) },
      })),
    },
    { yInvert: true },
  ) as GraphvizOutput;

  const [left = 0, top = 0, right = 0, bottom = 0] = output.bb.split(',').map(Number);
  const layout: Layout = { width: Math.abs(right - left), height: Math.abs(bottom - top), nodes: [], edges: [] };
  for (const { name, pos } of output.objects) layout.nodes[Number(name)] = pointOf(pos);
  for (const { id, pos = '', lp } of output.edges ?? []) {
    const points = pos.split(' ').filter(Boolean);
    const tip = points[0]?.startsWith('e') ? points.shift() : undefined;
    layout.edges[Number(id)] = {
      spline: points.map(pointOf),
      tip: tip ? pointOf(tip) : undefined,
      label: lp ? pointOf(lp) : undefined,
    };
  }
  return layout;
}

const layouter = { ready: async (): Promise<void> => void (await graphviz), layOut };

export type Layouter = typeof layouter;

expose(layouter);

// A laid-out drawing as SVG.
import { colourOf } from '../ui/variable.js';
import type { Drawing, DrawnEdge, DrawnNode } from './drawing.js';
import { LINE_HEIGHT, shortened, sizeOf } from './layout.js';
import type { Layout, Point } from './layout-thread.js';

export interface Part {
  states?: readonly number[];
  transitions?: readonly number[];
}

export interface Marks {
  lit?: Part;
  /** The one state that is selected, or being tried. */
  picked?: number;
  /** What has been built so far. By default everything. */
  shown?: Part;
  /** By state: the block of a partition that it is in. */
  blocks?: number[];
}

/** From `p` on, so that no block is taken for a variable `A` or `B`. */
export const blockName = (block: number): string =>
  String.fromCharCode(112 + (block % 11)) + (block < 11 ? '' : Math.floor(block / 11));

const classes = (...names: (string | false | undefined)[]): string => names.filter(Boolean).join(' ');

function arrow([fromX, fromY]: Point, [x, y]: Point): string {
  const scale = 3.6 / (Math.hypot(x - fromX, y - fromY) || 1);
  const [acrossX, acrossY] = [(fromY - y) * scale, (x - fromX) * scale];
  return `M${x} ${y}L${fromX + acrossX} ${fromY + acrossY}L${fromX - acrossX} ${fromY - acrossY}z`;
}

function Edge({
  edge,
  route,
  colour,
  marks,
}: {
  edge: DrawnEdge;
  route: Layout['edges'][number];
  colour: string;
  marks: Marks;
}) {
  const { spline, tip, label } = route;
  const isShown = (transition: number): boolean =>
    !marks.shown || (marks.shown.transitions?.includes(transition) ?? false);
  const isLit = (transition: number): boolean => marks.lit?.transitions?.includes(transition) ?? false;
  if (spline.length === 0) return null;
  const d = `M${spline[0]}C${spline.slice(1).join(' ')}`;
  if (!edge.transitions.some(isShown)) {
    return edge.kind === 'branch' ? (
      <g class="ghost">
        <path d={d} />
      </g>
    ) : null;
  }
  return (
    <g class={classes('edge', `${edge.kind}-edge`, colour, edge.transitions.some(isLit) && 'lit')}>
      <path class="glow" d={d} />
      <path class="shaft" d={d} />
      {tip && <path class="tip" d={arrow(spline.at(-1) as Point, tip)} />}
      {label &&
        edge.lines.map(
          (line, index) =>
            isShown(edge.transitions[index] as number) && (
              <text key={index} x={label[0]} y={label[1] + (index - (edge.lines.length - 1) / 2) * LINE_HEIGHT}>
                {shortened(line)}
              </text>
            ),
        )}
    </g>
  );
}

function Outline({ node, isTree, grow }: { node: DrawnNode; isTree: boolean; grow: number }) {
  const size = sizeOf(node, isTree);
  const [width, height] = [size.width + 2 * grow, size.height + 2 * grow];
  const role = grow > 0 ? 'glow' : grow < 0 ? 'ring' : 'body';
  return (
    <rect
      class={role}
      x={-width / 2}
      y={-height / 2}
      width={width}
      height={height}
      rx={isTree ? 8 + grow : height / 2}
    />
  );
}

export function Shapes({
  drawing,
  layout,
  marks,
  onPick,
}: {
  drawing: Drawing;
  layout: Layout;
  marks: Marks;
  onPick?(state: number): void;
}) {
  const { nodes, edges, start, variables } = drawing;
  const isTree = start === undefined;
  const colour = (variable?: string): string => colourOf(variable === undefined ? -1 : variables.indexOf(variable));
  return (
    <>
      {nodes.map((node, id) => {
        if (marks.shown && !marks.shown.states?.includes(id)) {
          // A tree shows where its other nodes will come.
          return (
            isTree && (
              <g key={id} class="ghost" transform={`translate(${layout.nodes[id]})`}>
                <circle r={14} />
                <text>?</text>
              </g>
            )
          );
        }
        const radius = sizeOf(node, isTree).width / 2;
        const block = marks.blocks?.[id];
        return (
          // biome-ignore lint/a11y/noStaticElementInteractions: the transition table has a button for each state
          <g
            key={id}
            data-state={node.label}
            transform={`translate(${layout.nodes[id]})`}
            onClick={onPick && (() => onPick(id))}
            class={classes(
              'state',
              block === undefined ? colour(node.variable) : colourOf(block),
              (block ?? node.variable) !== undefined && 'tinted',
              node.truncated && 'truncated',
              marks.lit?.states?.includes(id) && 'lit',
              marks.picked === id && 'picked',
              onPick && 'pickable',
            )}
          >
            <Outline node={node} isTree={isTree} grow={5} />
            {id === start && <path class="entry" d={`M${-radius - 24} 0h14m0-3.2 7.5 3.2-7.5 3.2z`} />}
            <Outline node={node} isTree={isTree} grow={0} />
            {node.accepting && <Outline node={node} isTree={isTree} grow={-4} />}
            <text>{shortened(node.label)}</text>
          </g>
        );
      })}
      {edges.map((edge, index) => {
        const route = layout.edges[index];
        return (
          route && (
            <Edge
              key={index}
              edge={edge}
              route={route}
              colour={marks.blocks ? '' : colour(edge.variable)}
              marks={marks}
            />
          )
        );
      })}
      {marks.blocks?.map((block, id) => {
        const [node, [x, y] = [0, 0]] = [nodes[id], layout.nodes[id]];
        const offset = node ? sizeOf(node, isTree).width / 2 + 3 : 0;
        return (
          <g key={id} class={`badge ${colourOf(block)}`} transform={`translate(${x} ${y + offset})`}>
            <circle r={8} />
            <text>{blockName(block)}</text>
          </g>
        );
      })}
    </>
  );
}

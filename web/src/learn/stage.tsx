// A lesson's steps on the learner's pattern.
import { useMemo } from 'preact/hooks';
import type { Automata, SourceSpan } from 'rowrex/worker';
import { TransitionTable } from '../automata/transition-table.js';
import { contains, nodesOf } from '../editor/pattern-marks.js';
import { Automaton } from '../graph/automaton.js';
import { drawTree } from '../graph/drawing.js';
import { GraphView } from '../graph/graph-view.js';
import type { Marks } from '../graph/shapes.js';
import { colourOf } from '../ui/variable.js';
import type { Scene } from './lesson.js';

export function Tokens({ automata: { tokens, tree, variables }, span }: { automata: Automata; span?: SourceSpan }) {
  const named = useMemo(() => new Map(nodesOf(tree).map((node) => [node.span.start, node.variable])), [tree]);
  return (
    <ol class="tokens" aria-label="Tokens">
      {tokens.map((token) => {
        const colour = token.kind === 'variable' ? colourOf(variables.indexOf(named.get(token.span.start) ?? '')) : '';
        return (
          <li key={token.span.start} class={`${colour} ${span && contains(span, token.span) ? 'lit' : ''}`}>
            {token.text}
          </li>
        );
      })}
    </ol>
  );
}

export const WordTape = ({ word, read }: { word: string; read: number }) => (
  <ol class="tokens" aria-label="Rows of the word">
    {(word.match(/(?:"[^"]*"|\s*&\s*|[^\s"])+/g) ?? []).map((row, index) => (
      <li
        key={index}
        class={index === read - 1 ? 'lit' : index < read ? 'read' : undefined}
        aria-current={index === read - 1 && 'step'}
      >
        {row}
      </li>
    ))}
  </ol>
);

function Tree({ automata, marks }: { automata: Automata; marks: Marks }) {
  return <GraphView title="Syntax tree" drawing={useMemo(() => drawTree(automata), [automata])} marks={marks} />;
}

export function Panes({ automata, scene: { panes, table } }: { automata: Automata; scene: Scene }) {
  const marksOfTable = panes.find(({ graph }) => graph === table)?.marks ?? {};
  return (
    <div class={`panes ${table ? 'with-table' : ''}`}>
      <div class={panes.length > 2 ? 'graph-grid' : 'graph-stack'}>
        {panes.map(({ graph, marks, note }) =>
          graph === 'tree' ? (
            <Tree key={graph} automata={automata} marks={marks} />
          ) : (
            <Automaton key={graph} automata={automata} name={graph} marks={marks}>
              {note && <span class="tag">{note}</span>}
            </Automaton>
          ),
        )}
      </div>
      {table && (
        <div class="table-pane">
          <TransitionTable automata={automata} name={table} marks={marksOfTable} />
        </div>
      )}
    </div>
  );
}

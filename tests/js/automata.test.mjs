import assert from 'node:assert/strict';
import { test } from 'node:test';
import { attempt, randomPattern } from './pattern-oracle.mjs';
import { engine, failure, seededRandom } from './support.mjs';

const GRAPHS = ['nfa', 'dfa', 'minimalDfa', 'priorityDfa', 'backwardDfa'];
const textOf = (text, { start, end }) => text.slice(start, end);
const edgesFrom = (graph, id) => graph.transitions.filter(({ from }) => from === id);
const sorted = (ids) => [...new Set(ids)].sort((a, b) => a - b);

function closure(graph, ids, isOpen = ({ label }) => label === null) {
  const reached = new Set(ids);
  for (const id of reached) for (const edge of edgesFrom(graph, id).filter(isOpen)) reached.add(edge.to);
  return sorted(reached);
}

const move = (graph, ids, letter) =>
  sorted(ids.flatMap((id) => edgesFrom(graph, id).flatMap(({ label, to }) => (label === letter ? [to] : []))));

/** Searches all words at once, by running the graphs side by side from these states. */
function acceptAlike(graphs, starts = graphs.map(({ start }) => start)) {
  const letters = new Set(graphs.flatMap(({ transitions }) => transitions.flatMap(({ label }) => label ?? [])));
  const reached = new Set([JSON.stringify(graphs.map((graph, i) => closure(graph, [starts[i]])))]);
  for (const key of reached) {
    const sets = JSON.parse(key);
    if (new Set(graphs.map(({ states }, i) => sets[i].some((id) => states[id].accepting))).size > 1) return false;
    for (const letter of letters)
      reached.add(JSON.stringify(graphs.map((graph, i) => closure(graph, move(graph, sets[i], letter)))));
  }
  return true;
}

/** Follows the one transition that a row with these tags, or an anchor, opens. */
function follow(graph, id, tags) {
  const open = edgesFrom(graph, id).filter(({ anchor, whenTrue, whenFalse }) =>
    anchor || '^$'.includes(tags)
      ? anchor === tags
      : whenTrue.every((name) => tags.includes(name)) && !whenFalse.some((name) => tags.includes(name)),
  );
  assert.ok(open.length <= 1, 'a DFA has no choice');
  return open[0]?.to;
}

function randomCases(seed, count) {
  const random = seededRandom(seed);
  const written = [
    '(B? | A*)*',
    '(A? | B){1,2} C',
    'PERMUTE(A, B+, C?)',
    '(^ | B) A ($ | C)',
    'A {- B* -} $ | A B',
    '^',
    'A*?',
    '()',
  ];
  const draw = () => randomPattern(random, { anchors: true }).text;
  const texts = [
    ...written,
    ...Array.from({ length: count }, (_, i) => (i % 3 === 0 ? `${draw()} | ${draw()}` : draw())),
  ];
  return {
    random,
    cases: texts
      .map((text) => engine.automata(text, { maxStates: 150 }))
      .filter((all) => GRAPHS.every((name) => !all[name].truncated)),
  };
}

test('the textbook example has a minimal DFA of four states', () => {
  const { minimalDfa, variables } = engine.automata('(A | B)* A B B');
  assert.deepEqual(variables, ['A', 'B']);
  assert.deepEqual(
    minimalDfa.states.map(({ accepting }) => accepting),
    [false, false, false, true],
  );
  assert.equal(
    minimalDfa.transitions.map(({ from, label, to }) => `${from}${label}${to}`).join(' '),
    '0A1 0B0 1A1 1B2 2A1 2B3 3A1 3B0',
  );
});

test('the NFA, the DFA and the minimal DFA accept the same language', () => {
  const { cases } = randomCases(1, 150);
  assert.ok(cases.length > 120);
  for (const { pattern, nfa, dfa, minimalDfa } of cases) assert.ok(acceptAlike([nfa, dfa, minimalDfa]), pattern);
  assert.ok(!acceptAlike([engine.automata('A+').nfa, engine.automata('A*').dfa]));
});

test("that language is the pattern's, and the other two DFAs find its words", () => {
  const random = seededRandom(2);
  const conditions = Object.fromEntries([...'ABC'].map((name) => [name, { holds: (rows, row) => rows[row] === name }]));
  let accepted = 0;
  for (let round = 0; round < 250; round++) {
    const { text, sequence } = randomPattern(random, { anchors: true });
    const word = Array.from({ length: 1 + random(4) }, () => random.pick(text.match(/[ABC]/g)));
    const whole = attempt({ sequence: [...sequence, { anchor: '$' }], conditions }, word, 0, word.length).match;
    const preferred = attempt({ sequence, conditions }, word, 0, word.length).match;
    const { nfa, dfa, minimalDfa, priorityDfa, backwardDfa } = engine.automata(text, { word });
    const context = `${text} on ${word}`;
    for (const { run } of [nfa, dfa, minimalDfa]) assert.equal(run.accepted, whole !== undefined, context);
    assert.equal(priorityDfa.run.matchLength, preferred?.length ?? null, context);
    assert.equal(backwardDfa.run.accepted, preferred !== undefined, context);
    accepted += whole === undefined ? 0 : 1;
  }
  assert.ok(accepted > 30 && accepted < 220);
});

test('the minimal DFA has no two states alike, and none that is dead or out of reach', () => {
  let merged = 0;
  for (const { pattern, dfa, minimalDfa: graph } of randomCases(3, 100).cases) {
    assert.equal(closure(graph, [graph.start], () => true).length, graph.states.length, pattern);
    for (const { id } of graph.states) {
      assert.ok(
        closure(graph, [id], () => true).some((other) => graph.states[other].accepting),
        pattern,
      );
      const labels = edgesFrom(graph, id).map(({ label }) => label);
      assert.ok(!labels.includes(null) && new Set(labels).size === labels.length, pattern);
      for (let other = 0; other < id; other++) assert.ok(!acceptAlike([graph, graph], [id, other]), pattern);
    }
    merged += dfa.states.length - graph.states.length;
  }
  assert.ok(merged > 10);
});

test('the priority DFA ends matches where the engine does, and the backward DFA accepts where they start', () => {
  const { random, cases } = randomCases(4, 250);
  for (const { pattern, variables, priorityDfa, backwardDfa } of cases) {
    const tags = Array.from({ length: 12 }, () => `-${[...'ABC'].filter(() => random(3) > 0).join('')}`);
    const define = variables.map((name) => `${name} AS tags LIKE '%${name}%'`).join(', ');
    const found = engine.query(
      `SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS length ALL ROWS PER MATCH WITH UNMATCHED ROWS
       AFTER MATCH SKIP TO NEXT ROW PATTERN (${pattern.replace(/\{-(.*)-\}/, '($1)')}) ${define && `DEFINE ${define}`})`,
      { t: { tags, id: tags.map((_, id) => id) } },
    );
    const lengths = tags.map(() => null);
    const rows = found.toArray();
    rows.forEach(({ id, length }) => {
      if (length !== null) lengths[id - Math.max(length - 1, 0)] = length;
    });

    const ends = tags.map((_, start) => {
      let length = null;
      let id = start === 0 ? (follow(priorityDfa, 0, '^') ?? 0) : 0;
      for (
        let row = start;
        id !== undefined;
        id = row < tags.length ? follow(priorityDfa, id, tags[row++]) : undefined
      ) {
        if (row === tags.length) id = follow(priorityDfa, id, '$') ?? id;
        if (priorityDfa.states[id].accepting) length = row - start;
      }
      return length;
    });
    assert.deepEqual(ends, lengths, `${pattern} on ${tags}`);

    for (let row = tags.length - 1, id = backwardDfa.start; row >= 0; row--) {
      id = follow(backwardDfa, id, tags[row]);
      if (row === 0) id = follow(backwardDfa, id, '^') ?? id;
      assert.equal(backwardDfa.states[id].accepting, lengths[row] !== null, `${pattern} on ${tags} at ${row}`);
    }
  }
});

test('greedy and reluctant differ in the order of edges and in the priority DFA alone', () => {
  const [greedy, reluctant] = ['A+', 'A+?'].map((text) => engine.automata(text, { word: 'a a a' }));
  const choices = ({ nfa }) => edgesFrom(nfa, 1).map(({ to, priority }) => [nfa.states[to].kind, priority]);
  assert.deepEqual(choices(greedy), [
    ['row', 0],
    ['accept', 1],
  ]);
  assert.deepEqual(choices(reluctant), [
    ['accept', 0],
    ['row', 1],
  ]);
  assert.deepEqual(greedy.minimalDfa.transitions, reluctant.minimalDfa.transitions);
  assert.deepEqual(
    greedy.priorityDfa.states.map(({ nfaStates }) => nfaStates),
    [[0], [0, 2]],
  );
  assert.deepEqual(
    reluctant.priorityDfa.states.map(({ nfaStates }) => nfaStates),
    [[0], [2]],
  );
  assert.deepEqual([greedy.priorityDfa.run.matchLength, reluctant.priorityDfa.run.matchLength], [3, 1]);
  const { steps } = engine.automata('A | B C').priorityDfa;
  assert.deepEqual(
    steps.slice(1, 3).map(({ label, dropped }) => [label, dropped.length]),
    [
      ['A', 1],
      ['B & !A', 0],
    ],
  );
});

test('replaying the steps builds each graph', () => {
  for (const { pattern, nfa, dfa, minimalDfa, priorityDfa, backwardDfa } of randomCases(5, 60).cases) {
    const present = [];
    const edges = [];
    for (const step of nfa.steps) {
      present.push(...step.states);
      edges.push(...step.transitions);
      const ends = step.transitions.flatMap((index) => [nfa.transitions[index].from, nfa.transitions[index].to]);
      assert.ok(
        [step.entry, step.exit, ...ends].every((id) => present.includes(id)),
        pattern,
      );
    }
    assert.deepEqual(present.sort(), [...nfa.states.keys()].sort(), pattern);
    assert.deepEqual(edges.sort(), [...nfa.transitions.keys()].sort(), pattern);

    for (const step of dfa.steps) {
      const moved = step.from === null ? [nfa.start] : move(nfa, dfa.states[step.from].nfaStates, step.label);
      assert.deepEqual(
        [step.move, step.closure, dfa.states[step.to].nfaStates],
        [moved, closure(nfa, moved), step.closure],
      );
    }
    for (const { states, transitions, steps } of [dfa, priorityDfa, backwardDfa]) {
      assert.deepEqual(
        steps.filter(({ isNew }) => isNew).map(({ to }) => to),
        states.map(({ id }) => id),
      );
      assert.deepEqual(
        steps.slice(1).map(({ transition, from, label, to }) => [transition, from, label, to]),
        transitions.map(({ from, label, to }, index) => [index, from, label, to]),
      );
    }

    const blocks = structuredClone(minimalDfa.initialBlocks);
    for (const { splitter, splits } of minimalDfa.steps) {
      assert.ok(
        blocks.some((block) => `${block}` === `${splitter}`),
        pattern,
      );
      for (const { label, block, newBlock, states } of splits) {
        assert.deepEqual(
          states,
          blocks[block].filter((id) => splitter.includes(move(dfa, [id], label)[0])),
          pattern,
        );
        blocks[block] = blocks[block].filter((id) => !states.includes(id));
        blocks[newBlock] = states;
      }
    }
    assert.equal(blocks.length, minimalDfa.states.length);
    for (const { block, dfaStates } of minimalDfa.states) assert.deepEqual(dfaStates, blocks[block], pattern);
  }
});

test('tokens, tree, states and steps point into the text in UTF-16 units', () => {
  const text = `\uFEFFSELECT '😀' FROM t MATCH_RECOGNIZE (PATTERN (^ "😀é" /* note */ permute(b, C){2,}?))`;
  const { pattern, span, tokens, tree, nfa } = engine.automata(text);
  assert.equal(pattern, '^ "😀é" /* note */ permute(b, C){2,}?');
  assert.equal(textOf(text, span), pattern);
  assert.deepEqual(
    tokens.map(({ span }) => textOf(text, span)),
    tokens.map((token) => token.text),
  );
  assert.equal(tokens.map(({ kind, variable }) => variable ?? kind[0]).join(' '), 's 😀é k s B s C s s n s s s');
  const { kind, min, max, reluctant, children } = tree.children[2];
  assert.deepEqual([kind, min, max, reluctant, children[0].kind], ['repeat', 2, null, true, 'permute']);
  assert.deepEqual(
    [...new Set(nfa.states.filter(({ variable }) => variable).map(({ span }) => textOf(text, span)))],
    ['"😀é"', 'b', 'C'],
  );
  assert.deepEqual(nfa.transitions[0], { from: 0, to: 1, label: '^', anchor: '^', priority: 0 });
  assert.deepEqual(
    engine.automata('A B*').nfa.steps.map(({ node, span }) => [node, textOf('A B*', span)]),
    [
      [null, 'A B*'],
      [3, 'B'],
      [2, 'B*'],
      [1, 'A'],
      [0, 'A B*'],
    ],
  );
  for (const lone of ['(a)', 'PERMUTE(a)'])
    assert.deepEqual(
      engine
        .automata(lone)
        .tokens.filter(({ variable }) => variable)
        .map((token) => token.text),
      ['a'],
    );
});

test('a bare pattern, SQL and Hamelin give the same graphs', () => {
  const { dfa } = engine.automata('"a" "b"+');
  for (const [text, options] of [
    ['PATTERN ("a" "b"+)'],
    ['"a" "b"+', { language: 'hamelin' }],
    [
      'SELECT x OVER w FROM t WINDOW w AS (MEASURES 1 AS x ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING PATTERN ("a" "b"+))',
    ],
    ['SELECT (SELECT 1 FROM t MATCH_RECOGNIZE (PATTERN ("a" "b"+)))'],
    [
      'WITH u AS (SELECT * FROM t MATCH_RECOGNIZE (PATTERN (C))) SELECT * FROM u MATCH_RECOGNIZE (PATTERN ("a" "b"+))',
      { pattern: 1 },
    ],
    ["// it's\nMATCH a b=logins+ WITHIN 5m", { language: 'hamelin' }],
  ]) {
    const automata = engine.automata(text, options);
    assert.deepEqual(automata.dfa, dfa, text);
    assert.equal(automata.patternCount, 1 + (options?.pattern ?? 0));
    assert.deepEqual(
      automata.tokens.flatMap(({ variable }) => variable ?? []),
      ['a', 'b'],
    );
  }
});

test('a word is stepped through every graph', () => {
  const { nfa, dfa, priorityDfa, backwardDfa } = engine.automata('^ A (B | C) $', { word: 'A, b & C' });
  assert.deepEqual(
    nfa.run.steps.map(({ states }) => states),
    [
      [0, 1],
      [2, 3, 4],
      [5, 6],
    ],
  );
  assert.deepEqual(
    dfa.run.steps.map(({ transitions }) => transitions.map((index) => dfa.transitions[index].label)),
    [['^'], ['A'], ['B', 'C', '$']],
  );
  for (const { run } of [priorityDfa, backwardDfa])
    assert.ok(run.accepted && run.steps.every(({ states }) => states.length === 1));
  const { steps, accepted, matchLength } = engine.automata('A B?', { word: ['A', 'X', ['B']] }).minimalDfa.run;
  assert.deepEqual([steps.map(({ states }) => states), accepted, matchLength], [[[0], [1], [], []], false, 1]);
});

test('a large graph is cut short to a true piece of itself, and its query still runs', () => {
  const whole = engine.automata('(A | B)* A (A | B){4}');
  const piece = engine.automata('(A | B)* A (A | B){4}', { maxStates: 10, word: 'A A A A A' });
  assert.equal(whole.minimalDfa.states.length, 32);
  for (const name of GRAPHS) {
    const { states, transitions, truncated, dot, mermaid } = piece[name];
    assert.ok(
      truncated && !whole[name].truncated && states.length <= 10 && states.some((state) => state.truncated),
      name,
    );
    assert.ok(dot.includes('cut short') && mermaid.includes('cut short'));
    assert.ok(transitions.every(({ to }) => to < states.length));
    for (const { id } of states.filter((state) => !state.truncated && name !== 'minimalDfa'))
      assert.deepEqual(edgesFrom(piece[name], id), edgesFrom(whole[name], id));
  }
  assert.equal(piece.dfa.run.accepted, null);

  const many = Array.from({ length: 300 }, (_, i) => `V${i} W${i}`).join(' | ');
  for (const [pattern, name] of [
    ['(A | B)* A (A | B){40}', 'dfa'],
    ['A{1,200000}', 'nfa'],
    [many, 'priorityDfa'],
    [many, 'backwardDfa'],
    ['(A?){1500}', 'dfa'],
    [`${'A'.repeat(100_000)}{1500}`, 'dfa'],
  ]) {
    const graph = engine.automata(pattern)[name];
    assert.ok(graph.truncated && graph.states.length <= 2000 && JSON.stringify(graph).length < 20e6, pattern);
  }
  const sql = 'SELECT * FROM t MATCH_RECOGNIZE (MEASURES COUNT(*) AS n PATTERN ((A | B)* A (A | B){40}))';
  assert.deepEqual(engine.query(sql, { t: { x: new Float64Array(50) } }).toArray(), [{ n: 50 }]);
});

test('DOT and Mermaid draw the graph, and keep names as text', () => {
  const { dot, mermaid } = engine.automata('A $').nfa;
  assert.match(
    dot,
    /2 \[id="s2", shape=doublecircle\];\n {2}0 -> 1 \[id="t0", label="A"\];\n {2}1 -> 2 \[id="t1", label="\$", style=dashed\]/,
  );
  assert.match(mermaid, /s2\(\(\(2\)\)\)\n {2}s0 -->\|"A"\| s1\n {2}s1 -\.->\|"#36;"\| s2/);
  const { dfa } = engine.automata('"a""];\n<b>\\N&lt;|`%%"');
  assert.ok(dfa.dot.includes('label="a&#34;&#93;&#59; &#60;b&#62;\\\\N&#38;lt&#59;&#124;&#96;&#37;&#37;"]'));
  assert.ok(dfa.mermaid.includes('|"a#34;#93;#59; #60;b#62;#92;N#38;lt#59;#124;#96;#37;#37;"|'));
});

test('mistakes are refused by name and place', () => {
  for (const [text, options, code, message] of [
    [' /* none */', {}, 'syntax_error', /the pattern is empty/],
    ['A (B', {}, 'syntax_error', /the pattern ends too early.*add `\)`/],
    ['A + + B', {}, 'syntax_error', /unexpected `\+`/],
    ['A{3,2}', {}, 'invalid_pattern', /lower bound/],
    ['A{900000}', {}, 'pattern_too_large', /too large/],
    ['SELECT 1', {}, 'no_pattern', /no row pattern/],
    ['A', { pattern: 1 }, 'invalid_option', /from 0 to 0/],
    ['A', { maxStates: 0 }, 'invalid_option', /from 1 to 50000/],
    ['A', { word: [1] }, 'invalid_option', /`word`/],
    ['A', { word: 'A '.repeat(1001) }, 'word_too_long', /1000 rows/],
    [5, {}, 'invalid_argument', /must be a string/],
  ]) {
    const error = failure(() => engine.automata(text, options));
    assert.equal(error.code, code);
    assert.match(error.message, message);
  }
  assert.deepEqual(failure(() => engine.automata('A + + B')).span, { start: 4, end: 5 });
});

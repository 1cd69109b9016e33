// The structure of a regular expression that JavaScript has accepted, and how long a search with it can take.

export type RegexNode =
  /** `source` matches one character. */
  | { kind: 'character'; source: string }
  | { kind: 'anchor'; atEnd: boolean }
  | { kind: 'reference'; group: number | string }
  | { kind: 'choice'; branches: RegexNode[][] }
  | { kind: 'capture'; body: RegexNode; group: number }
  | { kind: 'look'; body: RegexNode; behind: boolean; negated: boolean }
  /** The groups inside it are those after `groups[0]`, up to `groups[1]`. */
  | { kind: 'repeat'; body: RegexNode; least: number; most: number; lazy: boolean; groups: [number, number] };

export interface RegexTree {
  root: RegexNode;
  groups: number;
  names: Map<string, number>;
}

const ESCAPE = String.raw`\\(?:[pPu]\{.*?\}|k<.*?>|u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|x..|c.|\d+|.)`;
const QUANTIFIER = String.raw`(?:[*+?]|\{.*?\})\??`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\.|[^\]\\])*\]|\(\?(?:<?[=!]|:|<.*?>)|${QUANTIFIER}|.`, 'gsu');

/** The least and the most repeats. */
function boundsOf(quantifier: string): [number, number] {
  if (quantifier[0] !== '{') return [quantifier[0] === '+' ? 1 : 0, quantifier[0] === '?' ? 1 : Infinity];
  const [least, most = least] = quantifier.slice(1, quantifier.indexOf('}')).split(',');
  return [Number(least), most === '' ? Infinity : Number(most)];
}

export function treeOf(regex: RegExp): RegexTree {
  const tokens = (regex.source.match(TOKEN) ?? []).reverse();
  const names = new Map<string, number>();
  let groups = 0;

  function atom(token: string): RegexNode {
    if (token === '^' || token === '$') return { kind: 'anchor', atEnd: token === '$' };
    if (/^\\[1-9]/.test(token)) return { kind: 'reference', group: Number(token.slice(1)) };
    if (token.startsWith('\\k')) return { kind: 'reference', group: token.slice(3, -1) };
    if (token[0] !== '(') return { kind: 'character', source: token };
    if (token === '(?:') return choice();
    if (/[=!]$/.test(token))
      return { kind: 'look', behind: token[2] === '<', negated: token.endsWith('!'), body: choice() };
    const group = ++groups;
    if (token !== '(') names.set(token.slice(3, -1), group);
    return { kind: 'capture', group, body: choice() };
  }

  /** Up to the end, or past a `)`. */
  function choice(): RegexNode {
    let branch: RegexNode[] = [];
    const branches = [branch];
    for (let token = tokens.pop(); token !== undefined && token !== ')'; token = tokens.pop()) {
      if (token === '|') {
        branch = [];
        branches.push(branch);
        continue;
      }
      const before = groups;
      const body = atom(token);
      const quantifier = /^[*+?{]/.test(tokens.at(-1) ?? '') ? tokens.pop() : undefined;
      if (quantifier === undefined) {
        branch.push(body);
      } else {
        const [least, most] = boundsOf(quantifier);
        branch.push({ kind: 'repeat', body, least, most, lazy: /.\?$/.test(quantifier), groups: [before, groups] });
      }
    }
    return { kind: 'choice', branches };
  }

  return { root: choice(), groups, names };
}

/** At most: the steps that it takes to try all ways to match from one place, and how many of those ways there are. */
function effort(node: RegexNode, length: number): [steps: number, ways: number] {
  switch (node.kind) {
    case 'reference':
      return [length + 1, 1];
    case 'capture':
      return effort(node.body, length);
    case 'look':
      return [effort(node.body, length)[0], 1];
    case 'repeat': {
      const [steps, ways] = effort(node.body, length);
      const most = Math.min(node.most, node.least + length);
      const paths = ways === 1 ? 1 : ways ** most;
      return [1 + steps * (most + 1) * paths, (most - node.least + 1) * paths];
    }
    case 'choice': {
      const total: [number, number] = [1, 0];
      for (const branch of node.branches) {
        let paths = 1;
        for (const part of branch) {
          const [steps, ways] = effort(part, length);
          total[0] += paths * steps;
          paths *= ways;
        }
        total[1] += paths;
      }
      return total;
    }
    default:
      return [1, 1];
  }
}

/** Whether a backtracking search through any text of this length ends within some milliseconds. */
function isQuick({ root }: RegexTree, length: number): boolean {
  return (length + 1) * effort(root, length)[0] <= 10_000_000;
}

/** Roughly the length up to which every search is quick, or -1. */
export function quickLength(tree: RegexTree): number {
  let longest = -1;
  for (let length = 0; isQuick(tree, length); length += 1 + (length >> 2)) longest = length;
  return longest;
}

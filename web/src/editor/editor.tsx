import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { type Diagnostic as Lint, setDiagnostics } from '@codemirror/lint';
import { Annotation, Compartment, EditorState, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from '@codemirror/view';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Diagnostic, SourceSpan } from 'rowrex/worker';
import { completion } from './completion.js';
import { highlighting } from './highlighting.js';
import type { Dialect } from './words.js';

export type Mark = SourceSpan & { class: string };

interface Props {
  label: string;
  text: string;
  dialect: Dialect;
  /** Without this, the text can only be read. */
  onChange?(text: string): void;
  onCursor?(offset: number): void;
  /** While these are undefined, the old ones stay and move with the edits. */
  marks?: Mark[];
  findings?: { error?: Diagnostic; warnings: readonly Diagnostic[] };
}

const fromProps = Annotation.define<true>();
const setMarks = StateEffect.define<DecorationSet>();
const markField = StateField.define({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});
const dialectSlot = new Compartment();

const lintsOf = (findings: readonly Diagnostic[], severity: Lint['severity'], length: number): Lint[] =>
  findings.flatMap(({ span, message }) =>
    span ? [{ from: Math.min(span.start, length), to: Math.min(span.end, length), severity, message }] : [],
  );

export function Editor(props: Props) {
  const { label, text, dialect, marks, findings } = props;
  const isEditable = props.onChange !== undefined;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const keys = [...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, { key: 'Tab', run: acceptCompletion }];
    const view = new EditorView({
      parent: parent.current as HTMLElement,
      doc: latest.current.text,
      extensions: [
        // The engine's offsets count a carriage return, so the editor has to keep it.
        EditorState.lineSeparator.of('\n'),
        EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r\n?/g, '\n')),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.lineWrapping,
        isEditable
          ? [lineNumbers(), history(), bracketMatching(), closeBrackets(), keymap.of(keys)]
          : EditorState.readOnly.of(true),
        dialectSlot.of([]),
        markField,
        EditorView.updateListener.of(({ docChanged, selectionSet, state, transactions }) => {
          if (transactions.some((transaction) => transaction.annotation(fromProps))) return;
          if (docChanged) latest.current.onChange?.(state.doc.toString());
          else if (selectionSet) latest.current.onCursor?.(state.selection.main.head);
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [label, isEditable]);

  useLayoutEffect(() => {
    const support = [
      highlighting(dialect),
      isEditable ? autocompletion({ override: [completion(dialect)], icons: false }) : [],
    ];
    editor.current?.dispatch({ effects: dialectSlot.reconfigure(support) });
  }, [dialect, isEditable]);

  useLayoutEffect(() => {
    const view = editor.current as EditorView;
    if (view.state.doc.toString() !== text)
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations: fromProps.of(true) });
  }, [text]);

  useLayoutEffect(() => {
    const view = editor.current as EditorView;
    const ranges = marks
      ?.filter(({ start, end }) => start < end && end <= view.state.doc.length)
      .map((mark) => Decoration.mark({ class: mark.class }).range(mark.start, mark.end));
    if (ranges) view.dispatch({ effects: setMarks.of(Decoration.set(ranges, true)) });
  }, [marks]);

  useLayoutEffect(() => {
    if (!findings) return;
    const view = editor.current as EditorView;
    const { length } = view.state.doc;
    const errors = lintsOf(findings.error ? [findings.error] : [], 'error', length);
    view.dispatch(setDiagnostics(view.state, [...errors, ...lintsOf(findings.warnings, 'warning', length)]));
  }, [findings]);

  return <div class="editor" ref={parent} />;
}

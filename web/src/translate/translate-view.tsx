import { useMemo, useState } from 'preact/hooks';
import { Editor } from '../editor/editor.js';
import { session } from '../session/client.js';
import { useAnswer } from '../state/use-answer.js';
import { change, work } from '../state/work.js';
import { Segments } from '../ui/choices.js';
import { Problem } from '../ui/text.js';
import { Output } from './output.js';
import { QueryForms } from './query-forms.js';

const subjects = [
  { id: 'query', title: 'The query' },
  { id: 'filter', title: 'A filter' },
] as const;

function FilterForms() {
  const { filter } = work.value;
  const { value: forms, problem, isPending } = useAnswer(() => session.filterForms(filter), [filter]);
  const findings = useMemo(() => (isPending ? undefined : { error: problem, warnings: [] }), [isPending, problem]);
  return (
    <>
      <div class="output filter" aria-busy={isPending}>
        <Editor
          label="Filter text"
          dialect="filter"
          text={filter}
          findings={findings}
          onChange={(text) => change({ filter: text })}
        />
        <div role="status">{problem && <Problem problem={problem} />}</div>
      </div>
      {!problem &&
        forms?.map((form) => (
          <Output
            key={form.title}
            title={form.title}
            call={`filter.${form.method}`}
            text={form.value}
            problem={form.problem}
            isPending={isPending}
          />
        ))}
    </>
  );
}

export function TranslateView() {
  const [subject, setSubject] = useState<'query' | 'filter'>('query');
  function showFilter(filter: string): void {
    change({ filter });
    setSubject('filter');
  }
  return (
    <div class="translate-view">
      <div class="bar">
        <Segments label="What to translate" choices={subjects} chosen={subject} onChoose={setSubject} />
        <span class="note">
          {subject === 'query'
            ? 'How rowrex runs it, and the same query for a cluster.'
            : 'Write a WHERE condition once. Each form selects the same rows.'}
        </span>
      </div>
      <div class="outputs">{subject === 'query' ? <QueryForms onFilter={showFilter} /> : <FilterForms />}</div>
    </div>
  );
}

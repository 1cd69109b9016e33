import type { PlanStep } from 'rowrex/worker';
import { Editor } from '../editor/editor.js';
import { session } from '../session/client.js';
import { loaded } from '../state/run.js';
import { useAnswer } from '../state/use-answer.js';
import { language, query } from '../state/work.js';
import { Output } from './output.js';

/** The plan gives details by the alphabet. These come first, as they do in a query. */
const LEADING = ['table', 'kind', 'partition by', 'order by', 'group by', 'pattern'];

const inOrder = (details: PlanStep['details']): [string, string[]][] =>
  [...new Set([...LEADING, ...Object.keys(details)])].flatMap((label) =>
    details[label] ? [[label, details[label]]] : [],
  );

/** Rows flow downwards, so a step comes after its inputs. */
function Step({ step: { operator, details, inputs } }: { step: PlanStep }) {
  const only = inputs.length === 1 ? inputs[0] : undefined;
  return (
    <>
      {only ? (
        <Step step={only} />
      ) : (
        inputs.map((input, index) => (
          <li key={index} class="branch">
            <ol class="plan">
              <Step step={input} />
            </ol>
          </li>
        ))
      )}
      <li>
        <b>{operator}</b>
        <dl>
          {inOrder(details).map(([label, texts]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                {texts.map((text, index) => (
                  <code key={index}>{text}</code>
                ))}
              </dd>
            </div>
          ))}
        </dl>
      </li>
    </>
  );
}

export function QueryForms({ onFilter }: { onFilter(filter: string): void }) {
  const text = { query: query.value, language: language.value };
  const inputs = [text.query, text.language, loaded.value];
  const plan = useAnswer(() => session.explain(text), inputs);
  const trino = useAnswer(() => session.translate(text), inputs);
  const pushed = Object.entries(plan.value?.tables ?? {}).flatMap(([table, { filter }]) =>
    filter === null ? [] : [{ table, filter }],
  );
  return (
    <>
      <Output title="Plan" call="explain" text={plan.value?.text} problem={plan.problem} isPending={plan.isPending}>
        {plan.value &&
          [...plan.value.subqueries, plan.value.plan].map((step, index) => (
            <ol class="plan" key={index}>
              <Step step={step} />
            </ol>
          ))}
        {pushed.map(({ table, filter }) => (
          <p key={table} class="pushed">
            <span>
              The source of <code>{table}</code> need only send rows where <code>{filter}</code>
            </span>
            <button type="button" onClick={() => onFilter(filter)}>
              Translate this filter
            </button>
          </p>
        ))}
      </Output>
      <Output title="Trino SQL" call="translate" text={trino.value} problem={trino.problem} isPending={trino.isPending}>
        <Editor label="The query in Trino’s SQL" dialect="sql" text={trino.value ?? ''} />
      </Output>
    </>
  );
}

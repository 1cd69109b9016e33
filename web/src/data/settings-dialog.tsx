// The reader's options, under the names that its errors use for them.
import { batch } from '@preact/signals';
import type { TargetedSubmitEvent } from 'preact';
import { changeTable, tables } from '../state/work.js';
import { Dialog } from '../ui/dialog.js';
import type { ReadSettings, TableSpec } from '../work/work.js';
import { removeTable, shownTable } from './actions.js';

interface Field {
  about: string;
  /** By how they are shown. */
  choices?: Record<string, unknown>;
  pattern?: string;
  parse?(text: string): unknown;
}

const same = (...names: string[]): Record<string, string> => Object.fromEntries(names.map((name) => [name, name]));

const fields: Record<keyof ReadSettings, Field> = {
  format: { about: 'kind of file', choices: same('csv', 'tsv', 'json', 'jsonl', 'arrow', 'parquet') },
  dateOrder: { about: 'for 03/04/2025', choices: { 'day first': 'dmy', 'month first': 'mdy', 'year first': 'ymd' } },
  delimiter: { about: 'between cells' },
  decimal: { about: 'decimal mark', choices: { point: '.', comma: ',' } },
  header: { about: 'its line, or false', pattern: '[1-9]\\d{0,8}|false', parse: JSON.parse },
  footer: { about: 'rows to drop', pattern: '\\d{1,9}', parse: Number },
  encoding: { about: 'such as latin2' },
  nulls: { about: 'such as NA,n/a', parse: (text) => text.split(',') },
  quotes: { about: 'enclose cells', choices: { yes: true, no: false } },
  fillShortRows: { about: 'with NULLs', choices: { yes: true, no: false } },
  path: { about: 'to the rows in JSON' },
};

function Control({ name, field, value }: { name: string; field: Field; value: unknown }) {
  if (!field.choices)
    return <input name={name} pattern={field.pattern} placeholder="automatic" defaultValue={String(value ?? '')} />;
  return (
    <select name={name}>
      <option value="">automatic</option>
      {Object.entries(field.choices).map(([title, choice]) => (
        <option key={title} selected={choice === value}>
          {title}
        </option>
      ))}
    </select>
  );
}

export function SettingsDialog({ spec, onClose }: { spec: TableSpec; onClose(): void }) {
  function onSubmit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const read = Object.entries(fields).flatMap(([key, { choices, parse = String }]) => {
      const text = String(form.get(key));
      return text ? [[key, choices ? choices[text] : parse(text)]] : [];
    });
    const name = String(form.get('table')).trim();
    batch(() => {
      changeTable(spec.name, () => ({ name, read: Object.fromEntries(read) }));
      shownTable.value = name;
    });
    onClose();
  }
  const isTaken = (name: string): boolean => name !== spec.name && tables.peek().some((table) => table.name === name);
  function remove(): void {
    removeTable(spec.name);
    onClose();
  }
  return (
    <Dialog title="Table settings" onClose={onClose}>
      <form class="form" onSubmit={onSubmit}>
        <label>
          Table name
          <input
            name="table"
            required
            pattern=".*\S.*"
            defaultValue={spec.name}
            onInput={({ currentTarget: input }) =>
              input.setCustomValidity(isTaken(input.value.trim()) ? 'Another table has this name.' : '')
            }
          />
        </label>
        {Object.entries(fields).map(([name, field]) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: Control is one
          <label key={name}>
            <span>
              <code>{name}</code> <small>{field.about}</small>
            </span>
            <Control name={name} field={field} value={spec.read[name as keyof ReadSettings]} />
          </label>
        ))}
        <div class="actions wide">
          <button type="button" onClick={remove}>
            Remove table
          </button>
          <button type="submit" class="primary">
            Apply
          </button>
        </div>
      </form>
    </Dialog>
  );
}

import { exampleGroups, exampleOf } from './examples/index.js';
import { ShareButton } from './share.js';
import { switchTheme, theme } from './state/theme.js';
import { change, earlier, example, isEdited, openExample, restore, view, work } from './state/work.js';
import { Tabs } from './ui/choices.js';
import { IconButton } from './ui/icon.js';
import { sentence } from './ui/text.js';
import { views, type Work } from './work/work.js';

const tabs = views.map((id) => ({ id, title: sentence(id) }));

function titleOf({ example, query, tables }: Work): string {
  const origin = exampleOf(example);
  if (origin) return `${origin.title} (edited)`;
  return `${tables.map(({ name }) => name).join(', ') || 'No data'}: ${query}`.replace(/\s+/g, ' ').slice(0, 44);
}

function ExampleMenu() {
  function onChoose(id: string): void {
    const chosen = exampleOf(id);
    const kept = earlier.peek()[Number.parseInt(id, 10)];
    if (chosen) openExample(chosen);
    else if (kept) restore(kept);
  }
  return (
    <label class="inline examples">
      <span>Examples</span>
      <select value={isEdited.value ? '' : example.value?.id} onChange={(event) => onChoose(event.currentTarget.value)}>
        {isEdited.value && <option value="">{example.value ? titleOf(work.value) : 'Your own work'}</option>}
        {earlier.value.length > 0 && (
          <optgroup label="Your earlier work">
            {earlier.value.map((kept, index) => (
              <option key={index} value={index}>
                {titleOf(kept)}
              </option>
            ))}
          </optgroup>
        )}
        {Object.entries(exampleGroups).map(([label, group]) => (
          <optgroup key={label} label={label}>
            {group.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </label>
  );
}

export const Header = () => (
  <header>
    <h1>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M4 6l8 13 8-13" />
        <circle class="v0" cx="4" cy="6" r="3.2" />
        <circle class="v1" cx="12" cy="18.5" r="3.2" />
        <circle class="v2" cx="20" cy="6" r="3.2" />
      </svg>
      rowrex <small>playground</small>
    </h1>
    <ExampleMenu />
    <Tabs label="Views" panel="view" choices={tabs} chosen={view.value} onChoose={(id) => change({ view: id })} />
    <span class="header-actions">
      <IconButton
        icon={theme.value === 'dark' ? 'sun' : 'moon'}
        label={`Switch to ${theme.value === 'dark' ? 'light' : 'dark'} colours`}
        onClick={switchTheme}
      />
      <ShareButton />
    </span>
  </header>
);

import { useState } from 'preact/hooks';
import { exampleGroups, exampleOf } from './examples/index.js';
import { dismiss, notices, notify } from './state/notices.js';
import { switchTheme, theme } from './state/theme.js';
import { change, earlier, example, isEdited, openExample, restore, view, work } from './state/work.js';
import { Tabs } from './ui/choices.js';
import { CopyButton } from './ui/code.js';
import { Dialog } from './ui/dialog.js';
import { Icon, IconButton } from './ui/icon.js';
import { sentence } from './ui/text.js';
import { type Link, linkTo } from './work/link.js';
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

function ShareDialog({ link: { fragment, leftOut }, onClose }: { link: Link; onClose(): void }) {
  const url = new URL(`#${fragment}`, location.href).href;
  return (
    <Dialog title="Share" onClose={onClose}>
      <div class="form">
        <p class="wide">
          The link holds your query, data, view and lesson. They follow the <code>#</code>, so no server sees them.
        </p>
        {leftOut.length > 0 && (
          <p class="message warning wide">
            <Icon name="warning" />
            <span>{`Too large for a link, so send it beside this one: the data of ${leftOut.join(', ')}.`}</span>
          </p>
        )}
        <label class="wide">
          Link
          <input readOnly value={url} onFocus={(event) => event.currentTarget.select()} />
        </label>
        <div class="actions wide">
          <CopyButton text={url} what="the link" />
        </div>
      </div>
    </Dialog>
  );
}

function ShareButton() {
  const [link, setLink] = useState<Link>();
  async function share(): Promise<void> {
    const made = await linkTo(work.peek());
    if (!made) notify({ topic: 'link', tone: 'error', text: 'This query is too long for a link.' });
    setLink(made);
  }
  return (
    <>
      <button type="button" class="primary" onClick={share}>
        <Icon name="link" />
        Share
      </button>
      {link && <ShareDialog link={link} onClose={() => setLink(undefined)} />}
    </>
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

export const Notices = () => (
  <section class="notices" aria-label="Notices" aria-live="polite">
    {notices.value.map(({ topic, tone, text, action }) => (
      <p key={topic} class={`message ${tone}`}>
        <Icon name={tone === 'error' ? 'warning' : 'undo'} />
        <span>{text}</span>
        {action && (
          <button type="button" onClick={action.run}>
            {action.label}
          </button>
        )}
        <span class="push" />
        <IconButton icon="close" label="Dismiss" onClick={() => dismiss(topic)} />
      </p>
    ))}
  </section>
);

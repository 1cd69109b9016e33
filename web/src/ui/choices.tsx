import type { TargetedKeyboardEvent } from 'preact';

export interface Choice<Id extends string> {
  id: Id;
  title: string;
  note?: string;
}

interface Props<Id extends string> {
  label: string;
  choices: readonly Choice<Id>[];
  chosen: Id;
  onChoose(id: NoInfer<Id>): void;
}

export const Segments = <Id extends string>({ label, choices, chosen, onChoose }: Props<Id>) => (
  <fieldset class="segments" aria-label={label}>
    {choices.map(({ id, title, note }) => (
      <button type="button" key={id} aria-pressed={id === chosen} onClick={() => onChoose(id)}>
        {title} {note && <small>{note}</small>}
      </button>
    ))}
  </fieldset>
);

/** The tab for `x` has the id `tab-x`. */
export function Tabs<Id extends string>({ label, choices, chosen, onChoose, panel }: Props<Id> & { panel: string }) {
  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>): void {
    const index = choices.findIndex(({ id }) => id === chosen);
    const target = { ArrowLeft: index - 1, ArrowRight: (index + 1) % choices.length, Home: 0, End: -1 }[event.key];
    const choice = target === undefined ? undefined : choices.at(target);
    if (!choice) return;
    event.preventDefault();
    onChoose(choice.id);
    document.getElementById(`tab-${choice.id}`)?.focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {choices.map(({ id, title }) => (
        <button
          type="button"
          role="tab"
          key={id}
          id={`tab-${id}`}
          aria-selected={id === chosen}
          aria-controls={panel}
          tabIndex={id === chosen ? 0 : -1}
          onClick={() => onChoose(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

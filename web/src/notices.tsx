import { dismiss, notices } from './state/notices.js';
import { Icon, IconButton } from './ui/icon.js';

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

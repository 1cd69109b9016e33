import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Icon } from './icon.js';

export function CopyButton({ text, what }: { text: string; what: string }) {
  const [outcome, setOutcome] = useState<{ text: string; isCopied: boolean }>();
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, isCopied: true });
    } catch {
      setOutcome({ text, isCopied: false });
    }
  }
  return (
    <button type="button" class="quiet" aria-live="polite" onClick={copy}>
      <Icon name={outcome?.isCopied ? 'check' : 'copy'} />
      {outcome ? (outcome.isCopied ? 'Copied' : 'The browser refused') : 'Copy'}
      <span class="unseen"> {what}</span>
    </button>
  );
}

/** A region that the keyboard can scroll. */
export const Scroller = ({ label, children }: { label: string; children: ComponentChildren }) => (
  <section class="scroller" aria-label={label} tabIndex={0}>
    {children}
  </section>
);

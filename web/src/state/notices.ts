import { signal } from '@preact/signals';

export interface Notice {
  /** A notice replaces an earlier one on its topic. */
  topic: 'link' | 'saving' | 'replaced' | 'data' | 'export';
  tone: 'info' | 'error';
  text: string;
  action?: { label: string; run(): void };
}

export const notices = signal<Notice[]>([]);

export function dismiss(topic: Notice['topic']): void {
  if (notices.peek().some((notice) => notice.topic === topic))
    notices.value = notices.peek().filter((notice) => notice.topic !== topic);
}

export function notify(notice: Notice): void {
  notices.value = [...notices.peek().filter(({ topic }) => topic !== notice.topic), notice];
}

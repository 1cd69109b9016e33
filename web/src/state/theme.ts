import { effect, signal } from '@preact/signals';

export type Theme = 'light' | 'dark';

const KEY = 'rowrex.theme';
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

function current(): Theme {
  try {
    const chosen = localStorage.getItem(KEY);
    if (chosen === 'light' || chosen === 'dark') return chosen;
  } catch {
    // Without storage, the system's setting holds.
  }
  return prefersDark.matches ? 'dark' : 'light';
}

export const theme = signal(current());

export function followTheme(): void {
  prefersDark.addEventListener('change', () => {
    theme.value = current();
  });
  effect(() => {
    document.documentElement.dataset.theme = theme.value;
  });
}

export function switchTheme(): void {
  theme.value = theme.value === 'dark' ? 'light' : 'dark';
  try {
    localStorage.setItem(KEY, theme.value);
  } catch {
    // The choice then lasts for this visit.
  }
}

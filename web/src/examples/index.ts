import { events } from './events.js';
import type { Example } from './example.js';
import { series } from './series.js';

export type { Example };

export const exampleGroups = { 'Series of numbers': series, 'Logs of events': events };

/** The page opens on the first. */
export const examples: Example[] = Object.values(exampleGroups).flat();

export const exampleOf = (wanted: string | undefined): Example | undefined => examples.find(({ id }) => id === wanted);

import { wrap } from 'comlink';
import type { Session } from './thread.js';

export const sessionWorker = new Worker(new URL('./thread.ts', import.meta.url), { type: 'module' });

export const session = wrap<Session>(sessionWorker);

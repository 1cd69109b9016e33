// The engine starts up in its workers while the rest of the page loads.
import { sessionWorker } from './session/client.js';
import { followTheme } from './state/theme.js';

followTheme();
void import('./app.js').then(({ start }) => start(sessionWorker));

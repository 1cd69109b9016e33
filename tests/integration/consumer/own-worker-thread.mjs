import './bundled.mjs';

globalThis.outcome.then((outcome) => postMessage(outcome), reportError);

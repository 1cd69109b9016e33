import { useLayoutEffect, useState } from 'preact/hooks';
import { addFiles } from './actions.js';

/** Takes files that are dropped anywhere, before the editor would insert them as text. */
export function DropZone() {
  const [isOver, setOver] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      const onDrag = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        event.stopPropagation();
        setOver(type === 'dragover' || (type === 'dragleave' && event.relatedTarget !== null));
        if (type === 'drop') addFiles([...event.dataTransfer.files]);
      };
      addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return isOver ? <div class="drop-zone">Drop CSV, TSV, JSON, Arrow or Parquet. It stays on this machine.</div> : null;
}

import type { TargetedSubmitEvent } from 'preact';
import { Dialog } from '../ui/dialog.js';
import { addText } from './actions.js';

export function PasteDialog({ name, onClose }: { name: string; onClose(): void }) {
  function onSubmit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    addText(String(fields.get('name')).trim(), String(fields.get('text')));
    onClose();
  }
  return (
    <Dialog title="Paste data" onClose={onClose}>
      <form class="form" onSubmit={onSubmit}>
        <label class="wide">
          CSV, cells from a spreadsheet, JSON or JSON Lines
          <textarea name="text" rows={10} required spellcheck={false} placeholder={'day,price\n2025-03-01,48'} />
        </label>
        <label>
          Table name
          <input name="name" required pattern=".*\S.*" defaultValue={name} />
        </label>
        <div class="actions">
          <button type="submit" class="primary">
            Use this data
          </button>
        </div>
      </form>
    </Dialog>
  );
}

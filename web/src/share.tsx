import { useState } from 'preact/hooks';
import { notify } from './state/notices.js';
import { work } from './state/work.js';
import { CopyButton } from './ui/code.js';
import { Dialog } from './ui/dialog.js';
import { Icon } from './ui/icon.js';
import { type Link, linkTo } from './work/link.js';

function ShareDialog({ link: { fragment, leftOut }, onClose }: { link: Link; onClose(): void }) {
  const url = new URL(`#${fragment}`, location.href).href;
  return (
    <Dialog title="Share" onClose={onClose}>
      <div class="form">
        <p class="wide">
          The link holds your query, data, view and lesson. They follow the <code>#</code>, so no server sees them.
        </p>
        {leftOut.length > 0 && (
          <p class="message warning wide">
            <Icon name="warning" />
            <span>{`Too large for a link, so send it beside this one: the data of ${leftOut.join(', ')}.`}</span>
          </p>
        )}
        <label class="wide">
          Link
          <input readOnly value={url} onFocus={(event) => event.currentTarget.select()} />
        </label>
        <div class="actions wide">
          <CopyButton text={url} what="the link" />
        </div>
      </div>
    </Dialog>
  );
}

export function ShareButton() {
  const [link, setLink] = useState<Link>();
  async function share(): Promise<void> {
    const made = await linkTo(work.peek());
    if (!made) notify({ topic: 'link', tone: 'error', text: 'This query is too long for a link.' });
    setLink(made);
  }
  return (
    <>
      <button type="button" class="primary" onClick={share}>
        <Icon name="link" />
        Share
      </button>
      {link && <ShareDialog link={link} onClose={() => setLink(undefined)} />}
    </>
  );
}

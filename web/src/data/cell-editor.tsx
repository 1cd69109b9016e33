import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  label: string;
  text: string;
  /** Without a text, nothing changes. `refocus` is set unless the focus has already moved on. */
  onFinish(text: string | undefined, refocus: boolean): void;
}

/** A text area, since an input would drop a cell's line breaks. */
export function CellEditor({ label, text, onFinish }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const isOpen = useRef(true);
  const typed = useRef<string | undefined>(undefined);
  const latest = useRef(onFinish);
  latest.current = onFinish;
  function finish(keeps: boolean, refocus: boolean): void {
    if (!isOpen.current) return;
    isOpen.current = false;
    latest.current(keeps ? typed.current : undefined, refocus);
  }
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
    // Its row may scroll out of the table, and not every browser calls that a blur.
    return () => finish(true, false);
  }, []);
  return (
    <textarea
      ref={field}
      rows={1}
      aria-label={label}
      defaultValue={text}
      spellcheck={false}
      onInput={({ currentTarget: { value } }) => {
        typed.current = value;
      }}
      onBlur={() => finish(true, false)}
      onKeyDown={(event) => {
        if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
        event.preventDefault();
        finish(event.key === 'Enter', true);
      }}
    />
  );
}

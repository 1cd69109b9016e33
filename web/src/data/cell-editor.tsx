import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  label: string;
  text: string;
  /** Without a text, the edit is given up. `refocus` is set unless the focus has already moved on. */
  onFinish(text: string | undefined, refocus: boolean): void;
}

/** A text area, since an input would drop a cell's line breaks. */
export function CellEditor({ label, text, onFinish }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const isOpen = useRef(true);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  function finish(keeps: boolean, refocus: boolean): void {
    if (!isOpen.current) return;
    isOpen.current = false;
    onFinish(keeps ? field.current?.value : undefined, refocus);
  }
  return (
    <textarea
      ref={field}
      rows={1}
      aria-label={label}
      defaultValue={text}
      spellcheck={false}
      onBlur={() => finish(true, false)}
      onKeyDown={(event) => {
        if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
        event.preventDefault();
        finish(event.key === 'Enter', true);
      }}
    />
  );
}

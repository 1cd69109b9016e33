/** Scrolls the box around an element as little as shows it, and leaves the page where it is. */
export function reveal(element: Element | null | undefined): void {
  element?.scrollIntoView({ block: 'nearest', container: 'nearest' } as ScrollIntoViewOptions);
}

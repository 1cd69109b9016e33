export function download(fileName: string, content: Blob | string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(typeof content === 'string' ? new Blob([content]) : content);
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const STYLES = `display fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linejoin
  stroke-linecap opacity paint-order font-family font-size font-weight text-anchor dominant-baseline`.split(/\s+/);

/** Saves a drawing as it looks now, with its styles written into it. `adjust` gets the copy. */
export function downloadSvg(fileName: string, svg: SVGSVGElement, adjust: (copy: SVGSVGElement) => void): void {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll('*');
  svg.querySelectorAll('*').forEach((element, index) => {
    const style = getComputedStyle(element);
    for (const name of STYLES) copies[index]?.setAttribute(name, style.getPropertyValue(name));
  });
  copy.style.background = getComputedStyle(svg).getPropertyValue('--surface');
  adjust(copy);
  // XML cannot hold most control characters, which a cell can.
  const text = new XMLSerializer().serializeToString(copy).replace(/[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu, '\ufffd');
  download(fileName, new Blob([text], { type: 'image/svg+xml' }));
}

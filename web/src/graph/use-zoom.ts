import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform } from 'd3-zoom';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { Point } from './layout-thread.js';

export const MARGIN = 34;
const PHONE = '(max-width: 560px)';
const LEAST_LEGIBLE = 0.8;
/** A small drawing grows with its frame, but less than would fill it. */
const largestFit = ({ height }: Size): number => Math.max(1.4, height / 300);

interface Size {
  width: number;
  height: number;
}

/** Pans and zooms the drawing's first group. It is fitted whenever it or its frame changes size. */
export function useZoom(svg: RefObject<SVGSVGElement | null>, frame: Size, content: Size | undefined) {
  const canvas = () => select(svg.current as SVGSVGElement);
  const behaviour = useMemo(
    () =>
      zoom<SVGSVGElement, unknown>()
        .scaleExtent([0.05, 6])
        // The wheel and one finger scroll the page, until the graph has been clicked.
        .filter(function (event) {
          if (event.type === 'mousedown') return event.button === 0;
          return event.ctrlKey || event.touches?.length > 1 || document.activeElement === this;
        })
        .on('zoom', function ({ transform }) {
          this.firstElementChild?.setAttribute('transform', String(transform));
        }),
    [],
  );

  /** Scaled to at least `least`, the drawing may be wider than its frame, and then shows its start. */
  function place(least = 0.05): void {
    if (!content || frame.width === 0) return;
    const byWidth = Math.max(least, frame.width / (content.width + 2 * MARGIN));
    const scale = Math.max(0.05, Math.min(largestFit(frame), byWidth, frame.height / (content.height + MARGIN)));
    const left = Math.max(MARGIN * scale, (frame.width - content.width * scale) / 2);
    const top = (frame.height - content.height * scale) / 2;
    canvas().call(behaviour.transform, zoomIdentity.translate(left, top).scale(scale));
  }

  useLayoutEffect(
    () =>
      void select(svg.current as SVGSVGElement)
        .call(behaviour)
        .on('dblclick.zoom', null),
    [svg, behaviour],
  );
  useLayoutEffect(
    () => place(matchMedia(PHONE).matches ? LEAST_LEGIBLE : undefined),
    [frame.width, frame.height, content],
  );

  const transform = () => zoomTransform(svg.current as SVGSVGElement);
  return {
    fit: (): void => place(),
    scaleBy: (factor: number): void => void canvas().call(behaviour.scaleBy, factor),
    panBy: (x: number, y: number): void =>
      void canvas().call(behaviour.translateBy, x / transform().k, y / transform().k),
    /** Centres a point of the drawing, unless it is in view. */
    reveal(point: Point): void {
      const [x, y] = transform().apply(point);
      if (x < 0 || y < 0 || x > frame.width || y > frame.height) canvas().call(behaviour.translateTo, ...point);
    },
  };
}

import type { ComponentChildren, TargetedKeyboardEvent } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useAnswer } from '../state/use-answer.js';
import { downloadSvg } from '../ui/download.js';
import { IconButton } from '../ui/icon.js';
import { count, sentence } from '../ui/text.js';
import { useSize } from '../ui/use-size.js';
import type { Drawing } from './drawing.js';
import { layoutOf } from './layout.js';
import { type Marks, Shapes } from './shapes.js';
import { MARGIN, useZoom } from './use-zoom.js';

interface Props {
  title: string;
  drawing: Drawing;
  marks?: Marks;
  onPick?(state: number): void;
  /** In place of the title. */
  heading?: ComponentChildren;
  /** Beside the title. */
  children?: ComponentChildren;
}

const PAN = 60;
const ZOOM = 1.4;

export function GraphView({ title, drawing, marks = {}, onPick, heading, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const svg = useRef<SVGSVGElement>(null);
  const answer = useAnswer(async () => {
    const outcome = await layoutOf(drawing);
    return outcome.problem ? outcome : { value: { drawing, layout: outcome.value } };
  }, [drawing]);
  const laidOut = answer.problem ? undefined : answer.value;
  // The last drawing stays until the next is laid out, but its states' numbers are not those of the next.
  const isCurrent = laidOut?.drawing === drawing;
  const view = useZoom(svg, useSize(frame), laidOut?.layout);

  const focus = laidOut?.layout.nodes[marks.picked ?? marks.lit?.states?.[0] ?? -1];
  // Follows the active state, but lets the user pan away from it.
  useLayoutEffect(() => focus && view.reveal(focus), [focus]);

  function onKeyDown(event: TargetedKeyboardEvent<SVGSVGElement>): void {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => view.panBy(PAN, 0),
      ArrowRight: () => view.panBy(-PAN, 0),
      ArrowUp: () => view.panBy(0, PAN),
      ArrowDown: () => view.panBy(0, -PAN),
      '+': () => view.scaleBy(ZOOM),
      '=': () => view.scaleBy(ZOOM),
      '-': () => view.scaleBy(1 / ZOOM),
      0: view.fit,
    };
    if (event.ctrlKey || event.metaKey || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]?.();
  }

  function toggleFullScreen(): void {
    if (document.fullscreenElement) void document.exitFullscreen();
    else void frame.current?.parentElement?.requestFullscreen();
  }

  function save(): void {
    const { width = 0, height = 0 } = laidOut?.layout ?? {};
    downloadSvg(`${title.toLowerCase().replaceAll(' ', '-')}.svg`, svg.current as SVGSVGElement, (copy) => {
      copy.firstElementChild?.setAttribute('transform', `translate(${MARGIN} ${MARGIN})`);
      copy.setAttribute('width', String(width + 2 * MARGIN));
      copy.setAttribute('height', String(height + 2 * MARGIN));
    });
  }

  return (
    <figure class="graph" aria-label={title} aria-busy={answer.isPending}>
      <figcaption class="bar">
        {heading ?? <b>{title}</b>}
        {children}
        <span class="push" />
        <IconButton icon="plus" label={`Zoom in on the ${title}`} onClick={() => view.scaleBy(ZOOM)} />
        <IconButton icon="minus" label={`Zoom out of the ${title}`} onClick={() => view.scaleBy(1 / ZOOM)} />
        <IconButton icon="fit" label={`Fit the ${title}`} onClick={view.fit} />
        {document.fullscreenEnabled && (
          <IconButton icon="expand" label={`Full screen for the ${title}`} onClick={toggleFullScreen} />
        )}
        <IconButton icon="download" label={`Save the ${title} as SVG`} isOff={!laidOut} onClick={save} />
      </figcaption>
      <div class="graph-frame" ref={frame}>
        <svg
          ref={svg}
          class="canvas"
          role="img"
          tabindex={0}
          onKeyDown={onKeyDown}
          onClick={() => svg.current?.focus({ preventScroll: true })}
          aria-label={`${title} with ${count(drawing.nodes.length, 'node')}. The arrow keys pan, and plus and minus zoom.`}
        >
          <g>
            {laidOut && (
              <Shapes
                {...laidOut}
                marks={isCurrent ? marks : { shown: marks.shown }}
                onPick={isCurrent ? onPick : undefined}
              />
            )}
          </g>
        </svg>
        {!laidOut && <p class="empty">{answer.problem ? `${sentence(answer.problem.message)}.` : 'Drawing…'}</p>}
      </div>
    </figure>
  );
}

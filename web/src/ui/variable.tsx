// Each pattern variable has a colour and, for those who cannot tell colours apart, a shape.

/** Paths around the current point. */
const SHAPES = [
  'm-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0',
  'm-4.4-3.4h8.8l-4.4 7.8z',
  'm-4.4 3.4h8.8l-4.4-7.8z',
  'm-3.3-3.3h6.6v6.6h-6.6z',
  'm0-4.6 4.6 4.6-4.6 4.6-4.6-4.6z',
  'm-3.4-4.4v8.8l7.8-4.4z',
  'm3.4-4.4v8.8l-7.8-4.4z',
  'm-1.5-4.2h3v2.7h2.7v3h-2.7v2.7h-3v-2.7h-2.7v-3h2.7z',
];

export const shapeAt = (index: number, x: number, y: number): string => `M${x} ${y}${SHAPES[index % SHAPES.length]}`;

/** The class that sets `--v`. */
export const colourOf = (index: number): string => (index < 0 ? '' : `v${index % SHAPES.length}`);

export const Shape = ({ index }: { index: number }) => (
  <svg class="shape" viewBox="-5 -5 10 10" aria-hidden="true">
    <path d={shapeAt(Math.max(index, 0), 0, 0)} />
  </svg>
);

export function Variable({ name, variables }: { name: string; variables: readonly string[] }) {
  const index = variables.indexOf(name);
  return (
    <span class={`variable ${colourOf(index)}`}>
      <Shape index={index} />
      {name}
    </span>
  );
}

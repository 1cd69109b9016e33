// The partition of the row being debugged, to pick other rows from.
import { useMemo, useRef } from 'preact/hooks';
import { Chart } from '../matches/chart.js';
import { columnToShow } from '../matches/column-to-show.js';
import { partitionAt } from '../matches/lookup.js';
import type { Frame } from '../session/frame.js';
import type { MatchMap } from '../session/match-map.js';
import { useSize } from '../ui/use-size.js';

export function RowChart({ map, frame, row }: { map: MatchMap; frame: Frame; row: number }) {
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  const partition = partitionAt(map, map.placeOf[row] ?? -1);
  const subject = useMemo(() => ({ map, frame, partition, column: columnToShow(map, frame) }), [map, frame, partition]);
  return (
    <div class="row-chart" ref={box}>
      {width > 0 && partition >= 0 && (
        <Chart
          key={`${partition} ${map.bounds[partition]} ${map.bounds[partition + 1]}`}
          subject={subject}
          width={width}
          seriesHeight={104}
        />
      )}
    </div>
  );
}

// Data that ships with the page. Links and saved work name it by id, so an id's data never changes or goes away.
// tests/web/stored.test.mjs holds it to that.
import globalTemperature from '../../../node_modules/vega-datasets/data/global-temp.csv?url';
import employment from '../../../node_modules/vega-datasets/data/us-employment.csv?url';
import weather from '../../../node_modules/vega-datasets/data/weather.csv?url';
import { millionTicks } from './million-ticks.js';
import millionTicksSource from './million-ticks.ts?raw';

export type Dataset = { credit: string } & (
  | { url: string }
  // The source goes into exported scripts, so it has no type annotations.
  | { generate: typeof millionTicks; source: string }
);

const VIA = 'public domain, via vega-datasets.';

export const datasets = new Map<string, Dataset>([
  ['weather', { url: weather, credit: `Real data: NOAA Climate Data Online; ${VIA}` }],
  ['global-temp', { url: globalTemperature, credit: `Real data: NASA Goddard Institute for Space Studies; ${VIA}` }],
  ['us-employment', { url: employment, credit: `Real data: US Bureau of Labor Statistics; ${VIA}` }],
  ['million-ticks', { generate: millionTicks, source: millionTicksSource, credit: 'Made-up data: a random walk.' }],
]);

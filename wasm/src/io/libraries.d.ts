// The parts of two libraries that are used here. One has no types, and those of the other need Node and the DOM.
declare module 'papaparse' {
  interface Parsed {
    data: string[][];
    errors: { code: string; row: number }[];
    meta: { cursor: number; delimiter: string };
  }
  const Papa: {
    parse(text: string, config: { newline: string; preview: number; comments: string }): Parsed;
    Parser: new (config: {
      delimiter: string;
      newline: string;
      fastMode: boolean;
    }) => { parse(text: string, baseIndex: number, ignoreLastRow: boolean): Parsed };
  };
  export default Papa;
}

declare module 'lz4js' {
  const lz4: { decompress(frame: Uint8Array, size: number): Uint8Array };
  export default lz4;
}

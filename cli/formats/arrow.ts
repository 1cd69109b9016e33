import { toArrowIPC } from 'rowrex/io';
import { UsageError } from '../failures.js';
import type { Format } from './format.js';

/** Opens each message of an IPC stream: a marker, and the length of what follows. A length of 0 ends the stream. */
const PREFIX_BYTES = 8;
const END_OF_STREAM = Uint8Array.of(255, 255, 255, 255, 0, 0, 0, 0);

/** One IPC stream: the schema once, and then each result's batch. */
export function arrow(): Format {
  let firstSchema: Buffer | undefined;
  return {
    async *rows(result) {
      const bytes = Buffer.from(await toArrowIPC(result));
      const schema = bytes.subarray(0, PREFIX_BYTES + bytes.readUInt32LE(4));
      if (firstSchema && !firstSchema.equals(schema))
        throw new UsageError('an Arrow stream cannot change the types of its columns; fix them with --types');
      yield bytes.subarray(firstSchema ? schema.length : 0, -END_OF_STREAM.length);
      firstSchema ??= Buffer.from(schema);
    },
    end: () => END_OF_STREAM,
  };
}

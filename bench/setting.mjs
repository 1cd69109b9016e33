// What the documented figures are measured on.
import { cpus, totalmem } from 'node:os';

export const FULL_SIZE = 1_000_000;

export const machine = `${cpus()[0].model}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}`;

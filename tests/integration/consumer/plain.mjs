import { exercise } from './exercise.mjs';
import * as rowrex from './node_modules/rowrex/dist/index.js';
import * as io from './node_modules/rowrex/dist/io.js';
import * as worker from './node_modules/rowrex/dist/worker.js';

globalThis.outcome = exercise({ rowrex, io, worker });

import * as rowrex from 'rowrex';
import * as io from 'rowrex/io';
import * as worker from 'rowrex/worker';
import { exercise } from './exercise.mjs';

globalThis.outcome = exercise({ rowrex, io, worker });

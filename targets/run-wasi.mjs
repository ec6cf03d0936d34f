// Runs a WASI preview 1 program under Node 18 or later:
//
//   node --experimental-wasi-unstable-preview1 run-wasi.mjs PROGRAM ARGUMENT...
//
// The program gets the environment, the standard streams and the current folder.
// It runs in a worker because only there can the engine's own stack be enlarged;
// the main thread's overflows after some ten thousand calls.

import { readFileSync, writeSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { WASI } from "node:wasi";
import { Worker, isMainThread, workerData } from "node:worker_threads";

const ENGINE_STACK_MB = 256;
const ABORTED = 134; // What a shell reports for a native program's abort().

function run(args) {
  const wasi = new WASI({
    version: "preview1",
    args,
    env: process.env,
    preopens: { ".": "." },
    returnOnExit: true,
  });
  const module = new WebAssembly.Module(readFileSync(args[0]));
  const imports = { wasi_snapshot_preview1: wasi.wasiImport };
  return wasi.start(new WebAssembly.Instance(module, imports));
}

if (isMainThread) {
  // With these, Node 20 aborts in a system call once memory has grown large.
  setFlagsFromString("--no-turbo-fast-api-calls");
  const args = process.argv.slice(2);
  const worker = new Worker(new URL(import.meta.url), {
    workerData: args,
    resourceLimits: { stackSizeMb: ENGINE_STACK_MB },
    // Otherwise Node opens the streams itself and makes pipes non-blocking.
    stdout: true,
    stderr: true,
    trackUnmanagedFds: false,
  });
  worker.on("error", (error) => {
    writeSync(2, `${args[0]}: ${error.message}\n`);
    process.exitCode = ABORTED;
  });
  worker.on("exit", (status) => {
    process.exitCode ??= status;
  });
} else {
  process.exitCode = run(workerData);
}

// Runs a WebAssembly program, with WASI or with no system.

import { readFileSync, writeSync } from "node:fs";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1", returnOnExit: true });
const harness = {
    write: (at, count) => writeSync(1, new Uint8Array(instance.exports.memory.buffer, at, count)),
};
const imports = { harness, wasi_snapshot_preview1: wasi.wasiImport };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), imports);
process.exit(instance.exports._start ? wasi.start(instance) : instance.exports.main(0, 0));

// The installer of onnxruntime-node fails where it cannot download CUDA, and npm then removes that
// package once all scripts have run. Hard links to its CPU build outlive it, and take no space.
import { link } from "node:fs/promises";
import { place, runtimeFiles, THIS_PLATFORM } from "../io/assets.js";
import { packagePath } from "../io/paths.js";

await place(await runtimeFiles(THIS_PLATFORM), packagePath(), link);

import { createRequire } from "node:module";
import { messageOf } from "../../errors.js";

export type Device = "cpu" | "cuda";
export type Handle = number;

/** The functions of native/addon.cc. */
export interface Addon {
  findOperator(name: string, overload: string): number;
  callOperator(operator: number, ...parameters: unknown[]): Handle | Handle[];
  upload(data: Float32Array | Int32Array, shape: number[], device: Device): Handle;
  download(handle: Handle): Float32Array | Int32Array;
  shape(handle: Handle): number[];
  release(handle: Handle): void;
  liveTensors(): number;
  requireGradient(handle: Handle): void;
  gradients(loss: Handle, inputs: Handle[]): (Handle | null)[];
  setMode(device: Device, gradients: boolean, bfloat16: boolean): void;
  seed(device: Device, seed: number): void;
  setThreads(count: number): void;
  hasCuda(): boolean;
  cpuHasBfloat16(): boolean;
  /** The last three are in an addon built with MPI only. */
  initProcessGroup(): number;
  allReduce(handle: Handle): void;
  destroyProcessGroup(): void;
}

export function loadAddon(path: string): Addon {
  try {
    return createRequire(import.meta.url)(path);
  } catch (error) {
    throw new Error(
      `The training addon did not load (${messageOf(error)}). ` +
        "Its libtorch may need newer system libraries; the one in PyTorch's pip package " +
        "does not. Name another with: otherwords setup --libtorch DIR.",
    );
  }
}

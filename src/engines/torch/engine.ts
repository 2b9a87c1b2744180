import { availableParallelism } from "node:os";
import { InputError } from "../../errors.js";
import type { Noise, Tensor } from "../../tensor/ops.js";
import type { Random } from "../../tensor/random.js";
import { loadAddon } from "./addon.js";
import type { Device } from "./libtorch.js";
import { TorchNoise, TorchOps } from "./ops.js";
import { type SetupOptions, setUp } from "./setup.js";
import { native, TensorHeap, type TorchTensor } from "./tensor.js";

export type Precision = "float32" | "bfloat16";

export interface Mode {
  /** Whether operations are recorded for autograd. */
  gradients: boolean;
  /** Of matrix products. Weights and optimiser state are always float32. */
  precision: Precision;
}

export const PLAIN: Mode = { gradients: false, precision: "float32" };

/** libtorch on one device. */
export class TorchEngine {
  readonly ops: TorchOps;
  private mode: Mode = PLAIN;

  private constructor(
    readonly heap: TensorHeap,
    readonly device: Device,
  ) {
    this.ops = new TorchOps(heap, device);
    this.setMode(PLAIN);
  }

  /** Sets libtorch up first, if that has not been done. */
  static async open(options: SetupOptions = {}): Promise<TorchEngine> {
    const device = options.device ?? "cpu";
    const addon = loadAddon(await setUp(options));
    if (device === "cuda" && !addon.hasCuda()) throw new InputError("--device cuda: libtorch finds no usable GPU.");
    // libtorch counts the host's cores, even where this process may use only some of them.
    if (!process.env.OMP_NUM_THREADS) addon.setThreads(availableParallelism());
    return new TorchEngine(new TensorHeap(addon), device);
  }

  get liveTensors(): number {
    return this.heap.addon.liveTensors();
  }

  /** bfloat16 is several times faster with hardware for it, and several times slower without. */
  get fastestPrecision(): Precision {
    return this.device === "cuda" || this.heap.addon.cpuHasBfloat16() ? "bfloat16" : "float32";
  }

  scope<Result>(work: () => Result): Result {
    return this.heap.scope(work);
  }

  inMode<Result>(mode: Mode, work: () => Result): Result {
    const outer = this.mode;
    this.setMode(mode);
    try {
      return work();
    } finally {
      this.setMode(outer);
    }
  }

  /** Noise that depends on `random` alone, so that no generator's state need be saved. */
  noise(random: Random, { dropout }: { dropout: boolean }): Noise {
    this.heap.addon.seed(this.device, random.below(2 ** 32));
    return new TorchNoise(this.heap, this.device, dropout);
  }

  trainable(tensor: TorchTensor): TorchTensor {
    this.heap.addon.requireGradient(tensor.handle);
    return tensor;
  }

  /** One for each input, or null where the loss does not depend on it. */
  gradients(loss: Tensor, inputs: Tensor[]): (TorchTensor | null)[] {
    const handles = inputs.map((input) => native(input).handle);
    const found = this.inMode(PLAIN, () => this.heap.addon.gradients(native(loss).handle, handles));
    return found.map((handle) => (handle === null ? null : this.heap.adopt(handle)));
  }

  private setMode(mode: Mode): void {
    this.mode = mode;
    this.heap.addon.setMode(this.device, mode.gradients, mode.precision === "bfloat16");
  }
}

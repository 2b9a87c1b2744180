import type { Noise, Tensor } from "../ops.js";
import type { Random } from "../random.js";
import type { Device } from "./addon.js";
import { TorchNoise, TorchOps } from "./ops.js";
import { native, type TensorHeap, type TorchTensor } from "./tensor.js";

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

  constructor(
    readonly heap: TensorHeap,
    readonly device: Device,
    private readonly hasBfloat16: boolean,
  ) {
    this.ops = new TorchOps(heap, device, (work) =>
      this.inMode({ ...this.mode, precision: "float32" }, work),
    );
    this.setMode(PLAIN);
  }

  get liveTensors(): number {
    return this.heap.addon.liveTensors();
  }

  /** bfloat16 is several times faster with hardware for it, and several times slower without. */
  get fastestPrecision(): Precision {
    return this.hasBfloat16 ? "bfloat16" : "float32";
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

export {
  compareOutputs,
  type EvaluateOptions,
  evaluate,
  type SystemsReport,
} from "../eval/evaluate.js";
export { type ExportOptions, exportModel } from "../io/export.js";
export type { LogEntry, StepEntry, ValidationEntry } from "../train/log.js";
export type { Progress } from "../train/loop.js";
export { type TrainOptions, type TrainResult, train } from "../train/train.js";

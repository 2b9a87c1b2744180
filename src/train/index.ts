export { type EvaluateOptions, evaluate } from "../evaluate/evaluate.js";
export { type ExportOptions, exportModel } from "../store/export.js";
export type { LogEntry, StepEntry, ValidationEntry } from "./log.js";
export type { Progress } from "./loop.js";
export { type TrainOptions, type TrainResult, train } from "./train.js";

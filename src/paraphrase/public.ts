// What every entry that paraphrases exports, besides its own class.
export { InputError } from "../errors.js";
export type { Manifest } from "../models/manifest.js";
export type { CompareOptions, Pair, ParaphraseOptions } from "./options.js";
export type { Comparison, Notice, Paraphrase, ParaphraseResult } from "./result.js";

// What every entry that paraphrases exports, besides its own class.
export { InputError } from "../errors.js";
export type { Manifest } from "../models/manifest.js";
export type { ParaphraseOptions } from "./options.js";
export type { Notice, Paraphrase, ParaphraseResult } from "./result.js";

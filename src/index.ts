export { InputError } from "./errors.js";
export type { ParaphraseOptions } from "./paraphrase/options.js";
export { type LoadOptions, Paraphraser } from "./paraphrase/paraphraser.js";
export type { Notice, Paraphrase, ParaphraseResult } from "./paraphrase/result.js";
export type { Manifest } from "./store/manifest.js";

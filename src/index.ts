export { type LoadOptions, Paraphraser } from "./paraphrase/node.js";
export * from "./paraphrase/public.js";

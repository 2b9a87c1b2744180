export { type LoadOptions, Paraphraser } from "./apps/node.js";
export * from "./paraphrase/public.js";

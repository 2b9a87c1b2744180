// A T5 checkpoint from elsewhere, as a model of ours.
import { z } from "zod";
import { sizeOf } from "../../backend/ops.js";
import type { Weights } from "../../backend/weights.js";
import { FORMAT_VERSION, parseManifest } from "../../models/manifest.js";
import { controlledT5Settings } from "../../models/t5/controlled.js";
import { pruneVocabulary } from "../../tokenizer/pruning.js";
import { Tokenizer } from "../../tokenizer/tokenizer.js";
import { int8Model, int8Weight } from "../int8.js";
import type { StoredModel } from "../stored-model.js";
import { parametersOf } from "./adapted.js";
import type { PretrainedCheckpoint } from "./checkpoint.js";
import { SPECIAL_PIECE, t5ShapeOf, t5Weights } from "./t5.js";

const USUAL_PREFIX = "paraphrase: ";
const LONGEST = 128;

const tasks = z.object({
  task_specific_params: z.record(z.string(), z.object({ prefix: z.string().optional() })).nullish(),
});

async function prefixOf(checkpoint: PretrainedCheckpoint): Promise<string> {
  const listed = Object.entries(
    (await checkpoint.json("config.json", tasks)).task_specific_params ?? {},
  );
  return listed.find(([task]) => /paraphras/i.test(task))?.[1].prefix ?? USUAL_PREFIX;
}

/** In int8, with its whole vocabulary. It has learned no controls, so theirs are zero. */
export async function stockModel(
  checkpoint: PretrainedCheckpoint,
  prefix: string | undefined,
): Promise<StoredModel> {
  const settings = controlledT5Settings.parse({ t5: await t5ShapeOf(checkpoint) });
  const pieces = (await checkpoint.pieces()).filter(([text]) => !SPECIAL_PIECE.test(text));
  const definition = pruneVocabulary(pieces, [], { size: Infinity, sentinels: 0, english: false });
  const untrained = {
    seed: 0,
    steps: 0,
    epochs: 0,
    minutes: 0,
    hardware: "",
    settings: {},
    validation: {},
  };
  const data = [{ name: `The weights of ${checkpoint.name}`, licence: "that of the checkpoint" }];
  const manifest = {
    format: FORMAT_VERSION,
    architecture: "t5",
    settings,
    language: "en",
    longestInput: LONGEST,
    longestOutput: LONGEST,
    sentinels: [],
    prefix: prefix ?? (await prefixOf(checkpoint)),
    meaningThreshold: null,
    decoding: { drawsPerResult: 3, controls: { low: [{}], medium: [{}], high: [{}] } },
    quantisation: "none",
    training: { ...untrained, recipe: checkpoint.name, data },
  };
  const weights: Weights = new Map();
  const stored = {
    manifest: parseManifest(manifest, checkpoint.name),
    tokenizer: new Tokenizer(definition),
    weights,
  };
  const pretrained = await t5Weights(checkpoint, definition, settings);
  for (const spec of parametersOf(stored)) {
    const { name, shape } = spec;
    const weight = pretrained(spec) ?? { data: new Float32Array(sizeOf(shape)), shape };
    weights.set(name, int8Weight(stored.manifest, name, weight));
  }
  return int8Model(stored);
}

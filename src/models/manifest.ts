import { z } from "zod";
import { InputError, parseStrictly } from "../errors.js";

export const FORMAT_VERSION = 1;

export const dataCredit = z.strictObject({ name: z.string(), licence: z.string() });

const penalties = z.array(z.number().nonnegative()).min(1).default([0]);

const control = z.strictObject({
  style: z.string().optional(),
  change: z.number().min(0).max(1).optional(),
});
const controls = (...changes: number[]): z.ZodDefault<z.ZodArray<typeof control>> =>
  z
    .array(control)
    .min(1)
    .default(changes.map((change) => ({ change })));

/** `masked`: every protected span is a sentinel. `verbatim`: only those that have no reading are. */
export const inputMode = z.enum(["masked", "verbatim"]).default("masked");

const byChange = z.object({ low: z.number(), medium: z.number(), high: z.number() });

/** How a generator is best sampled. The defaults are neutral. */
export const decodingSettings = z.object({
  /** A sentence that is still short of paraphrases gets another round of draws, up to this many. */
  rounds: z.int().min(1).max(10).default(3),
  /** The most candidates that a round shows the Judge, for each paraphrase asked for. */
  judgedPerResult: z.int().min(1).max(100).default(4),
  /** The draws of a round, for each paraphrase asked for. */
  drawsPerResult: z.int().min(1).max(100).default(6),
  /** For checked results, where the caller names none. */
  decoder: z.enum(["greedy", "beam", "sample"]).optional(),
  /** A candidate whose mean log-probability is lower is refused, whatever the Judge would say. */
  leastLogProb: byChange.optional(),
  /** The weights that give a judged candidate's probability of being good, and the least allowed. */
  quality: z
    .object({
      bias: z.number(),
      meaning: z.number(),
      fluency: z.number(),
      logProb: z.number(),
      least: byChange,
    })
    .optional(),
  /** The standard deviation of the latents. */
  spread: z.number().positive().default(1),
  /** The nats that a word loses by continuing as the source does. Draws take them in turn. */
  copyPenalties: z.object({ low: penalties, medium: penalties, high: penalties }).prefault({}),
  /** What a model with learned controls is asked for. Draws take them in turn. */
  controls: z
    .object({
      low: controls(0.2, 0.3, 0.1),
      medium: controls(0.45, 0.55, 0.3, 0.7),
      high: controls(0.8, 0.7, 0.9),
    })
    .prefault({}),
});

const weight = (neutral: number): z.ZodDefault<z.ZodNumber> => z.number().default(neutral);

/** What is added to the probability that a candidate is good, to rank it. */
export const rankingSettings = z.object({
  /** For each nat of the generator's mean log-probability. */
  logProb: weight(0.1),
  /** For a content word that the source lacks. */
  newWord: weight(0.1),
  /** For its distance from the `change` asked for, and from the nearest result before it. */
  offAim: weight(-0.1),
  variety: weight(0.1),
  /** For the log of its number of draws. It only picks the candidates that are judged. */
  votes: weight(0),
});

const probability = z.number().min(0).max(1);

/** What a Judge has beside `meaningThreshold`. */
export const judgeThresholds = {
  fluencyThreshold: probability.optional(),
  candidateThresholds: z.strictObject({ meaning: probability, fluency: probability }).optional(),
};

const manifestSchema = z.object({
  format: z.literal(FORMAT_VERSION),
  architecture: z.string(),
  /** Checked by the architecture's own schema. */
  settings: z.record(z.string(), z.unknown()),
  language: z.string(),
  /** In tokens. */
  longestInput: z.int().positive().max(4096),
  /** In tokens. */
  longestOutput: z.int().positive().max(4096),
  /** Tokens that the model was taught to carry through in place of protected text. */
  sentinels: z.array(z.string()),
  input: inputMode,
  /** Put before every source, for a checkpoint that was trained with one. */
  prefix: z.string().optional(),
  /** The least `meaning` that passes this Judge or discriminator, or null without a trained one. */
  meaningThreshold: z.number().min(0).max(1).nullable(),
  ...judgeThresholds,
  decoding: decodingSettings.prefault({}),
  ranking: rankingSettings.prefault({}),
  quantisation: z.enum(["none", "int8-rows-7bit", "int8-rows-7bit-standardised"]),
  training: z.object({
    recipe: z.string(),
    seed: z.int(),
    steps: z.int(),
    epochs: z.number(),
    minutes: z.number(),
    hardware: z.string(),
    data: z.array(dataCredit),
    /** The whole recipe as it ran. */
    settings: z.record(z.string(), z.unknown()),
    validation: z.record(z.string(), z.number()),
    /** The same record, of the model that the run started from. */
    startedFrom: z.record(z.string(), z.unknown()).optional(),
  }),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** Whether a model has a latent for form alone, which an exemplar can set. */
export function hasFormLatent({
  architecture,
  settings,
}: Pick<Manifest, "architecture" | "settings">): boolean {
  return (
    ["scsved", "scsved-t5", "dss-vae"].includes(architecture) && Number(settings.latentWidth) > 0
  );
}

/** Refuses what a later version wrote, before its other fields can confuse the message. */
export function checkFormat(value: unknown, newest: number, place: string): void {
  const format = (value as { format?: unknown } | null)?.format;
  if (typeof format === "number" && format > newest) {
    throw new InputError(
      `${place} has format ${format}, and this version reads up to ${newest}. Upgrade otherwords.`,
    );
  }
}

export function parseManifest(value: unknown, place: string): Manifest {
  checkFormat(value, FORMAT_VERSION, place);
  return parseStrictly(manifestSchema, value, `${place} is damaged`);
}

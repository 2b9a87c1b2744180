import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { InputError, messageOf, parseStrictly } from "../errors.js";
import { readText } from "../io/files.js";
import { packagePath } from "../io/paths.js";
import { architectureNamed, CROSS_ENCODER } from "../models/architectures.js";
import { moment } from "../models/losses.js";
import {
  dataCredit,
  decodingSettings,
  inputMode,
  judgeThresholds,
  type Manifest,
  rankingSettings,
} from "../models/manifest.js";
import { vocabularySettings } from "../tokenizer/vocabulary.js";

const count = z.int().positive();

/** A phase ends at whichever of `epochs` and `steps` comes first. */
const phase = {
  epochs: z.int().nonnegative().nullable().default(null),
  steps: z.int().nonnegative().nullable().default(null),
  learningRate: z.number().positive(),
  warmup: moment.default(0),
  decay: z.enum(["none", "linear"]).default("none"),
  /** Ends the phase after this many validations without a better model. */
  patience: count.nullable().default(null),
};
const hasLength = ({ epochs, steps }: PhaseSettings): boolean => epochs !== null || steps !== null;
export type PhaseSettings = z.infer<z.ZodObject<typeof phase>>;

const recipeSchema = z.strictObject({
  architecture: z.string(),
  /** `judge` learns from labelled pairs. Of a generator it fits only the judge head. */
  task: z.enum(["generator", "judge"]).default("generator"),
  /** For the manifest, if the judge is trained in a separate run. Fine-tuning inherits it. */
  meaningThreshold: z.number().min(0).max(1).nullable().default(null),
  ...judgeThresholds,
  /** For the manifest. They carry over to a model that is fine-tuned from this one. */
  decoding: decodingSettings.optional(),
  ranking: rankingSettings.optional(),
  /** The source of the shape, vocabulary and weights. A null `decoderLayers` keeps them all. */
  pretrained: z
    .strictObject({ name: z.string(), decoderLayers: count.nullable().default(null) })
    .nullable()
    .default(null),
  seed: z.int().nonnegative().default(0),
  /** An ISO 639-1 code. By default it is told from the training text. */
  language: z.string().nullable().default(null),
  /** Credits for the manifest. By default it names the training files. */
  data: z.array(dataCredit).nullable().default(null),
  vocabulary: vocabularySettings,
  /** Initialises the word embeddings from a GloVe text file. A null `file` gives a warning. */
  glove: z.strictObject({ file: z.string().nullable() }).nullable().default(null),
  /** A file of constituency trees, one to a line, for an architecture that learns syntax. */
  trees: z.string().nullable().default(null),
  input: inputMode,
  longestInput: count.max(512),
  longestOutput: count.max(512).default(64),
  model: z.record(z.string(), z.unknown()),
  loss: z.record(z.string(), z.unknown()),
  training: z
    .strictObject({
      ...phase,
      batchSize: count,
      direction: z.enum(["forward", "random"]),
      /** Drops targets whose change from the source is below this, since they teach copying. */
      leastChange: z.number().min(0).max(1).default(0),
      /** How often an ordinary word becomes a sentinel, in a vocabulary that has them. */
      sentinelRate: z.number().min(0).max(1).default(0.15),
      /** Sampled softmax: tokens scored beyond those in the batch. null is the full softmax. */
      sampledTokens: count.nullable().default(null),
      beta1: z.number().min(0).lt(1).default(0.9),
      beta2: z.number().min(0).lt(1).default(0.999),
      epsilon: z.number().positive().default(1e-8),
      weightDecay: z.number().nonnegative().default(0),
      clip: z.number().nonnegative().default(0),
      precision: z.enum(["auto", "float32", "bfloat16"]).default("auto"),
      /** The validation score by which the best model is chosen. */
      selectBy: z.enum(["bleu4", "ibleu", "loss", "auc"]),
      validationRows: count.default(3000),
      logEvery: count.default(50),
      checkpointEvery: count.default(500),
    })
    .refine(hasLength, "set epochs or steps")
    .refine(
      ({ epochs, steps }) => epochs !== 0 && steps !== 0,
      "epochs and steps must be at least 1",
    ),
  /** A second phase, which starts from the best model of the first. */
  refinement: z
    .strictObject(phase)
    .refine(hasLength, "set epochs or steps")
    .nullable()
    .default(null),
});

export type Recipe = z.infer<typeof recipeSchema> & { name: string };
type Settings = Record<string, unknown>;

export function builtInRecipes(): string[] {
  return readdirSync(packagePath("recipes")).map((file) => basename(file, ".yaml"));
}

function isSection(value: unknown): value is Settings {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function overlay(base: unknown, changes: unknown): unknown {
  if (!isSection(base) || !isSection(changes)) return changes;
  return {
    ...base,
    ...Object.fromEntries(
      Object.keys(changes).map((key) => [key, overlay(base[key], changes[key])]),
    ),
  };
}

export function parseYaml(text: string, subject: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    throw new InputError(
      `${subject} is not valid YAML: ${messageOf(error).split("\n")[0].replace(/:$/, "")}.`,
    );
  }
}

/** With `fineTune`, a file's `fineTuning` section overrides its own and inherited settings. */
async function readSettings(nameOrPath: string, fineTune: boolean): Promise<unknown> {
  const builtIn = builtInRecipes();
  if (!builtIn.includes(nameOrPath) && !/\.ya?ml$/i.test(nameOrPath)) {
    throw new InputError(
      `Unknown recipe "${nameOrPath}". Name a .yaml file, or one of: ${builtIn.join(", ")}.`,
    );
  }
  const path = builtIn.includes(nameOrPath)
    ? packagePath("recipes", `${nameOrPath}.yaml`)
    : nameOrPath;
  const settings = parseYaml(await readText(path), path);
  if (!isSection(settings)) throw new InputError(`${path} holds no settings.`);
  const { extends: base, fineTuning = {}, ...rest } = settings;
  const own = fineTune ? overlay(rest, fineTuning) : rest;
  if (base === undefined) return own;
  if (!builtIn.includes(String(base)))
    throw new InputError(`${path}: extends must be one of: ${builtIn.join(", ")}.`);
  return overlay(await readSettings(String(base), fineTune), own);
}

/** The model's shape and limits replace the recipe's, which gives only loss and schedule. */
function startingFrom(from: Manifest, settings: Settings, changes: Settings): Settings {
  if (settings.architecture !== from.architecture) {
    throw new InputError(
      `The model to start from is a ${from.architecture}, ` +
        `so it needs a recipe for that, not for ${settings.architecture}.`,
    );
  }
  const fixed = Object.keys(changes).find((key) =>
    /^(architecture|model|vocabulary|input|glove|pretrained)\b/.test(key),
  );
  if (fixed)
    throw new InputError(`${fixed} cannot be set with --from: the model to start from fixes it.`);
  const { vocabulary } = from.training.settings;
  const { input, longestInput, longestOutput } = from;
  const ownJudge = architectureNamed(from.architecture).judgeObjective !== undefined;
  const meaningThreshold = settings.meaningThreshold ?? (ownJudge ? from.meaningThreshold : null);
  const shape = { model: from.settings, vocabulary, input, longestInput, longestOutput };
  return {
    decoding: from.decoding,
    ranking: from.ranking,
    ...settings,
    ...shape,
    glove: null,
    pretrained: null,
    meaningThreshold,
  };
}

/** Why settings that are each valid cannot go together, if they cannot. */
function conflictIn({
  architecture,
  task,
  pretrained,
  vocabulary,
  training,
  model,
  input,
}: Omit<Recipe, "name">): string | undefined {
  if (
    pretrained &&
    (!["t5", "scsved-t5", CROSS_ENCODER].includes(architecture) || vocabulary.kind !== "subword")
  ) {
    return (
      `pretrained needs the architecture t5, scsved-t5 or ${CROSS_ENCODER}, ` +
      "and a subword vocabulary"
    );
  }
  if (isSection(model.adapter) && !model.adapter.base && !pretrained)
    return "model.adapter needs a pretrained model to adapt";
  if (input === "verbatim" && !architectureNamed(architecture).packsTargets)
    return "only the architecture t5 takes verbatim input";
  if (architecture === CROSS_ENCODER && task !== "judge")
    return `${CROSS_ENCODER} needs the task judge`;
  if (task !== "judge")
    return training.selectBy === "auc" ? "only a judge is selected by auc" : undefined;
  if (architecture !== CROSS_ENCODER && !architectureNamed(architecture).judgeObjective)
    return `${architecture} has no judge that is trained by itself`;
  return ["loss", "auc"].includes(training.selectBy)
    ? undefined
    : "a judge is selected by loss or auc";
}

/** Reads a built-in recipe or YAML file, with changes such as `{ "training.epochs": 3 }`. */
export async function loadRecipe(
  nameOrPath: string,
  changes: Settings = {},
  from?: Manifest,
): Promise<Recipe> {
  let settings = await readSettings(nameOrPath, from !== undefined);
  if (from) settings = startingFrom(from, settings as Settings, changes);
  for (const [path, value] of Object.entries(changes)) {
    settings = overlay(
      settings,
      path.split(".").reduceRight((inner, key) => ({ [key]: inner }), value),
    );
  }
  const subject = `Recipe ${nameOrPath}`;
  const recipe = parseStrictly(recipeSchema, settings, subject);
  const conflict = conflictIn(recipe);
  if (conflict) throw new InputError(`${subject}: ${conflict}.`);
  const architecture = architectureNamed(recipe.architecture);
  const own = parseStrictly(
    z.object({ model: architecture.settings, loss: architecture.lossSettings }),
    recipe,
    subject,
  );
  return {
    name: basename(nameOrPath).replace(/\.ya?ml$/i, ""),
    ...recipe,
    ...(own as Pick<Recipe, "model" | "loss">),
  };
}

import type { Runner } from "../src/backend/runner.js";
import type { WeightSource } from "../src/backend/torch/runner.js";
import { Network } from "../src/generation/network.js";
import { ScsvedT5, scsvedT5Settings } from "../src/models/t5/model.js";
import { type Piece, Tokenizer } from "../src/tokenizer/tokenizer.js";
import { END, START } from "../src/tokenizer/tokens.js";
import { startFromPretrained, withPretrainedShape } from "../src/train/pretrained/start.js";
import { loadRecipe } from "../src/train/recipe.js";

/** What scripts/reference-t5.py prints. */
export interface Reference {
  source: string;
  target: string;
  margins: Record<string, number[]>;
}

/** The largest difference between the reference's logits and ours, for the whole model decoded a token at a time. */
export async function largestLogitGap(
  name: string,
  reference: Reference,
  runnerOf: (weights: WeightSource) => Runner,
): Promise<number> {
  const whole = {
    pretrained: { name, decoderLayers: null },
    vocabulary: { size: 1_000_000, sentinels: 0 },
    model: { frozenLayers: 0, judgeLayers: 0, latentWidth: 0, discriminator: null },
  };
  const recipe = await withPretrainedShape(await loadRecipe("scsved-t5", whole), console.error);
  const start = await startFromPretrained(
    name,
    recipe,
    { sentences: [], english: true },
    console.error,
  );
  const tokenizer = new Tokenizer(start.tokenizer);
  const runner = runnerOf(start.weights);
  const model = new ScsvedT5(runner.tree, scsvedT5Settings.parse(recipe.model), {
    vocabulary: tokenizer.size,
    positions: 160,
  });
  const decoding = await new Network(model, runner, tokenizer.size).start([
    { source: tokenizer.encode(reference.source), noise: new Float32Array() },
  ]);
  const pieces = (start.tokenizer.model.vocab as Piece[]).map(([text]) => text);
  let gap = 0;
  for (const [place, token] of [START, ...tokenizer.encode(reference.target)].entries()) {
    const [options] = await decoding.step([[token]], Infinity);
    const scores = Object.fromEntries(
      options.map((option) => [option.token, option.logProbability]),
    );
    for (const [piece, margins] of Object.entries(reference.margins)) {
      gap = Math.max(gap, Math.abs(scores[pieces.indexOf(piece)] - scores[END] - margins[place]));
    }
  }
  decoding.dispose();
  await runner.dispose();
  return gap;
}

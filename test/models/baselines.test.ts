// What is particular to the systems that the two papers compare themselves with.
import { expect, test } from "vitest";
import { noDropout } from "../../src/backend/ops.js";
import { architectureNamed } from "../../src/models/architectures.js";
import { returnsOf } from "../../src/models/baselines/gap/reinforce.js";
import { klPenalty } from "../../src/models/losses.js";
import { linearise, SYNTAX_LABELS } from "../../src/tokenizer/syntax.js";
import { annotatorFor } from "../../src/train/annotate.js";
import { workspace } from "../support/files.js";
import {
  batchOf,
  contextOf,
  engine,
  floats,
  tinyTrainer,
  valuesOf,
  withGradients,
} from "../support/models.js";

const { write } = workspace();

/** A batch's updates, with their terms as numbers and their parameters by name. */
function updatesOf({ trainer, recipe, pairs }, context = {}) {
  const names = new Map([...trainer.runner.tree.named()].map(([name, tensor]) => [tensor, name]));
  const objective = architectureNamed(recipe.architecture).objective(trainer.model, recipe.loss);
  return engine.scope(() =>
    [...objective(batchOf(pairs), contextOf(context))].map(
      ({ terms, total, parameters, rateFactor }) => ({
        ...Object.fromEntries(
          Object.entries({ ...terms, total }).map(([name, term]) => [name, term.item()]),
        ),
        parts: [...new Set(parameters.map((tensor) => names.get(tensor).split(".")[0]))],
        rateFactor,
      }),
    ),
  );
}

test("the sigmoid schedule of VAE-SVG is (1 + tanh((s − 3500) / 1000)) / 2", async () => {
  const { recipe } = await tinyTrainer("vae-svg-eq-paper");
  for (const step of [0, 3000, 3500, 6000]) {
    const weight = engine.scope(() =>
      klPenalty(floats([1], []), recipe.loss, contextOf({ step })).item(),
    );
    expect(weight).toBeCloseTo((1 + Math.tanh((step - 3500) / 1000)) / 2, 5);
  }
});

test.each([
  ["beta-vae", { "loss.klWeight": 2 }, (terms) => terms.reconstruction + (2 * terms.kl) / 4],
  ["vae-svg-eq-paper", {}, (terms) => 79 * terms.reconstruction + terms.kl],
  ["lbow", {}, (terms) => terms.reconstruction + terms.bag],
  ["gap", {}, (terms) => (terms.reconstruction + terms.kl + terms.fromSource) / 2],
  [
    "tcvae-var-attention",
    { "loss.klFloor": 0 },
    (terms) => terms.reconstruction + terms.kl + 0.1 * terms.contextKl,
  ],
])("the loss of %s weighs its terms as published", async (name, changes, formula) => {
  const [update] = updatesOf(await tinyTrainer(name, changes), { refining: false });
  expect(update.total).toBeCloseTo(formula(update), 3);
});

test("LBOW's bag loss is the mean surprise at the target's content words, which alone it learns from", async () => {
  const tiny = await tinyTrainer("lbow-paper");
  const pair = tiny.pairs[5];
  expect(tiny.tokenizer.decode(pair.annotation)).toBe("shut window");
  const proposed = engine.scope(() =>
    valuesOf(tiny.trainer.model.read(batchOf([pair]).source, noDropout).proposed),
  );
  const surprise = pair.annotation.reduce((sum, word) => sum - Math.log(proposed[word] + 1e-6), 0);
  expect(updatesOf({ ...tiny, pairs: [pair] })[0].bag).toBeCloseTo(surprise / 3, 4);
});

test("the pointer's loss is the cross-entropy of the mixture that it decodes from", async () => {
  const tiny = await tinyTrainer("best");
  // The source has "the" twice, so two places add to one token.
  const [source, target] = ["the shop opens the window", "the window opens"].map((text) =>
    tiny.tokenizer.encode(text),
  );
  const { model } = tiny.trainer;
  const surprise = engine.scope(() => {
    const batch = batchOf([{ source, target }]);
    const prediction = model.teacherForced(batch.source, batch.target, noDropout);
    const logits = model.mixed(prediction, model.encode(batch.source).memory);
    return engine.ops.mean(engine.ops.crossEntropy(logits, batch.target.slice(1, 1))).item();
  });
  expect(updatesOf({ ...tiny, pairs: [{ source, target }] })[0].total).toBeCloseTo(surprise, 4);
});

test("DSS-VAE's adversaries learn by themselves, and the rest learns against them", async () => {
  const [first, second] = updatesOf(await tinyTrainer("dss-vae"));
  expect(first.parts).toEqual(["adversary"]);
  expect(second.parts).not.toContain("adversary");
  const { reconstruction, kl, bag, tree } = second;
  expect(second.total).toBeCloseTo(reconstruction + kl + 3 * bag + tree - first.adversary, 2);
});

test("supplied trees are used, and parts of speech stand in for the rest with a notice", async () => {
  const { recipe, tokenizer } = await tinyTrainer("dss-vae-paper");
  const notices = [];
  const trees = write("trees.txt", "\n(ROOT (S (NP-SBJ (NN Rain)) (VP (VBD fell)) (. .)))\r\n");
  const annotated = await annotatorFor({ ...recipe, trees }, tokenizer, (notice) =>
    notices.push(notice),
  );
  const labelsOf = (text) =>
    annotated({ target: tokenizer.encode(text) }).annotation.map((id) => SYNTAX_LABELS[id]);
  expect(labelsOf("Rain fell.").join(" ")).toBe("S NP NN /NP VP VBD /VP . /S");
  expect(notices).toEqual([]);
  expect(labelsOf("The shop opens.").join(" ")).toBe("DT NN VBZ .");
  expect(notices).toEqual([expect.stringContaining("parts of speech stand in")]);

  for (const broken of ["Rain fell.", "(S (NN Rain)", "(S (NN Rain)))", "(S)"])
    expect(linearise(broken)).toBeUndefined();
  const bad = write("bad.txt", "(S (VB Go))\n(S (VB Go)\n");
  await expect(annotatorFor({ ...recipe, trees: bad }, tokenizer, () => {})).rejects.toThrow(
    "line 2",
  );
});

test("GAP's critic learns alone at first and then on every fifth step, while its reward's weight rises", async () => {
  const tiny = await tinyTrainer("gap-paper");
  const rewardWeight = ({ total, reconstruction, kl, fromSource, reinforce }) =>
    (total - (reconstruction + kl + fromSource) / 2) / reinforce;
  const [alone, resting, late] = [999, 1001, 21_000].map((phaseStep) =>
    updatesOf(tiny, { phaseStep }),
  );
  expect([alone, resting, late].map((updates) => updates.length)).toEqual([2, 1, 2]);
  expect(alone[0]).toMatchObject({ parts: ["critic"], rateFactor: 0.01 });
  expect(alone[1].parts).not.toContain("critic");
  expect(rewardWeight(alone[1])).toBeCloseTo(0, 5);
  expect(rewardWeight(late[1])).toBeCloseTo(0.01, 5);
});

test("GAP's rewards are discounted, and their gradient reaches the decoder but not the critic", async () => {
  expect(
    engine.scope(() => valuesOf(returnsOf(engine.ops, floats([1, 2, 4], [1, 3]), 0.5))),
  ).toEqual([3, 4, 4]);
  const { trainer, recipe, pairs } = await tinyTrainer("gap");
  const { decoder, critic } = trainer.model;
  const reached = withGradients(() => {
    const updates = [
      ...architectureNamed("gap").objective(trainer.model, recipe.loss)(
        batchOf(pairs),
        contextOf(),
      ),
    ];
    const found = engine.gradients(updates[1].terms.reinforce, [
      decoder.tree.tensors()[0],
      ...critic.tree.tensors(),
    ]);
    return found.map((gradient) => gradient !== null && Math.hypot(...valuesOf(gradient)) > 0);
  });
  expect(reached).toEqual([true, ...critic.tree.tensors().map(() => false)]);
});

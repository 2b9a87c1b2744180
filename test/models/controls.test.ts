import { beforeAll, describe, expect, test } from "vitest";
import { train } from "../../src/apps/train.js";
import { Random } from "../../src/backend/random.js";
import { MaskedPrompt } from "../../src/generation/masked-prompt.js";
import { Paraphraser } from "../../src/index.js";
import { BUNDLED_MODEL, readModel } from "../../src/io/folder.js";
import { controlledT5 } from "../../src/models/t5/controlled.js";
import { changeBetween } from "../../src/text/change.js";
import { segmentsOf } from "../../src/text/segments.js";
import { packed, packedRows } from "../../src/train/packed-rows.js";
import { loadRecipe } from "../../src/train/recipe.js";
import { workspace } from "../support/files.js";
import { batchOf, contextOf, engine, tinySettings, tinyTrainer } from "../support/models.js";

const { path, write } = workspace();
const { tokenizer } = await readModel(BUNDLED_MODEL);
const [first, second] = tokenizer.sentinels;

test("targets packed in one row have the loss that they have apart", async () => {
  const { trainer, recipe, pairs } = await tinyTrainer("t5-adapter");
  // Controls start at zero, where a wrong one would go unnoticed.
  const tables = trainer.runner.weights((name) => name.startsWith("controls."));
  const random = new Random("controls");
  for (const { data } of tables.values()) data.set(random.normals(data.length));
  trainer.runner.assign((name) => tables.get(name));
  const targets = [
    { ids: pairs[0].target, style: "formal", change: 0.9 },
    { ids: pairs[3].target },
    { ids: pairs[5].target, style: "short", change: 0.1 },
  ];
  const lossOf = (rows) =>
    engine.scope(() => {
      const batch = batchOf(rows.map((row) => packed(pairs[0].source, row, recipe.model.styles)));
      const [{ total }] = controlledT5.objective(trainer.model, recipe.loss)(batch, contextOf());
      return total.item();
    });
  const apart = lossOf(targets.map((target) => [target]));
  expect(lossOf([targets])).toBeCloseTo(apart, 4);
  expect(lossOf([targets.slice(0, 1), targets.slice(1)])).toBeCloseTo(apart, 4);
  expect(lossOf([targets.map(({ ids }) => ({ ids }))])).not.toBeCloseTo(apart, 2);
});

describe("verbatim input", () => {
  const promptOf = (text, keep = []) =>
    new MaskedPrompt(
      segmentsOf(text, { keep, english: true })[0],
      { language: "en", sentinels: tokenizer.sentinels, input: "verbatim" },
      tokenizer,
    );

  test.each([
    ["Priya paid $14.99 on 3 March.", [], "Priya paid $14.99 on 3 March."],
    ["where is my parcel", ["parcel"], "where is my * parcel *"],
    ["Restart the kubelet first.", [], "Restart the * kubelet * first."],
    ["Hi {name}, see https://a.example/b now.", [], `Hi ${first}, see ${second} now.`],
    ["Run `ls -a` for %s.", [], `Run ${first} for ${second}.`],
    ["Ask 李明 about a8f3k2x9q7z1m4.", [], `Ask ${first} about ${second}.`],
  ])("shows %j as it is, but for what has no reading", (text, keep, shown) => {
    expect(promptOf(text, keep).text).toBe(shown);
  });

  test("a result is typed like its source, and a leaked mark spoils it", () => {
    const prompt = promptOf("parcel is late", ["parcel"]);
    expect(prompt.restore("The parcel is delayed.")).toBe("the parcel is delayed");
    expect(prompt.restore("the * parcel is delayed")).toContain("\uFFFD");
  });

  test("training freezes a phrase only for the targets that keep it, and loses no pair", async () => {
    const recipe = await loadRecipe("t5-adapter", { "training.sentinelRate": 0 });
    const groups = Array.from({ length: 60 }, (_, at) => [
      { sentences: [`Buy ${at} large cups.`, `Buy ${at} big cups.`] },
      { sentences: [`Buy ${at} large cups.`, `Get ${at} large mugs.`], style: "casual" },
    ]).flat();
    const context = { tokenizer, recipe, english: true, random: new Random(0) };
    const rows = packedRows(groups, context, "training", () => {}).map(({ source, target }) => ({
      frozen: /\* (.+) \*/.exec(tokenizer.decode(source))?.[1],
      targets: tokenizer.decode(target).split("</s >"),
    }));
    expect(rows.flatMap(({ targets }) => targets)).toHaveLength(120);
    const withMarks = rows.filter(({ frozen }) => frozen);
    expect(withMarks.length).toBeGreaterThan(3);
    for (const { frozen, targets } of withMarks)
      expect(targets).toEqual([expect.stringContaining(frozen)]);
  });
});

describe("a model that has learned controls", () => {
  const source = "Please close the big window now.";
  const targets = {
    low: "Please shut the big window now.",
    high: "Could you get that large pane shut?",
    formal: "Kindly close the large window immediately.",
    short: "Close the big window now, and be quick.",
  };
  const rows = Object.entries(targets).map(([name, target]) => ({
    source,
    target,
    ...(!["low", "high"].includes(name) && { style: name }),
  }));
  const data = write("styled.jsonl", Array(100).fill(rows).flat());
  const run = async (out, changes) =>
    train({
      recipe: "t5-adapter",
      train: [data],
      valid: data,
      out: path(out),
      set: await tinySettings("t5-adapter", changes),
    });
  let paraphraser: Paraphraser;

  beforeAll(async () => {
    const aim = (name) => [{ change: changeBetween(source, targets[name]) }];
    await run("controlled", {
      language: "en",
      "model.styles": ["formal", "short"],
      "vocabulary.size": 400,
      "decoding.controls": { low: aim("low"), medium: [{}], high: aim("high") },
      training: { epochs: 3, batchSize: 2, learningRate: 0.01, validationRows: 4 },
    });
    paraphraser = await Paraphraser.load(path("controlled"));
  });

  test.each([
    [{ change: "low" }, targets.low],
    [{ change: "high" }, targets.high],
    [{ style: "formal" }, targets.formal],
  ])("follows %j", async (options, expected) => {
    const { paraphrases } = await paraphraser.paraphrase(source, {
      ...options,
      count: 1,
      raw: true,
    });
    expect(paraphrases.map(({ text }) => text)).toEqual([expected]);
  });

  test("offers nothing as short that is not shorter", async () => {
    const { paraphrases, rejected } = await paraphraser.paraphrase(source, {
      style: "short",
      explain: true,
    });
    expect(paraphrases.filter(({ text }) => text.length >= source.length)).toEqual([]);
    expect(rejected).toContainEqual(
      expect.objectContaining({ text: targets.short, reason: "style" }),
    );
  });

  test("refuses a style that it has not learned", async () => {
    await expect(paraphraser.paraphrase(source, { style: "casual" })).rejects.toThrow(
      "has not learned the style casual",
    );
  });

  test("training names a style that the recipe lacks", async () => {
    await expect(run("unknown", { "model.styles": ["formal"] })).rejects.toThrow(
      'has the style "short", and model.styles has formal',
    );
  });
});

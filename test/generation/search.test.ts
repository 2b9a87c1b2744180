import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../src/backend/random.js";
import { beamSearch } from "../../src/generation/beam.js";
import { withCopyPenalty } from "../../src/generation/copy-penalty.js";
import { decodeStepwise, GREEDY, sampling } from "../../src/generation/stepwise.js";
import { END, START } from "../../src/tokenizer/tokens.js";

const WORDS = [4, 5, 6];
const LONGEST = 4;

/** Log-probabilities that depend on the source and the whole prefix, so a mixed-up row shows. */
function scoresAfter(source, prefix) {
  const logits = new Random(...source, "|", ...prefix).normals(7).map((value) => 2 * value);
  const total = Math.log(logits.reduce((sum, value) => sum + Math.exp(value), 0));
  return logits.map((value) => value - total);
}

const ranked = (scores) =>
  Array.from(scores, (logProbability, token) => ({ token, logProbability })).sort(
    (a, b) => b.logProbability - a.logProbability,
  );

const table = {
  noiseWidth: 0,
  async start(prompts) {
    let rows = prompts.map(({ source }) => ({ source, prefix: [] }));
    return {
      async step(tokens, count) {
        rows = rows.map(({ source, prefix }, row) => ({
          source,
          prefix: [...prefix, ...tokens[row]],
        }));
        return rows.map(({ source, prefix }) =>
          ranked(scoresAfter(source, prefix)).slice(0, count),
        );
      },
      select(kept) {
        rows = kept.map((row) => rows[row]);
      },
      dispose() {},
    };
  },
};

function everySentence(source, tokens = [], logProbability = 0) {
  if (tokens.length === LONGEST) return [];
  const scores = scoresAfter(source, [START, ...tokens]);
  return [
    { tokens, logProbability: logProbability + scores[END], finished: true },
    ...WORDS.flatMap((word) =>
      everySentence(source, [...tokens, word], logProbability + scores[word]),
    ),
  ];
}

const sources = fc.array(fc.array(fc.nat(99), { maxLength: 3 }), { minLength: 1, maxLength: 4 });
const promptsOf = (batch) => batch.map((source) => ({ source, noise: new Float32Array(0) }));
const check = (property) =>
  fc.assert(fc.asyncProperty(sources, property), { seed: 1, numRuns: 20 });

test("a beam wide enough for everything ranks as exhaustive search does", () =>
  check(async (batch) => {
    const found = await beamSearch(table, promptsOf(batch), LONGEST, 200);
    const perToken = ({ tokens, logProbability }) => logProbability / (tokens.length + 1);
    for (const [row, source] of batch.entries()) {
      const expected = everySentence(source).sort((a, b) => perToken(b) - perToken(a));
      expect(found[row].filter(({ finished }) => finished)).toEqual(expected);
    }
  }));

test("a beam of one is greedy decoding", () =>
  check(async (batch) => {
    const greedy = await decodeStepwise(table, promptsOf(batch), LONGEST, GREEDY);
    expect(await beamSearch(table, promptsOf(batch), LONGEST, 1)).toEqual(
      greedy.map((hypothesis) => [hypothesis]),
    );
  }));

test("a narrow beam gives its width in different hypotheses, of words only, whatever its batch", () =>
  check(async (batch) => {
    for (const [row, found] of (await beamSearch(table, promptsOf(batch), LONGEST, 3)).entries()) {
      expect(new Set(found.map(({ tokens }) => String(tokens))).size).toBe(3);
      expect(
        found.flatMap(({ tokens }) => tokens).filter((token) => !WORDS.includes(token)),
      ).toEqual([]);
      expect([found]).toEqual(await beamSearch(table, promptsOf([batch[row]]), LONGEST, 3));
    }
  }));

test("sampling follows the probabilities, and leaves out the tail", () => {
  const scores = Float32Array.from([0.01, 0.59, 0.1, 0.3], Math.log);
  const { select } = sampling([{ random: new Random(0) }]);
  const shares = [0, 0, 0, 0];
  for (let draw = 0; draw < 20_000; draw++) shares[select(ranked(scores), 0).token] += 1 / 20_000;
  expect(shares[0]).toBe(0);
  for (const token of [1, 2, 3])
    expect(Math.abs(shares[token] - Math.exp(scores[token]) / 0.99)).toBeLessThan(0.01);
});

test("a copy penalty turns to another word, but never to an early end, a piece of a word or a skip", () => {
  const [OPEN, THE, DOOR, SHUT, PIECE] = [10, 11, 12, 13, 14];
  const choiceAfter = (written, copyPenalty, tokens) => {
    const { select } = withCopyPenalty(
      GREEDY,
      [{ source: [OPEN, THE, DOOR], copyPenalty }],
      (token) => token >= OPEN && token !== PIECE,
    );
    return select(
      tokens.map((token, rank) => ({ token, logProbability: -0.5 - rank / 4 })),
      0,
      written,
    );
  };
  expect(choiceAfter([], 1, [OPEN, SHUT])).toEqual({ token: SHUT, logProbability: -0.75 });
  expect(choiceAfter([], 0.1, [OPEN, SHUT]).token).toBe(OPEN);
  expect(choiceAfter([], 5, [OPEN, END, PIECE, THE]).token).toBe(OPEN);
  expect(choiceAfter([SHUT], 5, [THE, OPEN]).token).toBe(THE);
});

test("the first draws of neighbouring keys are standard normal and unrelated", () => {
  const draws = Array.from({ length: 20_000 }, (_, index) =>
    new Random(0, "a text", index).normal(),
  );
  const meanOf = (term) =>
    draws.reduce((sum, value, index) => sum + term(value, draws.at(index - 1)), 0) / draws.length;
  expect(Math.abs(meanOf((value) => value))).toBeLessThan(0.03);
  expect(Math.abs(meanOf((value) => value ** 2) - 1)).toBeLessThan(0.04);
  expect(Math.abs(meanOf((value, before) => value * before))).toBeLessThan(0.03);
});

test("the draws of one source share their steps until they part, and each writes what it would alone", async () => {
  const [prompt] = promptsOf([[1, 2]]);
  const keys = [0, 1, 2, 3, 4, 5];
  const choiceFor = (some) => sampling(some.map((key) => ({ random: new Random(key), cutoff: 0 })));
  const widths = [];
  const counting = {
    ...table,
    async start(prompts) {
      const decoding = await table.start(prompts);
      return {
        ...decoding,
        step: (tokens, count) => widths.push(tokens.length) && decoding.step(tokens, count),
      };
    },
  };
  const together = await decodeStepwise(
    counting,
    keys.map(() => prompt),
    LONGEST,
    choiceFor(keys),
  );
  const alone = await Promise.all(
    keys.map((key) => decodeStepwise(table, [prompt], LONGEST, choiceFor([key]))),
  );
  expect(together).toEqual(alone.flat());
  expect(widths[0]).toBe(1);
  expect(Math.max(...widths)).toBeGreaterThan(1);
});

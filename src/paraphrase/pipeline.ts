import type { Proposal } from "../generation/proposer.js";
import { faultOf } from "../scoring/guards.js";
import { changeBetween } from "../text/change.js";
import { assemble, type Outcome } from "./assemble.js";
import type { Request } from "./options.js";
import { declined, type Models, passagesOf } from "./passage.js";
import type { ParaphraseResult } from "./result.js";
import { type Candidate, select } from "./select.js";

/** A passage that is still short of paraphrases gets another round, up to this many. */
const ROUNDS = 3;
const DOUBTED = { reason: "meaning", message: "the discriminator doubts that it means the same" };

interface Job extends Outcome {
  settings: Request["settings"];
  candidates: Candidate[];
}

/** Draws that give one text are one candidate, with the highest of their log-probabilities. */
function addProposal({ candidates, passage, settings }: Job, proposal: Proposal): void {
  const known = settings.raw ? undefined : candidates.find(({ text }) => text === proposal.text);
  if (known) {
    known.votes++;
    known.logProb = Math.max(known.logProb, proposal.logProb);
    return;
  }
  const change = changeBetween(passage.text, proposal.text);
  candidates.push({
    ...proposal,
    votes: 1,
    change,
    fault: settings.raw ? undefined : faultOf(proposal, passage.constraints),
  });
}

/** Ranks what passes the guards. The Judge sees only the best, and then those that move up as it rejects some. */
async function choose({ proposer, judge, manifest }: Models, jobs: Job[]): Promise<void> {
  const unscored = jobs
    .flatMap(({ candidates, settings }) => (settings.raw ? [] : candidates))
    .filter(({ fault, reverseLogProb }) => !fault && reverseLogProb === undefined);
  for (const [index, score] of (await proposer.reverseLogProbs(unscored)).entries())
    unscored[index].reverseLogProb = score;
  for (;;) {
    for (const job of jobs) {
      const { candidates, passage, settings } = job;
      Object.assign(
        job,
        settings.raw
          ? { chosen: candidates }
          : select(candidates, passage.text, settings, manifest.ranking),
      );
    }
    const waiting = jobs
      .flatMap(({ settings, candidates, chosen }) => (settings.explain ? candidates : chosen))
      .filter(({ verdict }) => !verdict);
    if (!judge || waiting.length === 0) return;
    for (const [index, verdict] of (
      await judge.score(waiting.map(({ masked }) => masked))
    ).entries()) {
      waiting[index].verdict = verdict;
      if (verdict.meaning < judge.thresholds.meaning) waiting[index].fault ??= DOUBTED;
    }
  }
}

async function jobsOf(request: Request, models: Models): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const passage of passagesOf(request, models)) {
    const outcome = {
      passage,
      declined: await declined(passage, models),
      chosen: [],
      rejected: [],
    };
    jobs.push({ ...outcome, settings: request.settings, candidates: [] });
  }
  return jobs;
}

/** Splits, draws, checks, ranks and rejoins a batch of texts. No text's result depends on the others. */
export async function paraphraseBatch(
  models: Models,
  requests: Request[],
  signal?: AbortSignal,
): Promise<ParaphraseResult[]> {
  const inputs: Job[][] = [];
  for (const request of requests) inputs.push(await jobsOf(request, models));
  for (let round = 0; round < ROUNDS; round++) {
    const short = inputs
      .flat()
      .filter(({ declined, chosen, settings }) => !declined && chosen.length < settings.count)
      .filter(({ settings }) => round === 0 || !settings.raw);
    const asked = short.map(({ passage, settings }) => ({ source: passage, controls: settings }));
    for (const [index, proposals] of (
      await models.proposer.propose(asked, round, signal)
    ).entries())
      for (const proposal of proposals) addProposal(short[index], proposal);
    await choose(models, short);
  }
  return requests.map(({ text, settings }, index) => assemble(text, inputs[index], settings));
}

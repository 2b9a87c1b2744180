import type { Proposal } from "../generation/proposer.js";
import { FIDELITY_GUARDS, type Notice, noticesOf, PROPOSAL_GUARDS } from "../scoring/guards.js";
import { faultsOf, type Judge, type TextPair } from "../scoring/judge.js";
import { changeBetween } from "../text/change.js";
import { assemble, type Outcome } from "./assemble.js";
import type { Request } from "./options.js";
import { declined, type Models, passagesOf } from "./passage.js";
import { evidenceOf, logistic } from "./quality.js";
import type { ParaphraseResult } from "./result.js";
import { type Candidate, select } from "./select.js";

/** It bounds the draws in memory, and the time between two steps of the engine. */
const PASSAGES_AT_A_TIME = 64;
const CHECKS = [...PROPOSAL_GUARDS, ...FIDELITY_GUARDS];
const UNFINISHED = { reason: "unfinished", message: "it ran past the model's length limit" };
const REORDERED = {
  reason: "protected",
  message: "it moves an argument that is filled in by position",
};
const UNLIKELY = { reason: "unlikely", message: "the generator is not sure enough of it" };
const NOT_SHORTER = { reason: "style", message: "it is no shorter than the input" };

interface Job extends Outcome {
  settings: Request["settings"];
  candidates: Candidate[];
}

function faultOf(
  { text, finished, reordered }: Proposal,
  { passage: { constraints, veto, start, end }, settings }: Job,
  judge?: Judge,
): Notice | undefined {
  if (!finished || judge?.fits(text) === false) return UNFINISHED;
  const [failed] = noticesOf(CHECKS, text, constraints);
  if (failed) return failed;
  if (reordered) return REORDERED;
  return settings.style === "short" && text.length >= end - start ? NOT_SHORTER : veto(text);
}

/** Draws that give one text are one candidate, with the highest of their log-probabilities. */
function addProposal(job: Job, proposal: Proposal, judge?: Judge): void {
  const { candidates, passage, settings } = job;
  const known = settings.raw ? undefined : candidates.find(({ text }) => text === proposal.text);
  if (known) {
    known.votes++;
    known.logProb = Math.max(known.logProb, proposal.logProb);
    return;
  }
  const fault = settings.raw ? undefined : faultOf(proposal, job, judge);
  candidates.push({
    ...proposal,
    votes: 1,
    change: changeBetween(passage.text, proposal.text),
    bonus: passage.bonus?.(proposal.text),
    fault,
  });
}

/** A verdict or a later round may change how likely a text is, so the refusal is made anew. */
function refuseUnlikely({ candidates, settings }: Job, { manifest, judge }: Models): void {
  if (settings.raw) return;
  const { leastLogProb, quality } = manifest.decoding;
  for (const candidate of candidates) {
    const { verdict, logProb, fault } = candidate;
    if (fault && fault !== UNLIKELY) continue;
    if (quality && verdict && judge)
      candidate.quality = logistic(
        evidenceOf({ verdict, logProb }, judge.candidateThresholds),
        quality,
      );
    const unlikely =
      logProb < (leastLogProb?.[settings.change] ?? -Infinity) ||
      (candidate.quality ?? 1) < (quality?.least[settings.change] ?? 0);
    candidate.fault = unlikely ? UNLIKELY : undefined;
  }
}

/** Gives a verdict to each job's `wanted` candidates. */
async function judgeAll(
  judge: Judge,
  jobs: Job[],
  wanted: (job: Job) => Candidate[],
  signal?: AbortSignal,
): Promise<void> {
  const waiting = jobs.flatMap((job) => wanted(job).map((candidate) => ({ candidate, job })));
  const pairs = waiting.map(({ candidate, job }): TextPair => [job.passage.text, candidate.text]);
  for (const [index, verdict] of (await judge.score(pairs, signal)).entries()) {
    const { candidate } = waiting[index];
    candidate.verdict = verdict;
    candidate.fault ??= faultsOf(verdict, judge.candidateThresholds)[0];
  }
}

/** The Judge is slow, so it gets only the likeliest candidates that passed the guards. */
function shortlist(
  { candidates, settings }: Job,
  { decoding, ranking }: Models["manifest"],
): Candidate[] {
  const promise = ({ logProb, votes }: Candidate): number =>
    logProb + ranking.votes * Math.log(votes);
  return candidates
    .filter(({ fault, verdict }) => !fault && !verdict)
    .sort((a, b) => promise(b) - promise(a))
    .slice(0, settings.count * decoding.judgedPerResult);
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

/** Splits, draws, checks, ranks and rejoins texts. No text's result depends on the others. */
export async function paraphraseBatch(
  models: Models,
  requests: Request[],
  signal?: AbortSignal,
): Promise<ParaphraseResult[]> {
  const inputs: Job[][] = [];
  for (const request of requests) inputs.push(await jobsOf(request, models));
  const jobs = inputs.flat().filter(({ declined }) => !declined);
  const size = PASSAGES_AT_A_TIME * (models.jobs ?? 1);
  for (let start = 0; start < jobs.length; start += size)
    await complete(jobs.slice(start, start + size), models, signal);
  return requests.map(({ text, settings }, index) => assemble(text, inputs[index], settings));
}

/** Draws, checks and ranks candidates until each job has enough, or the rounds are over. */
async function complete(jobs: Job[], models: Models, signal?: AbortSignal): Promise<void> {
  const { proposer, judge, manifest } = models;
  const choose = (job: Job): void => {
    const { candidates, passage, settings } = job;
    // With a Judge, what it has not seen is never offered.
    const decided = candidates.filter(({ fault, verdict }) => fault || verdict || !judge);
    Object.assign(
      job,
      settings.raw
        ? { chosen: candidates }
        : select(decided, passage.text, settings, manifest.ranking),
    );
  };

  for (let round = 0; round < manifest.decoding.rounds; round++) {
    const short = jobs.filter(
      ({ chosen, settings }) => chosen.length < settings.count && (round === 0 || !settings.raw),
    );
    const asked = short.map(({ passage, settings }) => ({ source: passage, controls: settings }));
    for (const [index, proposals] of (await proposer.propose(asked, round, signal)).entries())
      for (const proposal of proposals) addProposal(short[index], proposal, judge);
    for (const job of short) refuseUnlikely(job, models);
    if (judge) await judgeAll(judge, short, (job) => shortlist(job, manifest), signal);
    for (const job of short) {
      refuseUnlikely(job, models);
      choose(job);
    }
  }
  const explained = jobs.filter(({ settings }) => settings.explain);
  if (judge)
    await judgeAll(
      judge,
      explained,
      ({ rejected }) => rejected.filter(({ verdict }) => !verdict),
      signal,
    );
}

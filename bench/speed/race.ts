import { median } from "../measure.js";
import type { Done } from "./job.js";
import { ask, type System, type Task } from "./systems.js";

const LARGEST_TOKEN_GAP = 0.05;

type Spread = Record<"median" | "least" | "most", number>;

export interface Race {
  /** The peer's time over ours, round by round. */
  lead: Spread;
  /** `tokens` are those of all rounds. */
  systems: {
    system: System;
    version?: string;
    seconds: Spread;
    tokens: number;
    peakMegabytes: number;
  }[];
}

function spread(values: number[]): Spread {
  return { median: median(values), least: Math.min(...values), most: Math.max(...values) };
}

/** The two take turns at each round's task, so that a machine's drift falls on both alike. */
export function race(ours: System, peer: System, tasks: Task[]): Race {
  const rounds = tasks.map((task, round) =>
    [ours, peer].map((system) => {
      const done = ask(system, task);
      console.error(
        `Round ${round + 1}, ${system}: ${done.tokens} tokens in ${done.seconds.toFixed(1)} s`,
      );
      return done;
    }),
  );
  const systems = [ours, peer].map((system, index) => {
    const own = (figure: (done: Done) => number): number[] =>
      rounds.map((round) => figure(round[index]));
    return {
      system,
      version: rounds[0][index].version,
      seconds: spread(own(({ seconds }) => seconds)),
      tokens: own(({ tokens }) => tokens).reduce((sum, tokens) => sum + tokens),
      peakMegabytes: Math.round(median(own(({ peakMegabytes }) => peakMegabytes))),
    };
  });
  if (Math.abs(systems[1].tokens / systems[0].tokens - 1) > LARGEST_TOKEN_GAP)
    throw new Error(`${peer} decoded ${systems[1].tokens} tokens, and we ${systems[0].tokens}.`);
  return { lead: spread(rounds.map(([our, their]) => their.seconds / our.seconds)), systems };
}

import { InputError } from "../../errors.js";
import { VERSION } from "../../io/version.js";
import { lowerCaseTokens } from "../../text/words.js";
import { IBLEU_ALPHA } from "./bleu.js";
import { bootstrap, type Intervals, intervalsOf } from "./bootstrap.js";
import { Meteor } from "./meteor.js";
import { PROTOCOL_NAMES, PROTOCOLS, type ProtocolName } from "./protocols.js";
import { rowStatistics, type ScoredRow, type Scores, totalScores } from "./scores.js";

export interface ScoreOptions {
  /** How BLEU is computed. Default `chen2020`. */
  protocol?: ProtocolName;
  /** Whether to add bootstrap intervals. Default false. */
  intervals?: boolean;
  /** The bootstrap's seed. Default 0. */
  seed?: number;
}

export interface ScoreReport {
  /** Scores compare only where their signatures agree. */
  signature: string;
  rows: number;
  scores: Scores;
  intervals?: Intervals;
}

export interface ScoredCorpus {
  report: ScoreReport;
  /** The bootstrap's, or none without `intervals`. */
  samples: Scores[];
  /** Each row's scores, as a corpus of its own. */
  ofRows(): Scores[];
}

/** Scores a corpus. `extra` holds additional per-row scores, which are averaged too. */
export function scoreCorpus(
  rows: ScoredRow[],
  options: ScoreOptions,
  extra: Partial<Scores>[] = [],
): ScoredCorpus {
  const { protocol: name = "chen2020", intervals = false, seed = 0 } = options;
  if (!PROTOCOL_NAMES.includes(name))
    throw new InputError(`The protocol must be one of: ${PROTOCOL_NAMES.join(", ")}.`);
  if (rows.length === 0) throw new InputError("There are no rows to score.");
  const protocol = PROTOCOLS[name];
  const meteor = new Meteor();
  const drawn = (row: ScoredRow): boolean => (row.draws?.length ?? 0) > 1;
  const statistics = rows.map((row, index) => {
    if (row.references.length === 0) throw new InputError(`Row ${index + 1} has no reference.`);
    if (drawn(row) !== drawn(rows[0]))
      throw new InputError(`Row ${index + 1}: every row needs several draws, or none.`);
    const { means, ...counts } = rowStatistics(row, protocol);
    const aligned = meteor.score(lowerCaseTokens(row.output), row.references.map(lowerCaseTokens));
    return { ...counts, means: { ...means, meteor: aligned, ...extra[index] } };
  });
  const counts = new Set(rows.map(({ references }) => references.length));
  const references = counts.size === 1 ? [...counts][0] : "var";
  const samples = intervals ? bootstrap(statistics, protocol, seed) : [];
  const report = {
    signature:
      `otherwords:${VERSION}|${protocol.signature}|` + `refs:${references}|alpha:${IBLEU_ALPHA}`,
    rows: rows.length,
    scores: totalScores(statistics, protocol),
    ...(intervals && { intervals: intervalsOf(samples) }),
  };
  return { report, samples, ofRows: () => statistics.map((row) => totalScores([row], protocol)) };
}

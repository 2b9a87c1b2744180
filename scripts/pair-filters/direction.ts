import { stemmer } from "stemmer";
import { plainWords } from "../../src/text/words.js";

/** On each line, sets of words that exclude each other. */
export const CONTRASTS: string[][][] = `
  rise rose risen grow grew grown growth increase up gain climb raise jump surge soar improve higher | fall fell fallen drop decrease down decline shrink shrank sink sank reduce lower plunge cut worsen
  more most over above maximum greater | less least fewer under below minimum
  before earlier early prior ago last previous | after later late next following
  buy bought purchase | sell sold sale
  send sent give gave given | receive take took taken
  lend lent | borrow | give gave given return
  deposit | withdraw withdrew withdrawal
  win won victory succeed success pass | lose lost defeat fail failure
  find found | lose lost
  open unlock unblock | close shut lock block freeze
  start begin began begun resume continue | stop end finish quit pause halt cancel
  enable activate on | disable deactivate off
  add include insert attach install | remove delete exclude detach erase
  accept approve allow permit confirm agree | reject deny refuse decline forbid ban
  arrive arrival enter come came | depart departure leave left exit
  import upload inside | export download outside
  remember | forget forgot forgotten
  love like enjoy | hate dislike
  good better best great | bad worse worst terrible
  big bigger large larger huge | small smaller tiny
  cheap cheaper | expensive costly
  fast faster quick quickly | slow slower slowly
  hot warm | cold cool
  old older | new newer young younger
  easy simple | hard difficult
  long longer | short shorter
  true correct | false wrong
  safe | dangerous
  always | often usually | sometimes | rarely seldom
  all every everyone everything | few several
  left | right
  north | south | east | west
  morning | afternoon | evening night
  minute | hour hourly | day daily | week weekly | month monthly | quarter quarterly | year yearly annual
  man men boy father dad son brother husband | woman women girl mother mom daughter sister wife
  who whom | when | where | why
`
  .trim()
  .split("\n")
  .map((line) => line.split("|").map(plainWords));
const CONTRASTING_STEMS = CONTRASTS.map((poles) => poles.map((pole) => pole.map(stemmer)));

const REVERSING_PREFIX = /^(?:un|dis|de|non|in|im|ir|il|mis)(.{4,})$/;

/** Whether one text has a word, such as "unlock", of which the other has only the reverse. */
function reverses(first: Set<string>, second: Set<string>): boolean {
  return [...first].some((word) => {
    const base = REVERSING_PREFIX.exec(word)?.[1];
    return base !== undefined && !second.has(word) && second.has(base) && !first.has(base);
  });
}

/** Whether a fall has become a rise: the candidate takes a side of a contrast where the source took another. */
export function altersDirection(source: string, candidate: string): boolean {
  const [before, after] = [source, candidate].map((text) => new Set(plainWords(text).map(stemmer)));
  const contradicts = (poles: string[][]): boolean => {
    const [was, is] = [before, after].map((words) =>
      poles.map((pole) => pole.some((word) => words.has(word))),
    );
    return was.includes(true) && is.some((taken, pole) => taken && !was[pole]);
  };
  return CONTRASTING_STEMS.some(contradicts) || reverses(before, after) || reverses(after, before);
}

/** The chance that a positive scores above a negative, a tie counting half. */
export function areaUnderCurve(positives: number[], negatives: number[]): number {
  let wins = 0;
  for (const positive of positives)
    for (const negative of negatives) wins += (Math.sign(positive - negative) + 1) / 2;
  return wins / (positives.length * negatives.length);
}

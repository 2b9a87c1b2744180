export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** For JSON: to some decimal places, or to as many digits if the number would vanish in those. */
export function rounded(value: number, places: number = 3): number {
  return Number(Math.abs(value) < 0.1 ? value.toPrecision(places) : value.toFixed(places));
}

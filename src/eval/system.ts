/** What a system wrote for one source. */
export interface Output {
  output: string;
  /** All its draws, the first of which is the output unless a search chose another. */
  draws?: string[];
}

/** Anything that `evaluate` can score. */
export interface System {
  /** Its part of the signature. */
  signature: string;
  /** `offset` is the row of the first source. */
  write(sources: string[], offset: number): Promise<Output[]>;
  dispose?(): Promise<void>;
}

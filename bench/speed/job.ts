/** What every system is asked to do, in a fresh process. */
export interface Job {
  texts: string[];
  /** Sampled from the 20 likeliest tokens. 0 asks for one greedy output. */
  samples: number;
  /** In tokens. */
  longest: number;
  oneAtATime: boolean;
  threads: number;
  /** The system's own copy of the weights. */
  model: string;
}

export interface Done {
  /** Without loading and a warm-up, but with tokenising. */
  seconds: number;
  /** Decoded, end markers included. */
  tokens: number;
  peakMegabytes: number;
  /** The first for each text. */
  outputs: string[];
  version?: string;
  /** The share of the time inside each ONNX operator, where a profile was asked for. */
  operators?: Record<string, number>;
}

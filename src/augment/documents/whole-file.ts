import { InputError } from "../../errors.js";
import { type Decoding, linesIn } from "../../io/lines.js";

/** The parsers of YAML and JSON take many times a file's size in memory. */
const LARGEST_MEGABYTES = 10;

export interface WholeFile {
  mark: string;
  source: string;
  /** Of its first line. */
  ending: string;
}

/** Reads a whole file, with its byte-order mark split off. */
export async function readWhole(path: string, decoding: Decoding): Promise<WholeFile> {
  const whole = { mark: "", source: "", ending: "" };
  for await (const { mark, text, ending } of linesIn(path, decoding)) {
    whole.mark ||= mark;
    whole.ending ||= ending;
    whole.source += text + ending;
    if (whole.source.length > LARGEST_MEGABYTES * 1e6)
      throw new InputError(
        `${path} is past the limit of ${LARGEST_MEGABYTES} MB for its format. Split it.`,
      );
  }
  return { ...whole, ending: whole.ending || "\n" };
}

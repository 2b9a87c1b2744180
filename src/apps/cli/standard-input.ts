import { InputError } from "../../errors.js";
import { LONGEST_TEXT } from "../../paraphrase/options.js";

/** Streams the lines of stdin. Only a line feed ends one, so results align with `wc -l`. */
export async function* standardInput(): AsyncGenerator<string> {
  let number = 1;
  const checked = (line: string): string => {
    if (/[\uFFFD\0]/.test(line))
      throw new InputError(`Line ${number} of the input is not UTF-8 text; save it as UTF-8.`);
    if (line.length > LONGEST_TEXT)
      throw new InputError(
        `Line ${number} of the input is past the limit of ${LONGEST_TEXT} characters.`,
      );
    return line.replace(/^\uFEFF|\r$/g, "");
  };
  let rest = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      yield checked(line);
      number++;
    }
    // Check the unfinished line too, so that input with no line feed cannot exhaust memory.
    checked(rest);
  }
  if (rest !== "") yield checked(rest);
}

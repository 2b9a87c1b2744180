import { InputError } from "../../errors.js";
import { LONGEST_TEXT } from "../../paraphrase/options.js";

/** The lines of standard input as they come. Only a line feed ends one, so results stay aligned with `wc -l`. */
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
    // A line without end is refused before it fills the memory.
    checked(rest);
  }
  if (rest !== "") yield checked(rest);
}

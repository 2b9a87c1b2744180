import { type Command, Option } from "commander";
import { WIDEST_BEAM } from "../../generation/text-generator.js";
import { deviceOption, jobsOption, seedOption, wholeNumber } from "./terminal.js";

/** The options of every command that generates text. */
export function withSearchOptions(command: Command): Command {
  const beam = new Option(
    "--beam <n>",
    "the width of the beam (default: 5); implies --decoder beam",
  );
  return command
    .addOption(seedOption())
    .addOption(
      new Option("--decoder <name>", "how tokens are chosen").choices(["greedy", "beam", "sample"]),
    )
    .addOption(beam.argParser(wholeNumber(1, WIDEST_BEAM)).implies({ decoder: "beam" }))
    .addOption(deviceOption())
    .addOption(jobsOption());
}

#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { InputError, messageOf } from "../../errors.js";
import { VERSION } from "../../io/version.js";
import { assetsCommand } from "./assets.js";
import { augmentCommand } from "./augment.js";
import { compareCommand } from "./compare.js";
import { regroupCommand, splitCommand } from "./corpora.js";
import { evaluateCommand } from "./evaluate.js";
import { exportCommand, infoCommand } from "./models.js";
import { paraphraseCommand } from "./paraphrase.js";
import { playgroundCommand, serveCommand } from "./serve.js";
import { setupCommand } from "./setup.js";
import { tableCommand } from "./table.js";
import { notify } from "./terminal.js";
import { trainCommand } from "./train.js";

// EPIPE is not a failure: a reader such as `head` closed the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") notify(`otherwords: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

const program = new Command("otherwords")
  .description("Say it in other words, offline. Train and score paraphrase models.")
  .version(VERSION)
  .exitOverride()
  .addCommand(paraphraseCommand().exitOverride(), { isDefault: true });
// Each command imports its heavy modules lazily, so that paraphrasing starts fast.
for (const command of [
  compareCommand,
  augmentCommand,
  serveCommand,
  playgroundCommand,
  trainCommand,
  evaluateCommand,
  regroupCommand,
  splitCommand,
  tableCommand,
  exportCommand,
  assetsCommand,
  infoCommand,
  setupCommand,
]) {
  program.addCommand(command().exitOverride());
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    notify(`otherwords: ${messageOf(error).replace(/\s*\n\s*/g, " ")}`);
    if (process.env.OTHERWORDS_DEBUG) console.error(error);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}

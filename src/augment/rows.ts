import type { Backend } from "../paraphrase/backend.js";
import type { ParaphraseSettings, Request } from "../paraphrase/options.js";
import type { ParaphraseResult } from "../paraphrase/result.js";
import { AnnotatedText } from "./documents/annotations.js";
import type { Document, Example } from "./documents/document.js";
import type { FileIndex, NumberedBlock } from "./file-index.js";

const REPEATED_ROW = { reason: "repeated-row", message: "An earlier row has the same text." };

/** Paraphrases the rows of one file, and checks each result against the file's other rows. */
export class RowParaphraser {
  constructor(
    private readonly backend: Backend,
    private readonly document: Document,
    private readonly fileIndex: FileIndex,
    private readonly settings: ParaphraseSettings,
  ) {}

  /** A result for each block that is a row of a wanted intent. */
  async paraphrase(blocks: NumberedBlock[]): Promise<Map<NumberedBlock, ParaphraseResult>> {
    const { intents } = this.document;
    const results = new Map<NumberedBlock, ParaphraseResult>();
    const asked = blocks.flatMap((block) => {
      const { example, row } = block;
      if (
        !example ||
        row === undefined ||
        (intents.length > 0 && !intents.includes(example.label ?? ""))
      )
        return [];
      const shortfall = this.fileIndex.repeats(example, row)
        ? REPEATED_ROW
        : example.entities?.fault;
      if (!shortfall) return [{ block, ...this.ask(example) }];
      results.set(block, {
        source: example.text,
        paraphrases: [],
        shortfall,
        warnings: [],
      });
      return [];
    });
    const answers = await this.backend.run(asked.map(({ request }) => request));
    for (const [index, { block, read }] of asked.entries())
      results.set(block, read(answers[index]));
    return results;
  }

  private ask(example: Example): {
    request: Request;
    read(result: ParaphraseResult): ParaphraseResult;
  } {
    const { document, settings } = this;
    const annotated = document.kind === "rasa" ? new AnnotatedText(example.text) : undefined;
    const keep = [
      ...settings.keep,
      ...(example.keep ?? []),
      ...(annotated?.values ?? []),
      ...(example.entities?.values ?? []),
    ];
    const inFile = this.fileIndex.vetoFor(example);
    const veto: Request["veto"] = (text) => example.entities?.faultIn(text) ?? inFile(text);
    return {
      request: {
        text: annotated?.text ?? example.text,
        settings: { ...settings, keep },
        wrapped: document.kind === "markdown",
        veto,
        guard: example.guard,
      },
      read(result) {
        // The pipeline skips the veto for raw or multi-sentence texts, so apply it again.
        const vetoes = result.paraphrases.map(({ text }) => veto(text));
        const paraphrases = result.paraphrases
          .filter((_, index) => !vetoes[index])
          .map((paraphrase) => ({
            ...paraphrase,
            text: annotated?.annotate(paraphrase.text) ?? paraphrase.text,
          }));
        return {
          ...result,
          paraphrases,
          shortfall: result.shortfall ?? vetoes.find(Boolean) ?? null,
        };
      },
    };
  }
}

import { z } from "zod";
import { VERSION } from "../../io/version.js";
import { LONGEST_TEXT, pairSchema, paraphraseSettings } from "../../paraphrase/options.js";
import type { Comparison, ParaphraseResult } from "../../paraphrase/result.js";

export const LARGEST_BODY_BYTES = 1_000_000;
const TEXTS_PER_REQUEST = 256;

export const requestBody = paraphraseSettings.extend({
  texts: z.array(z.string().max(LONGEST_TEXT)).max(TEXTS_PER_REQUEST),
});

export const compareBody = paraphraseSettings
  .pick({ keep: true })
  .extend({ pairs: z.array(pairSchema).max(TEXTS_PER_REQUEST) });

const notice = z.object({ reason: z.string(), message: z.string() });
const scores = { meaning: z.number().nullable(), fluency: z.number().nullable() };
const paraphrase = z.object({ text: z.string(), ...scores, change: z.number() });
const comparison: z.ZodType<Comparison> = pairSchema.extend({
  accepted: z.boolean(),
  ...scores,
  change: z.number().nullable(),
  reasons: z.array(notice),
});
const result: z.ZodType<ParaphraseResult> = z.object({
  source: z.string(),
  paraphrases: z.array(paraphrase),
  shortfall: notice.nullable(),
  warnings: z.array(notice),
  rejected: z.array(paraphrase.extend(notice.shape)).optional(),
});

function json(description: string, schema: z.ZodType): object {
  return {
    description,
    content: { "application/json": { schema: z.toJSONSchema(schema, { io: "input" }) } },
  };
}

export function openApiDocument(guarded: boolean): object {
  const failure = (description: string): object => json(description, z.object({ error: notice }));
  const health = z.object({ status: z.literal("ok"), queued: z.int() });
  const post = (
    operationId: string,
    summary: string,
    body: z.ZodType,
    item: z.ZodType,
  ): object => ({
    post: {
      operationId,
      summary,
      security: guarded ? [{ token: [] }] : [],
      requestBody: { required: true, ...json("The inputs, and any options", body) },
      responses: {
        200: json("A result for each input, in order", z.object({ results: z.array(item) })),
        400: failure("The body is not JSON, or does not fit the schema"),
        401: failure("The token is missing or wrong"),
        403: failure("The Host or the Origin is not allowed"),
        413: failure(`The body has more than ${LARGEST_BODY_BYTES} bytes`),
        500: failure("Generation failed"),
        503: failure("The queue is full"),
      },
    },
  });
  return {
    openapi: "3.1.0",
    info: { title: "otherwords", version: VERSION },
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    paths: {
      "/v1/paraphrase": post("paraphrase", "Says each text in other words", requestBody, result),
      "/v1/compare": post(
        "compare",
        "Checks each target against its source",
        compareBody,
        comparison,
      ),
      "/health": {
        get: {
          operationId: "health",
          summary: "Answers while the server runs",
          responses: { 200: json("With the number of texts that wait or are worked on", health) },
        },
      },
    },
  };
}

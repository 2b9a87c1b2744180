import { z } from "zod";

/** A wrong call or bad input: something that the caller can mend. The command exits with 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** Receives notices, a line each. */
export type Notify = (message: string) => void;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The schema of an option that is a function. */
export function callback<Callback>(): z.ZodCustom<Callback> {
  return z.custom<Callback>((value) => typeof value === "function", "expected a function");
}

/** Validates a value, and reports every issue in one line that starts with `subject`. */
export function parseStrictly<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => {
    if (issue.code === "unrecognized_keys") {
      const keys = issue.keys.map((key) => `"${[...issue.path, key].join(".")}"`);
      return `unknown setting ${keys.join(", ")}`;
    }
    return issue.path.length > 0 ? `${issue.path.join(".")}: ${issue.message}` : issue.message;
  });
  throw new InputError(`${subject}: ${faults.join("; ")}`);
}

import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { secureHeaders } from "hono/secure-headers";
import { timingSafeEqual } from "hono/utils/buffer";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { InputError, messageOf, type Notify, parseStrictly } from "../../errors.js";
import { BUNDLED_MODEL, readManifest } from "../../io/folder.js";
import { checkControls } from "../../paraphrase/options.js";
import { compareBody, LARGEST_BODY_BYTES, openApiDocument, requestBody } from "./openapi.js";
import { Allowed, isLoopback } from "./origins.js";
import { type Folders, playgroundFiles } from "./playground.js";
import { type Queue, QueueFull } from "./queue.js";

export interface AppOptions extends Folders {
  /** The address that it listens on. */
  host: string;
  /** Host names and origins that may reach it besides its own. */
  allow?: string[];
  token?: string;
  notify: Notify;
}

function failure(
  context: Context,
  status: ContentfulStatusCode,
  reason: string,
  message: string,
): Response {
  return context.json({ error: { reason, message } }, status);
}

function bearer(token: string): MiddlewareHandler {
  return async (context, next) => {
    const given = /^Bearer +(.+)$/i.exec(context.req.header("authorization") ?? "")?.[1] ?? "";
    if (await timingSafeEqual(token, given)) return next();
    context.header("WWW-Authenticate", "Bearer");
    return failure(
      context,
      401,
      "unauthorised",
      "Send the server's token as: Authorization: Bearer TOKEN",
    );
  };
}

function strangersRefused(allowed: Allowed): MiddlewareHandler {
  return async (context, next) => {
    const { req } = context;
    const stranger = allowed.strangerIn(req.header("host") ?? "", req.header("origin"));
    if (stranger === undefined) return next();
    const message = `${stranger} may not use this server. To let it, start the server with --allow.`;
    return failure(context, 403, "forbidden", message);
  };
}

async function bodyOf({ req }: Context): Promise<unknown> {
  const bytes = await req.arrayBuffer();
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw new InputError("The body is not valid JSON in UTF-8.");
  }
}

export async function createApp(
  queue: Queue,
  { model, judge, host, allow = [], token, notify }: AppOptions,
): Promise<Hono> {
  const manifest = await readManifest(model);
  const app = new Hono().use(secureHeaders({ strictTransportSecurity: false }));
  const allowed = new Allowed(allow);
  if (isLoopback(host)) app.use(strangersRefused(allowed));
  if (allow.length > 0)
    app.use("/v1/*", cors({ origin: (origin) => (allowed.hasOrigin(origin) ? origin : null) }));
  if (token) app.use("/v1/*", bearer(token));
  // The playground downloads the model files, so a user's own model needs the token too.
  if (token && model !== BUNDLED_MODEL) app.use("/model/*", bearer(token));
  if (token && judge !== undefined) app.use("/judge/*", bearer(token));

  const limit = bodyLimit({
    maxSize: LARGEST_BODY_BYTES,
    onError(context) {
      // The rest of the body stays unread, so the connection can carry no further request.
      context.header("Connection", "close");
      return failure(
        context,
        413,
        "too-large",
        `The limit of a body is ${LARGEST_BODY_BYTES} bytes.`,
      );
    },
  });
  app.post("/v1/paraphrase", limit, async (context) => {
    const { texts, ...settings } = parseStrictly(
      requestBody,
      await bodyOf(context),
      "Wrong request",
    );
    checkControls(settings, manifest);
    const tasks = texts.map((text) => ({ text, settings }));
    return context.json({ results: await queue.submit(tasks, context.req.raw.signal) });
  });
  app.post("/v1/compare", limit, async (context) => {
    const { pairs, keep } = parseStrictly(compareBody, await bodyOf(context), "Wrong request");
    const tasks = pairs.map((pair) => ({ ...pair, keep }));
    return context.json({ results: await queue.submit(tasks, context.req.raw.signal) });
  });
  app.all("/v1/:route{paraphrase|compare}", (context) => {
    context.header("Allow", "POST");
    return failure(context, 405, "wrong-method", "Use POST.");
  });
  app.get("/health", (context) => context.json({ status: "ok", queued: queue.size }));
  const openApi = openApiDocument(Boolean(token));
  app.get("/openapi.json", (context) => context.json(openApi));
  for (const [route, path] of await playgroundFiles({ model, judge }))
    app.get(route === "index.html" ? "/" : `/${route}`, serveStatic({ path }));

  app.notFound((context) =>
    failure(context, 404, "not-found", "There is no such route. See /openapi.json."),
  );
  return app.onError((error, context) => {
    if (error instanceof InputError) return failure(context, 400, "bad-request", error.message);
    if (error instanceof QueueFull) {
      context.header("Retry-After", "1");
      return failure(context, 503, "queue-full", "The queue is full. Try again shortly.");
    }
    if (!context.req.raw.signal.aborted) notify(`A request failed: ${messageOf(error)}`);
    return failure(context, 500, "failed", "Generation failed. The server's log has the cause.");
  });
}

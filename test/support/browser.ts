import { once } from "node:events";
import { existsSync } from "node:fs";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";

const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
export const lacksBrowser = !existsSync(CHROMIUM);

/** A page that lasts as long as the test. */
export async function newPage(options = {}) {
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  onTestFinished(() => browser.close());
  const page = await (await browser.newContext(options)).newPage();
  page.setDefaultTimeout(120_000);
  return page;
}

/** A static host on loopback, with the paths that it has been asked for and those that it fails on. */
export async function host(root) {
  const asked = [];
  const failing = new Set();
  const app = new Hono()
    .use((context, next) => (failing.has(context.req.path) ? context.text("", 503) : next()))
    .use(({ req }, next) => asked.push(req.path) && next())
    .use(serveStatic({ root }));
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 });
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  await once(server, "listening");
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, asked, failing, close };
}

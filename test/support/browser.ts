import { once } from "node:events";
import { existsSync } from "node:fs";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { chromium, firefox } from "playwright-core";
import { onTestFinished } from "vitest";

const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
/** The path of a stock Firefox to test in. From 1.65 Playwright sends a command that ESR 153 lacks. */
const { FIREFOX } = process.env;
export const lacksBrowser = !existsSync(FIREFOX ?? CHROMIUM);

/** A page that lasts as long as the test. */
export async function newPage(options = {}) {
  const browser = FIREFOX
    ? await firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX })
    : await chromium.launch({ executablePath: CHROMIUM });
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

// How long the playground takes to load, and to give its first results. It also takes the README's screenshot.
import { chromium } from "playwright-core";
import { serve } from "../src/apps/server/serve.js";
import { BUNDLED_MODEL } from "../src/io/folder.js";
import { packagePath } from "../src/io/paths.js";
import { keep, median, requireArguments } from "./measure.js";

const VISITS = 3;
const LETTER = `Hi Anika,

I need to buy a new phone before the trip. Can you book me a flight from Oslo to Lima? The meeting starts on Monday.

Thanks,
Ravi`;

const [executablePath] = requireArguments("CHROMIUM");
const place = { host: "127.0.0.1", port: 0 };
const server = await serve({
  ...place,
  model: BUNDLED_MODEL,
  device: "cpu",
  queue: 1,
  notify: console.error,
});
const browser = await chromium.launch({ executablePath });
const visits = [];
for (let visit = 0; visit < VISITS; visit++) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 680 } });
  const start = performance.now();
  await page.goto(server.url);
  await page.getByLabel("Your text").fill("");
  await page.getByText("Paste or type some text to begin.").waitFor();
  const ready = performance.now();
  let requests = 0;
  page.context().on("request", () => requests++);
  await page.getByLabel("Your text").fill(LETTER);
  await page.getByLabel("Your text").blur();
  await page.locator('#results[aria-busy="false"] li').first().waitFor();
  visits.push({
    load: (ready - start) / 1000,
    results: (performance.now() - ready) / 1000,
    requests,
  });
  await page.screenshot({ path: packagePath("docs/playground.png") });
  await page.close();
}
await browser.close();
await server.close();
await keep("bench/page", {
  loadSeconds: median(visits.map(({ load }) => load)),
  firstResultsSeconds: median(visits.map(({ results }) => results)),
  requestsOnceLoaded: Math.max(...visits.map(({ requests }) => requests)),
});

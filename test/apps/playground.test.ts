import { describe, expect, onTestFinished, test } from "vitest";
import { host, lacksBrowser, newPage } from "../support/browser.js";
import { otherwords, workspace } from "../support/files.js";
import { startServer } from "../support/server.js";

const { path } = workspace();

async function opened(url, options) {
  const page = await newPage(options);
  await page.goto(url);
  await page.getByText("Ready.").waitFor();
  return page;
}

async function resultsOn(page) {
  await page.locator('#results[aria-busy="false"]').waitFor({ state: "attached" });
  return page.locator("#results p:first-child").allTextContents();
}

describe.skipIf(lacksBrowser)("the playground", () => {
  test("works by keyboard from a folder of a static host, with no network once loaded", async () => {
    expect(otherwords(["playground", "--out", path("site/try")]).status).toBe(0);
    const { url, asked } = await host(path("site"));
    const page = await opened(`${url}/try/`, {
      permissions: ["clipboard-read", "clipboard-write"],
    });
    asked.length = 0;

    await page.getByLabel("Your text").fill("I need to buy a new phone.");
    await page.keyboard.press("Enter");
    expect(await resultsOn(page)).toHaveLength(3);
    expect(await page.locator("#results mark").count()).toBeGreaterThan(0);

    for (const key of ["Tab", "ArrowRight", "Space"]) await page.keyboard.press(key);
    expect(await page.getByRole("button", { pressed: true }).textContent()).toBe("need");
    const frozen = await resultsOn(page);
    expect(frozen.length).toBeGreaterThan(0);
    for (const text of frozen) expect(text).toMatch(/\bneed\b/);

    await page.getByRole("button", { name: /^Copy/ }).first().press("Enter");
    await page.getByText("Copied.").waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(frozen[0]);
    expect(asked).toEqual([]);
  });

  test("is offered by the server, fits a phone, and shows markup as text", async () => {
    const server = await startServer();
    onTestFinished(server.stop);
    const page = await opened(server.url, { viewport: { width: 340, height: 700 } });
    await page
      .getByLabel("Your text")
      .fill("You have to press <b>Save</b> before you leave the page.");
    await page.getByRole("button", { name: "Paraphrase" }).click();
    expect((await resultsOn(page))[0]).toContain("<b>Save</b>");
    expect(await page.locator("main b").count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
  });
});

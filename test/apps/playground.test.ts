import { describe, expect, onTestFinished, test } from "vitest";
import { host, lacksBrowser, newPage } from "../support/browser.js";
import { otherwords, workspace } from "../support/files.js";
import { startServer } from "../support/server.js";

const { path } = workspace();
const FIRST = "I need to buy a new phone.";
const LETTER = `Hi Anika,

${FIRST} The old one broke on Monday. It was not insured. Can you help me?

1. Choose a model.
2. Send me the price.

I can pay this week. The shop closes at six.

Thanks,
Ravi`;

const button = (page, name) => page.getByRole("button", { name, exact: true });

async function alternativesOn(page) {
  await page.locator('#results[aria-busy="false"]').waitFor({ state: "attached" });
  return page.locator(".alternative").allTextContents();
}

async function type(page, text) {
  await page.getByLabel("Your text").fill(text);
  await page.keyboard.press("Tab");
}

describe.skipIf(lacksBrowser)("the playground", () => {
  test("rewords, edits, reloads offline and copies a letter, from a static host", async () => {
    expect(otherwords(["playground", "--out", path("site/try")]).status).toBe(0);
    const { url, failing, close } = await host(path("site"));
    const page = await newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    const area = page.getByLabel("Your text");
    failing.add("/try/judge/weights.safetensors");
    await page.goto(`${url}/try/`);
    await type(page, LETTER);
    await page.getByText("The download did not finish.").waitFor();
    failing.clear();
    await button(page, "Try the download again").press("Enter");

    const first = await alternativesOn(page);
    expect(await page.locator("#place").textContent()).toBe("Sentence 1 of 8");
    expect(await page.locator(".alternative mark").count()).toBeGreaterThan(0);
    await page.locator(".alternative").first().press("Enter");
    const reworded = LETTER.replace(FIRST, first[0]);
    expect(await area.inputValue()).toBe(reworded);
    await page.keyboard.press("Control+z");
    expect(await area.inputValue()).toBe(LETTER);
    await button(page, "Redo").press("Enter");

    await button(page, "Try others").press("Enter");
    const others = await alternativesOn(page);
    if (await page.getByText("no more alternatives").isVisible()) expect(others).toEqual(first);
    else expect(others.filter((text) => first.includes(text))).toEqual([]);
    await button(page, "Stop").press("Enter");
    expect(await button(page, "Stop").getAttribute("aria-disabled")).toBe("true");

    const edited = reworded.replace("was not insured", "was insured");
    await type(page, edited);
    await page.getByText("Your edit of sentence 3 may have changed its meaning").waitFor();

    await page.evaluate(() => navigator.serviceWorker.ready);
    close();
    await page.reload();
    expect(await area.inputValue()).toBe(edited);
    await button(page, "Put it back").press("Enter");
    await button(page, "Copy text").press("Enter");
    await button(page, "Copied").waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(reworded);
  });

  test("is offered by the server, fits a phone, shows markup as text, and cuts nothing", async () => {
    const server = await startServer();
    onTestFinished(server.stop);
    const page = await newPage({ viewport: { width: 340, height: 700 } });
    await page.goto(server.url);
    const text = "You have to press <b>Save</b> before you leave the page.";
    await type(page, text);
    await button(page, "leave").press("Space");
    const found = await alternativesOn(page);
    expect(found.length).toBeGreaterThan(0);
    for (const one of found) expect(one).toMatch(/<b>Save<\/b>.*leave|leave.*<b>Save<\/b>/);
    expect(await page.locator("main b").count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
      340,
    );

    const plain = "I can't come to the meeting, so tell them I'm sorry.";
    await type(page, plain);
    const usual = await alternativesOn(page);
    await page.locator("#style").selectOption("formal");
    const formal = await alternativesOn(page);
    expect(formal.length).toBeGreaterThan(0);
    expect(formal).not.toEqual(usual);
    await type(page, text);

    const long = "Word. ".repeat(20_000);
    const file = { name: "long.txt", mimeType: "text/plain", buffer: Buffer.from(long) };
    for (const add of [() => page.locator("#file").setInputFiles(file), () => type(page, long)]) {
      await add();
      await page.getByText("more than 100,000 characters").waitFor();
      expect(await page.getByLabel("Your text").inputValue()).toBe(text);
    }
  });
});

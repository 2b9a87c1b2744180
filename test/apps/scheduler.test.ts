import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { Allowed } from "../../src/apps/server/origins.js";
import { Scheduler } from "../../src/apps/server/scheduler.js";

function stepsOn(scheduler, log, name, count, { signal, pause = 0, afterFirst = () => {} } = {}) {
  const work = async () => {
    for (let step = 0; step < count; step++) {
      await scheduler.step(async () => log.push(name) && pause && setTimeout(pause));
      if (step === 0) afterFirst();
    }
  };
  return scheduler.call(work, signal);
}

test("a short call overtakes a long one that is under way", async () => {
  const [scheduler, log] = [new Scheduler(), []];
  const afterFirst = () => stepsOn(scheduler, log, "short", 3);
  await stepsOn(scheduler, log, "long", 2, { pause: 200, afterFirst });
  expect(log).toEqual(["long", "short", "short", "short", "long"]);
});

test("an aborted call takes no further step", async () => {
  const [scheduler, log, stop] = [new Scheduler(), [], new AbortController()];
  const left = stepsOn(scheduler, log, "left", 9, {
    signal: stop.signal,
    afterFirst: () => stop.abort(),
  });
  await expect(left).rejects.toThrow(/abort/i);
  await stepsOn(scheduler, log, "next", 1);
  expect(log).toEqual(["left", "next"]);
});

test.each([
  ["localhost:8080", undefined, undefined],
  ["[::1]:8080", "http://[::1]:8080", undefined],
  ["localhost:8080", "https://app.example", undefined],
  ["proxy.example", "https://proxy.example", undefined],
  ["rebound.example:8080", "http://rebound.example:8080", "rebound.example:8080"],
  ["127.0.0.1.rebound.example", undefined, "127.0.0.1.rebound.example"],
  ["localhost:8080", "http://localhost:3000", "http://localhost:3000"],
  ["localhost:8080", "http://app.example", "http://app.example"],
  ["localhost:8080", "null", "null"],
])("the stranger in Host %s and Origin %s is %s", (host, origin, stranger) => {
  const allowed = new Allowed(["https://app.example", "proxy.example"]);
  expect(allowed.strangerIn(host, origin)).toBe(stranger);
});

test("a call whose work is with the pool does not hold up the others", async () => {
  const scheduler = new Scheduler();
  let finish = (_?) => {};
  const pooled = new Promise((resolve) => {
    finish = resolve;
  });
  const bulk = scheduler.call(async () => {
    await scheduler.aside(() => pooled);
    return scheduler.step(async () => "bulk");
  });
  expect(await scheduler.call(() => scheduler.step(async () => "short"))).toBe("short");
  finish();
  expect(await bulk).toBe("bulk");
});

// A service worker that keeps the page's own files, so that it opens offline. Downloads keeps the models.
interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const CACHE = "otherwords page";
const FILES = ["./", "page.js", "page.css", "worker.js"].map(
  (file) => new URL(file, location.href).href,
);

async function networkFirst(url: string): Promise<Response> {
  const cache = await caches.open(CACHE);
  try {
    const response = await fetch(url, { cache: "no-cache" });
    if (!response.ok) return (await cache.match(url)) ?? response;
    await cache.put(url, response.clone()).catch(() => {});
    return response;
  } catch {
    return (await cache.match(url)) ?? Response.error();
  }
}

addEventListener("install", (event) => {
  (event as WorkerEvent).waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES)));
});

addEventListener("fetch", (event) => {
  const fetching = event as WorkerEvent;
  const url = fetching.request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  if (FILES.includes(url)) fetching.respondWith(networkFirst(url));
});

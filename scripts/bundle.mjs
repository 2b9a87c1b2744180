// The second half of the build, after the compiler: the page and the web worker.
import { appendFileSync, copyFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { noticesFor } from "./notices.js";

const { metafile } = await build({
  // The worker is one file without imports, so that any bundler can take it as it is.
  entryPoints: [
    { in: "src/apps/browser/worker.ts", out: "worker" },
    { in: "web/page.ts", out: "page" },
    { in: "web/offline.ts", out: "offline" },
    { in: "web/page.css", out: "page" },
    { in: "web/index.html", out: "index" },
  ],
  loader: { ".html": "copy" },
  outdir: "dist/web",
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "es2022",
});
const notices = noticesFor(Object.keys(metafile.inputs));
writeFileSync("dist/web/NOTICES.txt", `${notices}\n`);
// A user's bundler copies the worker alone, so it carries them too.
appendFileSync("dist/web/worker.js", `/*!\n${notices.replaceAll("*/", "* /")}\n*/\n`);
copyFileSync(
  createRequire(import.meta.url).resolve("onnxruntime-web/ort-wasm-simd-threaded.wasm"),
  "dist/web/runtime.wasm",
);

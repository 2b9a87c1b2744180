// The second half of the build, after the compiler: the page and the web worker.
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";

await build({
  // The worker is one file without imports, so that any bundler can take it as it is.
  entryPoints: [
    { in: "src/apps/browser/worker.ts", out: "worker" },
    { in: "web/page.ts", out: "page" },
    { in: "web/page.css", out: "page" },
    { in: "web/index.html", out: "index" },
  ],
  loader: { ".html": "copy" },
  outdir: "dist/web",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
copyFileSync(
  createRequire(import.meta.url).resolve("onnxruntime-web/ort-wasm-simd-threaded.wasm"),
  "dist/web/runtime.wasm",
);

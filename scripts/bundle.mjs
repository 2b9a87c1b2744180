// The second half of the build, after the compiler: the page, the web worker, and the entry for CommonJS.
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";

await build({
  // The worker is one file without imports, so that any bundler can take it as it is.
  entryPoints: [
    { in: "src/browser/worker.ts", out: "worker" },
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

// Jest can load ES modules neither by require nor by import(), so those that we depend on are bundled in.
await build({
  entryPoints: ["src/index.ts"],
  outfile: "dist/commonjs/index.cjs",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["onnxruntime-node", "onnxruntime-web"],
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: '"use strict"; const importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
});

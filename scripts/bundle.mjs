// The second half of the build, after the compiler has written the types. A library that is not
// among the dependencies is bundled, so that a user installs only the code of it that runs.
import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { noticesFor } from "./notices.js";

const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const external = Object.keys({ ...dependencies, ...optionalDependencies });
const inSource = (...names) => names.map((name) => `src/${name}.ts`);

/** Gives the paths of the files that went into the bundle. */
async function bundle(options) {
  const shared = { bundle: true, metafile: true, format: "esm", target: "es2022" };
  const { metafile } = await build({ ...shared, ...options });
  return Object.keys(metafile.inputs);
}

const node = await bundle({
  entryPoints: inSource(
    "index",
    "apps/augment",
    "apps/cli/main",
    "apps/postinstall",
    "apps/server/worker",
    "apps/train",
    "eval/metrics/index",
    "io/pool-worker",
  ),
  platform: "node",
  // The UMD build of jsonc-parser hides its imports from a bundler.
  mainFields: ["module", "main"],
  outdir: "dist",
  splitting: true,
  // As deep as src/io/paths.ts, which finds the package from its own place.
  chunkNames: "chunks/[name]-[hash]",
  external,
  // For the CommonJS libraries.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
});
await build({ entryPoints: ["src/index.cts"], outfile: "dist/index.cjs", format: "cjs" });

/** ONNX Runtime names its binary too. Under one name, a user's bundler copies it once. */
const oneBinary = {
  name: "one-binary",
  setup: (builder) =>
    builder.onLoad({ filter: /ort\.wasm\.bundle/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll(
        'new URL("ort-wasm-simd-threaded.wasm"',
        'new URL("../../web/runtime.wasm"',
      ),
    })),
};
const library = await bundle({
  entryPoints: inSource("apps/browser/index", "apps/browser/client"),
  outdir: "dist/apps/browser",
  splitting: true,
  plugins: [oneBinary],
});

const web = await bundle({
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
  minify: true,
});
const notices = noticesFor(web);
writeFileSync("dist/web/NOTICES.txt", `${notices}\n`);
// A user's bundler copies the worker alone, so it carries them too.
appendFileSync("dist/web/worker.js", `/*!\n${notices.replaceAll("*/", "* /")}\n*/\n`);
writeFileSync("dist/NOTICES.txt", `${noticesFor([...node, ...library, ...web])}\n`);

const { resolve } = createRequire(import.meta.url);
copyFileSync(resolve("onnxruntime-web/ort-wasm-simd-threaded.wasm"), "dist/web/runtime.wasm");
copyFileSync(resolve("onnxruntime-web/ort-wasm-simd-threaded.mjs"), "dist/runtime.mjs");

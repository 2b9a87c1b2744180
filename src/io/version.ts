import { readFileSync } from "node:fs";
import { packagePath } from "./paths.js";

export const PACKAGE: { version: string; peerDependencies: Record<string, string> } = JSON.parse(
  readFileSync(packagePath("package.json"), "utf8"),
);
export const VERSION = PACKAGE.version;

// The entry for `require`. Jest's sandbox cannot require ES modules, so use Node's loader.
const outer: NodeJS.Process = require("node:vm").runInThisContext("process");

export = outer.getBuiltinModule("node:module").createRequire(__filename)("./index.js");

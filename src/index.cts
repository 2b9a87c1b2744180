// The entry for `require`. Jest's sandbox cannot require an ES module, so this reaches past it to Node's own loader.
const outer: NodeJS.Process = require("node:vm").runInThisContext("process");

export = outer.getBuiltinModule("node:module").createRequire(__filename)("./index.js");

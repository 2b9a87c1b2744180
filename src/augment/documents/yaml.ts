import { isMap, LineCounter, parseDocument } from "yaml";
import { faultAt } from "../../io/lines.js";
import { type Document, NoExamples, type ReadOptions } from "./document.js";
import { rasaDocument } from "./rasa.js";
import { readWhole } from "./whole-file.js";
import { yamlRowsDocument } from "./yaml-rows.js";
import { YamlSource } from "./yaml-source.js";

/** Rasa NLU data, or else a list of rows such as promptfoo's tests. */
export async function openYaml(path: string, options: ReadOptions): Promise<Document> {
  const whole = await readWhole(path, options);
  const lines = new LineCounter();
  const settings = { lineCounter: lines, prettyErrors: false, schema: "failsafe" };
  const yaml = parseDocument(whole.source, settings);
  const [error] = yaml.errors;
  if (error) {
    const { line } = lines.linePos(error.pos[0]);
    const fault = faultAt(path, line, `it is not valid YAML: ${error.message}`);
    throw /^\s*(nlu|tests)\s*:/m.test(whole.source) ? fault : new NoExamples(fault.message);
  }
  const file = new YamlSource(path, whole, yaml, lines);
  const isRasa = isMap(yaml.contents) && yaml.has("nlu");
  return (isRasa ? rasaDocument : yamlRowsDocument)(file, options);
}

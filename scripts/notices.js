// The licence notices of the models, and of the libraries that a bundle holds.
import { existsSync, readdirSync, readFileSync } from "node:fs";

const RULE = `\n\n${"-".repeat(80)}\n\n`;
const read = (path) => readFileSync(path, "utf8").trim();

function modelNotice(folder) {
  const { data } = JSON.parse(read(`${folder}/manifest.json`)).training;
  const credits = data.map(({ name, licence }) => `- ${name}: ${licence}`).join("\n");
  return `The model in ${folder}/ is a modified work, trained from:\n${credits}`;
}

/** A package that ships no text of its licence is credited by its manifest. */
function libraryNotice(folder) {
  const { name, version, license, author, repository } = JSON.parse(read(`${folder}/package.json`));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying|copyright)/i.test(file))
    .map((file) => read(`${folder}/${file}`));
  const kept = `licences/${name}.txt`;
  if (existsSync(kept)) texts.push(read(kept));
  const origin = [author?.name ?? author, repository?.url ?? repository].filter(Boolean).join(", ");
  return [`${name} ${version} (${license}), ${origin}`, ...texts].join("\n\n");
}

/** `inputs` are the paths of a bundle's source files. */
export function noticesFor(inputs) {
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [
    `otherwords\n\n${read("LICENSE")}`,
    ...["model", "judge", "large"].map(modelNotice),
    ...[...new Set(folders)].sort().map(libraryNotice),
    read("licences/Apache-2.0.txt"),
  ].join(RULE);
}

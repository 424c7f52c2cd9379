// Writes the bundle to the folder given, or to dist/, which is committed so that installing the grader needs no Node.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "dist";
const { metafile } = await build({
  entryPoints: { app: "src/main.ts" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  outdir,
  metafile: true,
  banner: { js: "// Built by build.mjs. The licences of what it bundles are in LICENSES.txt." },
});
await build({ entryPoints: { app: "styles/main.css" }, bundle: true, minify: true, outdir });

const folders = Object.keys(metafile.inputs).map((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
const licences = [...new Set(folders.filter(Boolean))].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.replace("node_modules/", "")}\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
});
writeFileSync(`${outdir}/LICENSES.txt`, licences.join("\n----\n\n"));

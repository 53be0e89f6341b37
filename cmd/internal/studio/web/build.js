// Bundles src into dist, with the licences of the packages that went into it.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile, outputFiles } = await build({
  entryPoints: { studio: "src/main.tsx" },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  metafile: true,
  write: false,
});

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} has no licence file`);
  return `==== ${name} ${version} (${license}) ====\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
}

const packages = Object.keys(metafile.inputs).flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
// Dagre ships with graphlib already inside it.
const notices = [...new Set([...packages, "node_modules/@dagrejs/graphlib"])].sort().map(notice);

for (const stale of readdirSync("dist")) rmSync(`dist/${stale}`);
for (const { path, contents } of outputFiles) writeFileSync(path, contents);
for (const name of ["index.html", "icon.svg"]) copyFileSync(`src/${name}`, `dist/${name}`);
writeFileSync("dist/licenses.txt", `The Studio's page includes these works.\n\n${notices.join("\n")}`);

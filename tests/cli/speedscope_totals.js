// usage: node speedscope_totals.js SPEEDSCOPE-PACKAGE FILE
//
// Prints what speedscope's own importer makes of FILE. The package holds only the bundled
// application, so that is run up to the point where it has its importers, with a page that does nothing.
const fs = require("fs");
const path = require("path");

const release = path.join(process.argv[2], "dist", "release");
const bundle = fs.readFileSync(path.join(release, fs.readdirSync(release).find((name) => /^speedscope-.*\.js$/.test(name))), "utf8");
const importers = /(\w+),\{importFromFileSystemDirectoryEntry:/.exec(bundle)[1];
const load = new RegExp(`var \\w+=Promise\\.resolve\\(\\)\\.then\\(\\(\\)=>(\\(\\w+\\(\\),${importers}\\))\\)`).exec(bundle);
const nothing = new Proxy(function () {}, {
  get: (target, key) => (key === Symbol.toPrimitive ? () => "" : nothing),
  apply: () => nothing,
  construct: () => nothing,
});
const print = console.log;
let importer;

console.log = console.warn;
new Function("window", "document", "navigator", "matchMedia", "keep", `${bundle.slice(0, load.index)};keep(${load[1]})})()`)(
  nothing, nothing, nothing, nothing, (module) => (importer = module));

importer.importProfileGroupFromText(path.basename(process.argv[3]), fs.readFileSync(process.argv[3], "utf8")).then((group) => {
  const result = { total: 0, self: {}, inclusive: {} };

  for (const profile of group.profiles) {
    result.unit = profile.getWeightUnit();
    result.total += profile.getTotalNonIdleWeight();
    profile.forEachFrame((frame) => {
      result.self[frame.name] = (result.self[frame.name] ?? 0) + frame.getSelfWeight();
      result.inclusive[frame.name] = (result.inclusive[frame.name] ?? 0) + frame.getTotalWeight();
    });
  }
  print(JSON.stringify(result));
});

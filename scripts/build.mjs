// Bundles the product into dist/. `node scripts/build.mjs cli headless` builds just those targets.
import { chmodSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { root } from './lib/run.mjs';

const dist = join(root, 'dist');
const common = { configFile: false, publicDir: false, logLevel: 'warn' };

// Under any other NODE_ENV, such as a test runner's, Vite would bundle React's development build.
process.env.NODE_ENV = 'production';

// CommonJS, because Node starts it faster than ESM and a sandboxed preload can be nothing else.
function bundleForNode(name, entry, output = {}) {
  // The targets share dist/, so each clears only its own chunks.
  rmSync(join(dist, name), { recursive: true, force: true });
  return build({
    ...common,
    root,
    ssr: { noExternal: true, external: ['electron'] },
    build: {
      ssr: true,
      target: 'node20',
      outDir: dist,
      emptyOutDir: false,
      license: { fileName: `licenses/${name}.md` },
      rolldownOptions: {
        input: { [name]: entry },
        output: {
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: `${name}/[name].cjs`,
          ...output,
        },
      },
    },
  });
}

const targets = {
  async cli() {
    // Each command compiles it anew, and half the text is quicker to read. Stack traces keep the functions' names.
    await bundleForNode('cli', 'cli/main.ts', { minify: { compress: true, mangle: { toplevel: false } } });
    chmodSync(join(dist, 'cli.cjs'), 0o755);
  },
  headless: () => bundleForNode('headless', 'app/main/headless.ts'),
  desktop: () => bundleForNode('desktop', 'app/main/desktop.ts'),
  preload: () => bundleForNode('preload', 'app/main/preload.ts'),
  async renderer() {
    const outDir = join(dist, 'renderer');
    await build({
      ...common,
      root: join(root, 'app/renderer'),
      base: './',
      build: {
        outDir,
        emptyOutDir: true,
        license: { fileName: 'licenses.md' },
        modulePreload: { polyfill: false },
        // The page is read from disk, not downloaded.
        chunkSizeWarningLimit: 1000,
        // The worker is an entry of its own: Vite leaves what a worker bundles out of the licences.
        rolldownOptions: {
          input: {
            index: join(root, 'app/renderer/index.html'),
            painter: join(root, 'app/renderer/diff/painter.ts'),
          },
          output: { entryFileNames: '[name].js' },
        },
      },
    });
    mkdirSync(join(dist, 'licenses'), { recursive: true });
    renameSync(join(outDir, 'licenses.md'), join(dist, 'licenses', 'renderer.md'));
  },
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(targets, name));
if (unknown) {
  console.error(`There is no target "${unknown}". Choose from: ${Object.keys(targets).join(', ')}.`);
  process.exit(1);
}
for (const name of asked.length > 0 ? asked : Object.keys(targets)) await targets[name]();

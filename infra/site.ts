import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildSync } from 'esbuild';
import { PROJECT_ROOT } from './project.ts';

export const PAGE = 'index.html';
export const ASSET_FOLDER = 'assets';

/** Files that are stored with one `Cache-Control`. */
export interface SitePart {
  name: string;
  cacheControl: string;
  /** Text by key. */
  files: Record<string, string>;
}

export interface Site {
  /** In the order of upload: a page must never name an asset that is not there yet. */
  parts: [assets: SitePart, page: SitePart];
  /** A `Link` header that lets a browser fetch the assets before it has read the page. */
  preloadHints: string;
}

export function buildSite(): Site {
  const { outputFiles } = buildSync({
    absWorkingDir: PROJECT_ROOT,
    entryPoints: ['web/main.ts', 'web/style.css'],
    entryNames: '[name]-[hash]',
    outdir: ASSET_FOLDER,
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  const assets = Object.fromEntries(outputFiles.map(({ path, text }) => [`${ASSET_FOLDER}/${basename(path)}`, text]));
  const [script, style] = ['.js', '.css'].map(
    (extension) => `/${Object.keys(assets).find((key) => key.endsWith(extension))}`,
  );
  const page = readFileSync(join(PROJECT_ROOT, 'web', PAGE), 'utf8')
    .replace('/main.ts', `${script}`)
    .replace('/style.css', `${style}`);
  return {
    parts: [
      // An asset's name holds a hash of its content, so it can never be out of date.
      { name: 'Assets', cacheControl: 'public, max-age=31536000, immutable', files: assets },
      // A deploy can invalidate the edge but not a browser, so browsers always ask.
      { name: 'Page', cacheControl: 'public, max-age=0, s-maxage=60', files: { [PAGE]: page } },
    ],
    preloadHints: `<${style}>; rel=preload; as=style, <${script}>; rel=modulepreload`,
  };
}

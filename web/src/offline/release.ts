// What the page, the service worker and the build agree on.
//
// A release is one build of the site, named by the path of its list of files. The page stores the files and the worker
// only serves them. All releases share one cache, in which no two different files have the same key. A tab tells the
// worker which release's files to serve it, and holds a lock named after that release, which keeps them from deletion.

export interface ReleaseFile extends Asset {
  /** Set for a file whose name does not change with its content. */
  integrity?: string;
}

export interface Part {
  label: string;
  files: ReleaseFile[];
  /** Says that each of its files is of use without the others. */
  piecemeal?: boolean;
}

export interface Release {
  version: 1;
  /** A hash of index.html, so that a change to it alone makes a new release. */
  page: string;
  core: Part;
  optional: Part[];
}

/** Several sites may share an origin, so the names begin with the site's address. */
export const cacheName = (site: string) => `loupe ${site}`;
export const lockName = (site: string, release: string) => `${cacheName(site)} ${release}`;

/** The key of a file that keeps its address from one release to the next. */
export const keyInRelease = (url: string, release: string) => `${url}?release=${release}`;

/** From the worker to a tab. "which release" comes with a port for the answer. */
export type ToTab = "which release" | "file is gone";

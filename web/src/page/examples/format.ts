import type { Project } from "loupe";

export interface Example {
  title: string;
  /** One sentence on what to look for. */
  about: string;
  project: Project;
}

/** The build writes a list of these to examples.json, one for each file of web/examples. */
export interface ExampleGroup {
  title: string;
  examples: Example[];
}

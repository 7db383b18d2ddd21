// What <loupe-playground> and its frame tell each other. A cached embed.js may meet a newer frame, so only add to it.

export interface ToFrame {
  theme: "light" | "dark";
  /** The project file, or why the host page could not fetch it. The frame takes only the first. */
  example?: { name: string; file?: Blob; failure?: string };
}

/** The host page learns nothing else: no key, no edit and no run. */
export interface FromFrame {
  height: number;
}

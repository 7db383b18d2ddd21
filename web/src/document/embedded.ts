/**
 * Whether this is the frame of a <loupe-playground>. It has the site's origin, but another site decides what it
 * shows, so it neither reads nor writes what the visitor has stored.
 */
export const embedded = document.body.classList.contains("embedded");
